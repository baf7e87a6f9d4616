"""The families of model. Nothing outside these records asks for one by name."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Protocol

from core.models import generalised, linear, outcome, outcome_levels
from core.models.design.building import Design
from core.models.fit import Fit
from core.stats import distributions
from core.stats.links import LINKS, Link


class Estimator(Protocol):
    def __call__(self, design: Design, family: Family, link: Link, near: Fit | None = None) -> Fit:
        """`near` is a fit to start from. It marks a refit, which spares the last digits."""


@dataclass(frozen=True)
class Family:
    name: str
    title: str
    help: str
    links: tuple[str, ...]  # the default first
    read_outcome: outcome.OutcomeReader
    estimate: Estimator
    log_likelihood: Callable[[Fit], float] | None  # quasi families have none
    # With a theta to start from, if it has one.
    distribution: Callable[[Design], distributions.Distribution] = lambda _: distributions.NORMAL
    free_dispersion: bool = False  # it is estimated, so tests are t and F
    extra_parameters: int = 0  # counted in AIC beside the coefficients
    least_squares: bool = False  # sums of squares, R² and the exact theory of residuals apply
    takes_event: bool = False
    takes_trials: bool = False
    takes_exposure: bool = False
    takes_firth: bool = False
    takes_profile: bool = False
    for_counts: bool = False
    has_levels: bool = False  # the outcome has three or more, and each gets a probability
    ordered: bool = False
    penalised: distributions.Distribution | None = None  # what a penalty can be added to
    alternatives: tuple[str, ...] = ()  # the families to offer when the spread is not as assumed

    def link(self, name: str | None) -> Link:
        return LINKS[name or self.links[0]]

    @property
    def in_words(self) -> str:
        """The title within a sentence."""
        return (
            self.title
            if self.title.startswith("Poisson")
            else self.title[0].lower() + self.title[1:]
        )


def _of_its_own_kind(design: Design, family: Family, link: Link, near: Fit | None = None) -> Fit:
    fit: Fit = import_module(f"core.models.{family.name}").estimate(design, family, link)
    return fit


_GAUSSIAN = Family(
    "gaussian",
    "Linear",
    "For a measured amount.",
    ("identity",),
    outcome.numeric_outcome,
    linear.fit_linear,
    linear.normal_log_likelihood,
    free_dispersion=True,
    extra_parameters=1,
    least_squares=True,
    penalised=distributions.NORMAL,
)
_BINOMIAL = Family(
    "binomial",
    "Logistic (binomial)",
    "For an outcome with two values, or events out of trials.",
    ("logit", "probit", "cloglog"),
    outcome.binomial_outcome,
    generalised.fit_generalised,
    generalised.binomial_log_likelihood,
    generalised.binomial_distribution,
    takes_event=True,
    takes_trials=True,
    takes_firth=True,
    takes_profile=True,
    penalised=distributions.BINOMIAL,
    alternatives=("quasibinomial",),
)
_POISSON = Family(
    "poisson",
    "Poisson",
    "For counts, or rates when an exposure is given.",
    ("log", "identity"),
    outcome.count_outcome,
    generalised.fit_generalised,
    generalised.count_log_likelihood,
    lambda _: distributions.POISSON,
    takes_exposure=True,
    takes_firth=True,
    takes_profile=True,
    for_counts=True,
    penalised=distributions.POISSON,
    alternatives=("negbin", "quasipoisson"),
)
_NEGATIVE_BINOMIAL = replace(
    _POISSON,
    name="negbin",
    title="Negative binomial",
    help="For counts that vary more than a Poisson allows, and the more so the larger they are.",
    estimate=generalised.fit_negative_binomial,
    distribution=lambda _: distributions.negative_binomial(1.0),
    extra_parameters=1,
    takes_firth=False,
    penalised=None,
    alternatives=("poisson",),
)
_GAMMA = Family(
    "gamma",
    "Gamma",
    "For positive, skewed amounts such as costs and durations.",
    ("log", "inverse", "identity"),
    outcome.positive_outcome,
    generalised.fit_generalised,
    generalised.gamma_log_likelihood,
    lambda _: distributions.GAMMA,
    free_dispersion=True,
    extra_parameters=1,
    takes_profile=True,
)
_ORDINAL = Family(
    "ordinal",
    "Ordinal",
    "For three or more levels that have an order, such as ratings or stages.",
    _BINOMIAL.links,
    outcome_levels.ordered_outcome,
    _of_its_own_kind,
    lambda fit: -fit.deviance / 2,
    has_levels=True,
    ordered=True,
)
_MULTINOMIAL = replace(
    _ORDINAL,
    name="multinomial",
    title="Multinomial",
    help="For three or more levels without an order, such as a choice of brand.",
    links=("logit",),
    read_outcome=outcome_levels.unordered_outcome,
    ordered=False,
)


def _quasi(family: Family, title: str, help: str) -> Family:
    changed = replace(family, log_likelihood=None, free_dispersion=True, takes_firth=False)
    name = f"quasi{family.name}"
    return replace(
        changed, name=name, title=title, help=help, penalised=None, alternatives=(family.name,)
    )


FAMILIES = {
    family.name: family
    for family in (
        _GAUSSIAN,
        _BINOMIAL,
        _quasi(_BINOMIAL, "Quasi-binomial", "For shares that vary more than a binomial allows."),
        _POISSON,
        _quasi(_POISSON, "Quasi-Poisson", "For counts that vary more than a Poisson allows."),
        _NEGATIVE_BINOMIAL,
        _GAMMA,
        _ORDINAL,
        _MULTINOMIAL,
    )
}

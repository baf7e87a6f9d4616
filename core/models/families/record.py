"""What a family tells the rest of the program about itself."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Protocol

from core.models import outcome
from core.models.design.building import Design
from core.models.fit import Fit
from core.stats import distributions
from core.stats.links import LINKS, Link


class Estimator(Protocol):
    def __call__(self, design: Design, family: Family, link: Link, near: Fit | None = None) -> Fit:
        """`near` is a fit to start from. It marks a refit, which spares the last digits."""


@dataclass(frozen=True)
class InScripts:
    """What other programs call a family. A script refuses one that has no name in its language."""

    r: str = ""
    statsmodels: str = ""
    # Python lines that set `log_likelihood` from `model`, `y`, `mu`, `weights` and {trials}.
    log_likelihood: str = ""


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
    typed_link: str | None = None  # the command line's default, where R's is not the first
    in_scripts: InScripts = InScripts()

    def link(self, name: str | None) -> Link:
        return LINKS[name or self.links[0]]

    @property
    def in_words(self) -> str:
        """The title within a sentence."""
        named = self.title.startswith("Poisson")
        return self.title if named else self.title[0].lower() + self.title[1:]

    def quasi(self, title: str, help: str) -> Family:
        """The same mean and shape of variance, with a free dispersion and so no likelihood."""
        return replace(
            self,
            name=f"quasi{self.name}",
            title=title,
            help=help,
            log_likelihood=None,
            free_dispersion=True,
            takes_firth=False,
            penalised=None,
            alternatives=(self.name,),
            in_scripts=InScripts(f"quasi{self.in_scripts.r}", self.in_scripts.statsmodels),
        )


def fit_as_its_own_kind(design: Design, family: Family, link: Link, near: Fit | None = None) -> Fit:
    fit: Fit = import_module(f"core.models.{family.name}").estimate(design, family, link)
    return fit

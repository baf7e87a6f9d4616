"""Which of a model's numbers a script goes on to, whatever its language."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from core.analyses.comparison.lineup import Member
from core.analyses.comparison.nested import Step
from core.export.scripts.draft import Draft, NoEquivalent
from core.export.scripts.subject import Subject
from core.models.families import FAMILIES, Family
from core.models.fit import Fit
from core.models.inference.blind_spots import blind_root
from core.models.inference.covariance import covariance
from core.models.inference.hypotheses import overall_test, term_tests
from core.models.inference.limits import coefficient_limits, limits_kind
from core.models.inference.particulars import equations
from core.models.kinds import kind_of
from core.options import Comparison

_LINKS = ("identity", "log", "inverse", "logit", "probit", "cloglog")


@dataclass(frozen=True)
class Plan:
    name: str
    fit: Fit
    family: Family  # a negative binomial without overdispersion is Poisson's
    level: float
    errors: str  # the method; empty if they cannot be reproduced
    limits: str  # "wald" or "profile"; empty likewise
    overall: bool  # whether the model is tested as a whole
    terms: bool  # and each of its terms
    kind: str = ""  # that of the language's module which writes it, unless it is a plain model

    @property
    def df(self) -> float:
        return covariance(self.fit).df

    @property
    def has_theta(self) -> bool:
        return self.fit.distribution.theta not in (None, math.inf)

    @property
    def by_refitting(self) -> bool:
        return self.errors == "classical" and not self.fit.family.least_squares


@dataclass(frozen=True)
class Nested:
    smaller: str
    larger: str
    df: int
    basis: Literal["deviance", "likelihood", "wald"]
    on_boundary: bool = False


def plans(
    subject: Subject, draft: Draft, named: Callable[[Family], str], methods: Collection[str]
) -> dict[str, Plan]:
    """For a language that has these names for families, and these methods for standard errors."""
    if len({member.name for member in subject.members}) < len(subject.members):
        raise NoEquivalent("Two of the models have the same name. Rename one.")
    return {m.name: _plan(subject, m, draft, named, methods) for m in subject.members}


def nested_pairs(subject: Subject, made: dict[str, Plan], draft: Draft) -> Iterator[Nested]:
    for step in (Step(*pair) for pair in pairwise(subject.members)):
        if step.test is None or math.isnan(step.test.statistic):
            continue
        small, large = made[step.smaller.name], made[step.larger.name]
        pair, robust = (small.name, large.name, int(step.test.df)), covariance(large.fit).robust
        if step.by_likelihood:
            yield Nested(*pair, "likelihood", step.on_boundary)
        elif (
            not large.errors or large.fit.spec.firth or (robust and not _adds(small.fit, large.fit))
        ):
            draft.lacks(f"the test of “{small.name}” against “{large.name}”")
        elif robust:
            yield Nested(*pair, "wald")
        else:
            yield Nested(
                *pair, "deviance" if large.fit.distribution.theta is None else "likelihood"
            )


def _adds(smaller: Fit, larger: Fit) -> bool:
    """Whether the larger has the smaller's own coefficients, and not merely their span."""
    names = [{each.name for each in fit.parameters} for fit in (smaller, larger)]
    return names[0] < names[1] and not larger.aliased.any()


def _plan(
    subject: Subject,
    member: Member,
    draft: Draft,
    named: Callable[[Family], str],
    methods: Collection[str],
) -> Plan:
    fit, analysis = member.fit, subject.analysis
    compared = isinstance(analysis, Comparison)
    level = analysis.level if isinstance(analysis, Comparison) else member.model.level
    kind = kind_of(fit.spec)
    if not (kind or named(fit.family)) or fit.link.name not in _LINKS:
        raise NoEquivalent(f"There is no equivalent for this {fit.family.in_words} model.")
    parts = equations(fit).values()
    if fit.separation or any(part.unbounded.any() for part in parts):
        raise NoEquivalent(
            f"Some coefficients of “{member.name}” have no finite estimate, as under separation, "
            "and the numbers at which another program stops would mean nothing."
        )
    if fit.asked.selection:
        draft.lacks("the search among the terms. Those that it chose are taken as given")
    if kind:
        if not fit.no_inference and any(part.aliased.any() for part in parts):
            raise NoEquivalent(
                f"Some columns of “{member.name}” repeat others, and another program may drop "
                "different ones. Take them out of the model."
            )
        if fit.spec.main.terms and not (compared or fit.no_inference):
            draft.lacks("the tests of terms")
        if not fit.no_inference and covariance(fit).robust:
            draft.lacks(f"errors {covariance(fit).description}. It prints the classical ones")
        return Plan(member.name, fit, fit.family, level, "", "", False, False, kind.name)
    errors = _errors(fit, draft, methods)
    limits: str = errors and limits_kind(fit, member.model.intervals)
    if limits == "profile" and fit.spec.firth:
        draft.lacks("intervals and p-values from Firth's penalised likelihood")
        limits = ""
    elif limits == "profile":
        ends = np.array(coefficient_limits(fit, level, "profile"))[:, ~fit.aliased]
        if not np.isfinite(ends).all():
            draft.lacks("profile intervals and p-values, since some intervals do not exist")
            limits = ""
    wanted = bool(errors and fit.rank > fit.spec.main.intercept and not compared)
    testable = wanted and not fit.spec.firth
    overall = testable and math.isfinite(overall_test(fit).statistic)
    whole = overall and not fit.aliased.any()
    terms = whole and all(math.isfinite(test.statistic) for test in term_tests(fit))
    if wanted and not terms:
        draft.lacks("the tests of terms" + ("" if overall else " and of the whole model"))
    family = FAMILIES["poisson"] if fit.distribution.theta == math.inf else fit.family
    return Plan(member.name, fit, family, level, errors, limits, overall, terms)


def _errors(fit: Fit, draft: Draft, methods: Collection[str]) -> str:
    method = fit.spec.errors.method
    if fit.no_inference:
        return ""
    if fit.is_perfect or fit.df_residual < 1:
        draft.lacks("standard errors, tests and intervals, since the model fits every row exactly")
    elif method not in methods or (fit.spec.firth and method != "classical"):
        draft.lacks(
            f"standard errors {covariance(fit).description}, and the tests and intervals that rest "
            "on them. This language has nothing that gives the same numbers"
        )
    elif method == "bootstrap" and "usable of" in covariance(fit).description:
        draft.lacks(
            "bootstrap errors, tests and intervals, since some resamples could not be fitted"
        )
    else:
        if blind_root(fit).size:
            draft.lacks(
                "the absence of errors that rest on a single row or cluster. The script prints "
                "numbers there, which are far too small"
            )
        return method
    return ""

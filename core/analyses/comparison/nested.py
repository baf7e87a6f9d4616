"""The test of one model against the next, or why there is none."""

import math

import numpy as np

from core.analyses.comparison.lineup import Member
from core.explain.degenerate import PERFECT_FIT
from core.formula.syntax import column_names
from core.models.design.building import Design
from core.models.fit import Fit
from core.models.inference.hypotheses import test_name
from core.models.inference.likelihood_ratio import likelihood_ratio, parameter_count
from core.models.inference.measures import r_squared
from core.models.inference.nesting import nested_test
from core.models.inference.wald import Test
from core.models.kind_nesting import NOT_NESTED, NoTest
from core.models.kinds import kind_of
from core.report.blocks import Absent, Cell
from core.report.formatting import p_value


def different_data(first: Fit, second: Fit) -> str:
    """How what is fitted differs, if it does. Completes "They have ..."."""
    one, other = first.design, second.design
    if not _same_outcomes(one, other):
        if column_names(one.outcome.learnt) != column_names(other.outcome.learnt):
            return "different outcomes"
        flipped = one.outcome.event is not None and other.outcome.event is not None
        return "different events" if flipped else "the outcome on different scales"
    these, those = (1.0 if each is None else each for each in (one.weights, other.weights))
    return "" if np.all(these == those) else "different weights"


def _same_outcomes(one: Design, other: Design) -> bool:
    """The order of any levels is each model's own affair."""
    these, those = one.outcome.levels, other.outcome.levels
    if set(these) != set(those):
        return False
    y = np.take(list(map(those.index, these)), one.y.astype(np.intp)) if these else one.y
    return np.array_equal(y, other.y)


class Step:
    """From one model to the next."""

    def __init__(self, before: Member, after: Member) -> None:
        self.smaller, self.larger = sorted((before, after), key=lambda m: parameter_count(m.fit))
        self._names = f"{before.name} and {after.name}"
        self._level = after.model.level
        self.test: Test | None = None
        self.test_name, self.on_boundary, self._why_not = "", False, ""
        small, large = self.smaller.fit, self.larger.fit
        self.by_likelihood = bool(
            kind_of(small.spec) or kind_of(large.spec) or small.family is not large.family
        )
        try:
            _require_alike(small, large)
            if self.by_likelihood:
                self.test, self.on_boundary = likelihood_ratio(small, large)
                self.test_name = "Likelihood-ratio χ²"
            else:
                self.test, self.test_name = nested_test(small, large), test_name(large)
        except NoTest as reason:
            self._why_not = str(reason)

    def cell(self, name: str) -> Cell:
        if self.test is None or self.test.df < 1:
            reason = f"No test of {self._names}: {self._why_not or NOT_NESTED}."
            return Absent(reason) if name != "df" else None
        value: float = getattr(self.test, name)
        if math.isnan(value):
            perfect = self.larger.fit.is_perfect
            return Absent(PERFECT_FIT if perfect else f"The data allow no test of {self._names}.")
        return value

    @property
    def gain(self) -> float | None:
        """In R², between nested linear models that measure it from the same baseline."""
        small, large = self.smaller.fit, self.larger.fit
        plain = large.family.least_squares and not self.by_likelihood
        if self.test and plain and small.spec.main.intercept == large.spec.main.intercept:
            return r_squared(large) - r_squared(small)
        return None

    def sentence(self) -> str:
        if self.test is None or math.isnan(p := self.test.p_value):
            return ""
        larger, smaller = self.larger.name, self.smaller.name
        if p < 1 - self._level:
            return f"{larger} fits better than {smaller} ({p_value(p)})."
        return f"The data do not show that {larger} fits better than {smaller} ({p_value(p)})."


def _require_alike(small: Fit, large: Fit) -> None:
    if difference := different_data(small, large):
        raise NoTest(f"they have {difference}")
    if small.no_inference or large.no_inference:
        raise NoTest("a penalised fit allows none")
    if small.link is not large.link:
        raise NoTest("they differ in family or link")
    if small.family.ordered and small.design.outcome.levels != large.design.outcome.levels:
        raise NoTest("they put the levels in different orders")
    if small.spec.firth != large.spec.firth:
        raise NoTest("only one uses Firth’s method")
    offsets = (fit.design.offset for fit in (small, large))
    these, those = (0.0 if each is None else each for each in offsets)
    if np.any(these != those):
        raise NoTest("they have different offsets")

"""The test of one model against the next, or why there is none."""

import math

import numpy as np

from core.analyses.comparison.lineup import Member
from core.explain.degenerate import PERFECT_FIT
from core.formula.syntax import column_names
from core.models.fit import Fit
from core.models.inference.nesting import nested_test
from core.models.inference.wald import Test
from core.report.blocks import Absent, Cell
from core.report.formatting import p_value


def different_data(first: Fit, second: Fit) -> str:
    """How what is fitted differs, if it does. Completes "They have ..."."""
    one, other = first.design, second.design
    if not np.array_equal(one.y, other.y):
        if column_names(one.outcome.learnt) != column_names(other.outcome.learnt):
            return "different outcomes"
        flipped = one.outcome.event is not None and other.outcome.event is not None
        return "different events" if flipped else "the outcome on different scales"
    these, those = (1.0 if each is None else each for each in (one.weights, other.weights))
    return "" if np.all(these == those) else "different weights"


class Step:
    """From one model to the next."""

    def __init__(self, before: Member, after: Member) -> None:
        self.smaller, self.larger = sorted((before, after), key=lambda m: m.fit.rank)
        self._names = f"{before.name} and {after.name}"
        self._level = after.model.level
        self.test: Test | None = nested_test(self.smaller.fit, self.larger.fit)

    def cell(self, name: str) -> Cell:
        if self.test is None or self.test.df < 1:
            return Absent(f"No test of {self._names}: {self._why_not()}.") if name != "df" else None
        value: float = getattr(self.test, name)
        if math.isnan(value):
            perfect = self.larger.fit.is_perfect
            return Absent(PERFECT_FIT if perfect else f"The data allow no test of {self._names}.")
        return value

    def sentence(self) -> str:
        if self.test is None or math.isnan(p := self.test.p_value):
            return ""
        larger, smaller = self.larger.name, self.smaller.name
        if p < 1 - self._level:
            return (
                f"{larger} fits better than {smaller} beyond what chance explains ({p_value(p)})."
            )
        return f"The data do not show that {larger} fits better than {smaller} ({p_value(p)})."

    def _why_not(self) -> str:
        small, large = self.smaller.fit, self.larger.fit
        if difference := different_data(small, large):
            return f"they have {difference}"
        if small.no_inference or large.no_inference:
            return "a penalised fit allows none"
        if small.family is not large.family or small.link is not large.link:
            return "they differ in family or link"
        if small.spec.firth != large.spec.firth:
            return "only one uses Firth’s method"
        if (small.spec.exposure, small.spec.main.offsets) != (
            large.spec.exposure,
            large.spec.main.offsets,
        ):
            return "they have different offsets"
        return "neither is a simpler case of the other"

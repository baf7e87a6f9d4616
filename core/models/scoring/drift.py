"""How training rows were distributed, and how far new rows have moved from that."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, Rows
from core.data.dataset import Column, Kind
from core.data.reading.convert import as_categories
from core.formula.evaluate import as_numbers
from core.formula.syntax import Name
from core.models.design.blueprint import Blueprint
from core.models.scoring.frozen import Distribution
from core.stats.stability import homogeneity_p, share_p, stability_index

NOTABLE_INDEX, LARGE_INDEX = 0.1, 0.25
NOTABLE_SHARE = 0.05  # of the rows: a change in those that are missing, or have new levels
FALSE_ALARMS = 0.01  # the chance of any, in a file from the training population
FEW_ROWS = 5  # a value with fewer could point to a person
_CLASSES = 10


def distribution(column: Column, rows: Rows, blueprint: Blueprint | None = None) -> Distribution:
    factors = blueprint.factors if blueprint else []
    known = next((f.levels for f in factors if f.learnt == Name(column.name)), None)
    if known is None and not column.has_levels:
        numbers = as_numbers(column)[rows]
        edges = _edges(np.sort(numbers[np.isfinite(numbers)]))
        counts = _between(numbers, edges)
        missing, dates = len(numbers) - int(counts.sum()), column.kind is Kind.DATE
        return Distribution(column.name, tuple(counts.tolist()), missing, edges, dates=dates)
    found, missing = _by_level(column, rows)
    levels = tuple(x for x, n in found.items() if (n >= FEW_ROWS if known is None else x in known))
    listed = [found.pop(level) for level in levels]
    return Distribution(column.name, (*listed, sum(found.values())), missing, levels=levels)


@dataclass(frozen=True, eq=False)
class Shift:
    """A change counts only if it is both large enough to matter, and more than chance."""

    training: Distribution
    counts: Ints
    missing: int
    new_levels: Sequence[str]
    tests: int  # how many share the chance of a false alarm

    @property
    def name(self) -> str:
        return self.training.name

    @property
    def before(self) -> Ints:
        return np.array(self.training.counts)

    @cached_property
    def index(self) -> float:
        return stability_index(self.before, self.counts)

    @cached_property
    def p_value(self) -> float:
        ordered = self.training.edges is not None  # levels have no neighbours, so the rare join up
        order = np.arange(len(self.counts)) if ordered else np.argsort(self.before)
        return homogeneity_p(self.before[order], self.counts[order])

    @property
    def missing_shares(self) -> tuple[float, float]:
        before, after = self._sizes
        return self.training.missing / before, self.missing / after

    @property
    def moved(self) -> bool:
        return self.index >= NOTABLE_INDEX and self.p_value < FALSE_ALARMS / self.tests

    @cached_property
    def missing_changed(self) -> bool:
        return self._share_changed(self.training.missing, self.missing)

    @cached_property
    def gained_levels(self) -> bool:
        others = self.training.counts[-1], int(self.counts[-1])
        return bool(self.new_levels) and self._share_changed(*others)

    @property
    def shifted(self) -> bool:
        return self.moved or self.missing_changed or self.gained_levels

    @property
    def _sizes(self) -> tuple[int, int]:
        training = self.training
        return sum(training.counts) + training.missing, int(self.counts.sum()) + self.missing

    def _share_changed(self, part_before: int, part_after: int) -> bool:
        before, after = self._sizes
        notable = abs(part_after / after - part_before / before) >= NOTABLE_SHARE
        level = FALSE_ALARMS / self.tests
        return notable and share_p(part_before, before, part_after, after) < level


def shifts(pairs: Sequence[tuple[Distribution, Column]]) -> list[Shift]:
    """Each column is tested for its values and its gaps, and one with levels for new ones."""
    tests = sum(2 + (training.edges is None) for training, _ in pairs)
    return [_shift(training, column, tests) for training, column in pairs]


def rounded_up(value: float, gap: float) -> float:
    """To a tenth of the gap's order of size, so that it repeats no row's exact value."""
    digits = 1 - math.floor(math.log10(gap)) if gap > 0 else 0
    nearest = round(value, digits)
    return nearest if nearest >= value else round(nearest + 10.0**-digits, digits)


def _shift(training: Distribution, column: Column, tests: int) -> Shift:
    if training.edges is not None:
        counts = _between(as_numbers(column), training.edges)
        return Shift(training, counts, len(column.values) - int(counts.sum()), (), tests)
    found, missing = _by_level(column, slice(None))
    listed = [found.pop(level, 0) for level in training.levels]
    return Shift(training, np.array([*listed, sum(found.values())]), missing, list(found), tests)


def _edges(ordered: Floats) -> tuple[float, ...]:
    """At the deciles, or between the values where there are few."""
    values = ordered[np.r_[True, ordered[1:] != ordered[:-1]]] if len(ordered) else np.zeros(1)
    if len(values) > _CLASSES:
        deciles = ordered[np.arange(1, _CLASSES) * len(ordered) // _CLASSES]
        below_top = (
            values[-2:-1] if deciles[-1] == values[-1] else values[:0]
        )  # a ceiling is a class
        values = np.unique(np.r_[deciles, below_top, values[-1]])
    gap = float(np.diff(values).min()) if len(values) > 1 else abs(float(values[0]))
    return tuple(
        sorted({rounded_up(edge, gap) for edge in values[:-1].tolist() or values.tolist()})
    )


def _between(numbers: Floats, edges: Sequence[float]) -> Ints:
    return np.diff([0, *(np.count_nonzero(numbers <= edge) for edge in (*edges, math.inf))])


def _by_level(column: Column, rows: Rows) -> tuple[dict[str, int], int]:
    coded = as_categories(column)
    missing, *counts = np.bincount(coded.values[rows] + 1, minlength=len(coded.levels) + 1).tolist()
    return {level: n for level, n in zip(coded.level_names, counts, strict=True) if n}, missing

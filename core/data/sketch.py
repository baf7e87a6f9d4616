"""A column at a glance, small enough to stand beside its name."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.cache import remembered
from core.data.cells import date_text
from core.data.dataset import Column, Dataset, Kind
from core.data.steps.aside import without_test_rows
from core.report.formatting import counted, cut_short, listed, number

BARS = 12
_AT_A_TIME = 65_536  # values, since binning copies them several times
_FEW_WHOLE_NUMBERS = 50
_LEVELS_NAMED = 5
_LONGEST_LEVEL = 40


@dataclass(frozen=True)
class Sketch:
    missing: int
    extent: str  # "From 18 to 90", or "3 levels: a, b and c"
    bars: tuple[int, ...] = ()  # a histogram's counts
    level_count: int | None = None


@remembered
def sketch(column: Column) -> Sketch:
    missing = column.missing_count
    if missing == len(column.values):
        return Sketch(missing, "No values")
    if column.has_levels:
        return _of_levels(column)
    finite = np.isfinite(column.values)
    values = column.values if finite.all() else column.values[finite]
    if not len(values):
        return Sketch(missing, "Only infinite values")
    write = date_text if column.kind is Kind.DATE else _number_or_year
    low, high = values.min(), values.max()
    extent = f"Always {write(low)}" if low == high else f"From {write(low)} to {write(high)}"
    return Sketch(missing, extent, _histogram(values))


def sketch_within(column: Column, data: Dataset) -> Sketch:
    """It gives away no value of the table's test set."""
    return replace(sketch(without_test_rows(column, data)), missing=column.missing_count)


def _number_or_year(value: float) -> str:
    return f"{value:.0f}" if 1800 <= value <= 2200 and value.is_integer() else number(value)


def _of_levels(column: Column) -> Sketch:
    used = np.flatnonzero(column.level_counts())
    names = [cut_short(name, _LONGEST_LEVEL) for name in column.levels[used[:_LEVELS_NAMED]]]
    if len(used) > len(names):
        names.append(f"{len(used) - len(names):,} more")
    noun = "different text" if column.kind is Kind.TEXT else "level"
    extent = f"{counted(len(used), noun)}: {listed(names, len(names))}"
    return Sketch(column.missing_count, extent, level_count=len(used))


def _histogram(values: NDArray[Any]) -> tuple[int, ...]:
    """Of numbers or dates."""
    low, high = np.array([values.min(), values.max()]).astype(np.float64)
    half_span = high / 2 - low / 2  # the whole span can overflow
    if half_span == 0:
        return (len(values),)
    pieces = np.array_split(values, 1 + len(values) // _AT_A_TIME)
    numbers = (each.astype(np.float64, copy=False) for each in pieces)
    whole = half_span < _FEW_WHOLE_NUMBERS and all((x == np.rint(x)).all() for x in numbers)
    counts = np.zeros(BARS, dtype=np.intp)
    for piece in (each.astype(np.float64, copy=False) for each in pieces):
        if whole:
            places = (piece - low) // math.ceil((high - low + 1) / BARS)  # or the bars make a comb
        else:
            places = np.minimum((piece / 2 - low / 2) / half_span * BARS, BARS - 1)
        counts += np.bincount(places.astype(np.intp), minlength=BARS)
    return tuple(np.trim_zeros(counts, "b").tolist())

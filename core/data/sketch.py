"""A column at a glance, small enough to stand beside its name."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.data.cells import date_text
from core.data.dataset import Column, Dataset, Kind
from core.data.steps.aside import without_test_rows
from core.report.formatting import counted, cut_short, listed, number

BARS = 12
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
    values = column.values[np.isfinite(column.values)]
    if not len(values):
        return Sketch(missing, "Only infinite values")
    write = date_text if column.kind is Kind.DATE else _number_or_year
    low, high = values.min(), values.max()
    extent = f"Always {write(low)}" if low == high else f"From {write(low)} to {write(high)}"
    return Sketch(missing, extent, _histogram(values.astype(np.float64, copy=False)))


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


def _histogram(values: Floats) -> tuple[int, ...]:
    low, high = values.min(), values.max()
    half_span = high / 2 - low / 2  # the whole span can overflow
    if half_span == 0:
        return (len(values),)
    if half_span < _FEW_WHOLE_NUMBERS and (values == np.rint(values)).all():
        places = (values - low) // math.ceil((high - low + 1) / BARS)  # or the bars make a comb
    else:
        places = np.minimum((values / 2 - low / 2) / half_span * BARS, BARS - 1)
    return tuple(np.bincount(places.astype(np.intp)).tolist())

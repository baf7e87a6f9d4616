"""The numbers that describe one column, from a single sort or count of each group."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil, nan

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints, Rows
from core.data.dataset import Column, Dataset, Kind
from core.data.steps import ChangeKind
from core.days import MICROSECONDS_A_DAY
from core.errors import UserError
from core.options import Description
from core.report.controls import Button

MOST_GROUPS = 100
_FEW_NUMBERS = 12
_MOST_BINS = 40
_FEW_DAYS = 7


@dataclass(frozen=True, eq=False)
class Grouping:
    """The rows in use, group after group. Without a grouping column there are no groups."""

    rows: Rows
    row_count: int
    by: str = ""
    names: tuple[str, ...] = ()
    bounds: tuple[int, ...] = ()  # where each group begins, and then where the last ends

    @classmethod
    def of(cls, data: Dataset, description: Description) -> Grouping:
        rows, by = np.flatnonzero(data.in_use()), description.by
        if by is None:
            return cls(rows if data.omissions else slice(None), len(rows))
        _check_groups(data[by], rows, description)
        column = ChangeKind(by, Kind.CATEGORICAL).apply(None, data).columns[by]
        codes = column.values[rows] % (len(column.levels) + 1)  # missing comes last
        sizes = np.bincount(codes)
        names = (*column.level_names, "(missing)")
        present = np.flatnonzero(sizes)
        small_codes = (np.cumsum(sizes > 0) - 1).astype(np.int8)[codes]  # these sort by counting
        return cls(
            rows[np.argsort(small_codes, kind="stable")],
            len(rows),
            by,
            tuple(names[code] for code in present),
            (0, *np.cumsum(sizes[present]).tolist()),
        )


@dataclass(frozen=True, eq=False)
class Spread:
    """Dates are in microseconds. `counts` are of levels, or of the histogram's bins."""

    count: int
    missing: int
    distinct: int
    counts: Ints
    mean: float = nan
    sd: float = nan
    five: Floats = field(default_factory=lambda: np.full(5, nan))  # the extremes and quartiles


@dataclass(frozen=True, eq=False)
class Summary:
    column: Column
    overall: Spread
    groups: tuple[Spread, ...]
    edges: Floats  # of the histogram's bins


def can_group(column: Column) -> bool:
    """A quick guess, for the list of columns to offer."""
    if column.kind is Kind.NUMERIC:
        sample = column.values[:: max(1, len(column.values) // 1000)]
        return 1 < len(np.unique(sample)) <= min(_FEW_NUMBERS, len(sample) // 2)
    return column.kind is Kind.CATEGORICAL and len(column.levels) <= MOST_GROUPS


def summarise(column: Column, grouping: Grouping) -> Summary:
    values = column.values[grouping.rows]
    if column.kind is Kind.DATE:
        values = np.where(np.isnat(values), nan, values.view(np.int64))
    parts = [values[start:end] for start, end in pairwise(grouping.bounds)]
    if column.has_levels:
        parts = parts if column.kind is Kind.CATEGORICAL else []
        overall, *groups = (_of_levels(part, len(column.levels)) for part in (values, *parts))
        return Summary(column, overall, tuple(groups), np.empty(0))
    with np.errstate(all="ignore"):  # what overflows is shown as absent
        ordered = _sorted_present(values)
        edges = _day_edges(ordered) if column.kind is Kind.DATE else _bin_edges(ordered)
        groups = [_of_numbers(_sorted_present(part), len(part), edges) for part in parts]
        return Summary(column, _of_numbers(ordered, len(values), edges), tuple(groups), edges)


def _check_groups(column: Column, rows: Ints, description: Description) -> None:
    if (count := len(pd.unique(column.values[rows]))) > MOST_GROUPS + 1:
        raise UserError(
            f"“{column.name}” has {count:,} different values, and at most {MOST_GROUPS} groups "
            "can be compared. Cut it into groups or merge its levels first.",
            remedies=(Button("Describe without groups", Description(description.columns)),),
        )


def _of_levels(codes: Ints, level_count: int) -> Spread:
    counts = np.bincount(codes + 1, minlength=level_count + 1)
    missing = int(counts[0])
    return Spread(len(codes) - missing, missing, int(np.count_nonzero(counts[1:])), counts[1:])


def _sorted_present(values: Floats) -> Floats:
    ordered = np.sort(values)
    return ordered[: np.searchsorted(ordered, nan)]


def _of_numbers(ordered: Floats, row_count: int, edges: Floats) -> Spread:
    count = len(ordered)
    counts = np.diff(np.searchsorted(ordered, edges[:-1]), append=count)
    if not count:
        return Spread(0, row_count, 0, counts)
    places = (count - 1) * np.linspace(0, 1, 5)  # R's default quantiles, type 7
    below, above = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)]
    five = np.where(below == above, below, below + (above - below) * (places % 1))
    deviations = ordered - five[2]  # from the median, so that a large offset costs no digits
    shift = deviations.mean()
    deviations -= shift
    sd = np.sqrt(np.square(deviations, out=deviations).sum() / (count - 1)) if count > 1 else nan
    distinct = 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))
    return Spread(count, row_count - count, distinct, counts, five[2] + shift, sd, five)


def _bin_count(ordered: Floats) -> float:
    return float(min(_MOST_BINS, max(6, 2.5 * len(ordered) ** (1 / 3))))


def _day_edges(ordered: Floats) -> Floats:
    """Bins of whole days, as wide as leaves the last one fullest, lest it look like a decline."""
    if not len(ordered):
        return _bin_edges(ordered)
    first, last = np.floor(ordered[[0, -1]] / MICROSECONDS_A_DAY)
    if (days := int(last - first) + 1) < _FEW_DAYS and (ordered % MICROSECONDS_A_DAY).any():
        return _bin_edges(ordered)
    least = ceil(days / _bin_count(ordered))
    width = min(range(least, least + least // 2 + 1), key=lambda width: -days % width / width)
    edges: Floats = first + width * np.arange(ceil(days / width) + 1)
    return edges * MICROSECONDS_A_DAY


def _bin_edges(ordered: Floats) -> Floats:
    """Bins of a round width, each including its lower edge. Whole numbers get whole bins."""
    if not len(ordered) or not np.isfinite(span := ordered[-1] - ordered[0]):
        return np.array([-np.inf, np.inf])
    low, high = ordered[0], ordered[-1]
    sample = ordered[:: max(1, len(ordered) // 1000)]
    whole = (sample == np.rint(sample)).all()
    rough = span / _bin_count(ordered)
    if whole and span <= _MOST_BINS and (rough <= 2 or span <= _FEW_NUMBERS):
        return np.linspace(low - 0.5, high + 0.5, int(span) + 2)
    rough = max(rough, 4 * np.spacing(max(abs(low), abs(high)))) if span else abs(low) / 10
    power = 10.0 ** np.floor(np.log10(rough))
    width = next((step * power for step in (1, 2, 5) if step * power >= rough), 10 * power)
    edges: Floats = width * np.arange(np.floor(low / width), np.floor(high / width) + 2)
    edges[0] = min(edges[0], low)
    return edges if len(edges) > 1 else np.array([low, high + width])

"""Dividing scored rows by any column, and finding the predictors that stand in for it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.cache import RecentCache, remembered
from core.data.banding import range_labels
from core.data.dataset import Column, Kind
from core.data.values import commonest_levels, taken, value_names
from core.formula.evaluate import as_numbers
from core.models.judging.scored import Scored

MOST_GROUPS = 50
FEW_ROWS, FEW_CASES = 30, 10
MISSING = "(missing)"
_FEW_VALUES = 8
_QUARTERS = (0.25, 0.5, 0.75)
_ENOUGH_ROWS = 100_000  # for an association to two decimals


@dataclass(frozen=True, eq=False)
class Subgroups:
    """Every row is in one."""

    column: Column
    names: list[str]
    codes: Ints
    members: list[Scored]


def subgroups(scored: Scored, column: Column) -> Subgroups:
    if (known := _known(scored).get(column)) is not None:
        return known
    codes, names = grouped(taken(column, scored.rows))
    members = [scored.only(np.flatnonzero(codes == code)) for code in range(len(names))]
    return _known(scored).put(column, Subgroups(column, names, codes, members))


@remembered
def _known(scored: Scored) -> RecentCache[Subgroups]:
    return RecentCache(2)


def is_small(scored: Scored) -> bool:
    if scored.events is None:
        return len(scored) < FEW_ROWS
    cases = np.ones(len(scored)) if scored.weights is None else scored.weights
    cases = cases if scored.whole_cases else cases.clip(max=1)
    events = float(np.dot(cases, scored.observed[0]))
    return bool(cases.sum() < FEW_ROWS or min(events, cases.sum() - events) < FEW_CASES)


def grouped(column: Column) -> tuple[Ints, list[str]]:
    """Levels as they are, numbers and dates in quarters, and the missing last."""
    codes, names = _by_level(column) if column.has_levels else _by_band(column)
    codes, names = np.where(column.missing(), len(names), codes), [*names, MISSING]
    present = np.bincount(codes, minlength=len(names)) > 0
    return (present.cumsum() - 1)[codes], [names[code] for code in np.flatnonzero(present)]


def _by_level(column: Column) -> tuple[Ints, list[str]]:
    codes, names, rarer = commonest_levels(column, slice(None), MOST_GROUPS)
    return codes, [*names, f"({rarer:,} rarer levels)"]


def _by_band(column: Column) -> tuple[Ints, list[str]]:
    ordered = np.sort(column.values[~column.missing()])
    points = ordered[np.r_[True, ordered[1:] != ordered[:-1]][: len(ordered)]]
    banded = len(points) > _FEW_VALUES
    if banded:
        quartiles = ordered[np.ceil(np.multiply(_QUARTERS, len(ordered))).astype(np.intp) - 1]
        points = np.unique(np.minimum(quartiles, points[-2]))
    names = value_names(Column(column.name, column.kind, points))
    names = list(range_labels(names, upper_included=True)) if banded else names
    return np.searchsorted(points, column.values), names


def associations(groups: Subgroups, scored: Scored, columns: Iterable[Column]) -> dict[str, float]:
    """From 0 to 1, strongest first: Cramér's V or the correlation ratio, less what chance gives."""
    known, chosen = _associations(groups), slice(None, None, len(scored) // _ENOUGH_ROWS + 1)
    found = {}
    for column in columns:
        if column not in known:
            known[column] = _association(taken(column, scored.rows[chosen]), groups.codes[chosen])
        found[column.name] = known[column]
    return dict(sorted(found.items(), key=lambda item: -item[1]))


@remembered
def _associations(groups: Subgroups) -> dict[Column, float]:
    return {}


def _association(column: Column, groups: Ints) -> float:
    if column.kind in (Kind.NUMERIC, Kind.DATE):
        values = as_numbers(column)
        known = np.isfinite(values)
        square = _explained(values[known], groups[known])
    else:
        square = _contingency(grouped(column)[0], groups)
    return math.sqrt(min(max(square, 0.0), 1.0))


def _explained(values: Floats, groups: Ints) -> float:
    """The adjusted R² of the values on the groups."""
    sizes = np.bincount(groups)
    if len(values) <= (count := np.count_nonzero(sizes)) or not np.ptp(values):
        return 0.0
    centred = (values - values.mean()) / np.ptp(values)
    between = (np.bincount(groups, centred) ** 2 / sizes.clip(1)).sum()
    left = 1 - between / np.dot(centred, centred)
    return float(1 - left * (len(values) - 1) / (len(values) - count))


def _contingency(levels: Ints, groups: Ints) -> float:
    """The square of Cramér's V, with Bergsma's correction."""
    width, n = int(groups.max()) + 1, len(groups)
    counts = np.bincount(levels * width + groups, minlength=(levels.max() + 1) * width)
    table = counts.reshape(-1, width)
    table = table[:, table.any(axis=0)]
    free = np.array(table.shape) - 1
    if free.min() < 1 or free.max() >= n - 1:
        return 0.0
    spread = (table**2 / np.outer(table.sum(axis=1), table.sum(axis=0))).sum() - 1
    return float((spread - free.prod() / (n - 1)) / (free - free**2 / (n - 1)).min())

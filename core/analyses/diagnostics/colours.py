"""Any column as a few groups that can be told apart by colour."""

from itertools import pairwise

import numpy as np

from core.arrays import Rows
from core.data.cells import date_text
from core.data.dataset import Column, Kind
from core.data.values import commonest_levels
from core.formula.evaluate import as_dates, as_numbers
from core.report.figures import Groups
from core.report.formatting import counted, number
from core.report.scene import SERIES

_QUARTERS = (0.25, 0.5, 0.75, 1.0)


def groups_of(column: Column, rows: Rows) -> Groups:
    return _commonest(column, rows) if column.has_levels else _by_size(column, rows)


def _commonest(column: Column, rows: Rows) -> Groups:
    codes, names, rarer = commonest_levels(column, rows, SERIES)
    return Groups(column.name, codes, [*names, counted(rarer, "other")] if rarer else names)


def _by_size(column: Column, rows: Rows) -> Groups:
    """Each value by itself if there are few, and otherwise quarters of the rows."""

    def text(value: float) -> str:
        if column.kind is Kind.DATE:
            return date_text(as_dates(Column.of_numbers("", [value])).values[0])
        return number(value, 6) if value % 1 else f"{value:.0f}".replace("-", "−")

    values = as_numbers(column)[rows]
    ordered = np.sort(values[np.isfinite(values)])
    distinct = ordered[np.diff(ordered, prepend=-np.inf) > 0]
    if len(distinct) <= SERIES:
        tops, names = distinct, list(map(text, distinct.tolist()))
    else:
        tops = np.unique(np.quantile(ordered, _QUARTERS, method="lower"))
        ends = [0, *np.searchsorted(distinct, tops, "right").tolist()]
        spans = ((distinct[start], distinct[stop - 1]) for start, stop in pairwise(ends))
        names = [" to ".join(dict.fromkeys(map(text, span))) for span in spans]
    codes = np.where(np.isfinite(values), np.searchsorted(tops, values), -1)
    return Groups(column.name, codes, names)

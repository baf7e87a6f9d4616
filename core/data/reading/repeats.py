"""Records that a table holds more than once."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.arrays import Ints
from core.cache import remembered
from core.data.dataset import Column, Dataset, Kind
from core.report.blocks import Notice
from core.report.formatting import row_list

_MOSTLY = 0.9
_GLANCE = 1000  # rows
_FEWEST_COLUMNS = 3


def looks_like_a_key(column: Column) -> bool:
    """Text or whole numbers that seldom repeat."""
    first = column.values[:_GLANCE]
    whole = column.kind is Kind.NUMERIC and bool((first == np.trunc(first)).all())
    return (whole or column.kind is Kind.TEXT) and len(pd.unique(first)) >= _MOSTLY * len(first)


def _key(data: Dataset) -> Column | None:
    return next(filter(looks_like_a_key, data.columns), None)


@remembered
def repeats_in(data: Dataset) -> Ints:
    """The later copies of a row. Without a key, two cases may well be alike in everything."""
    none = np.zeros(0, np.intp)
    if len(data.columns) < _FEWEST_COLUMNS or (key := _key(data)) is None:
        return none
    keys = key.values
    if (keys[1:] > keys[:-1]).all():
        return none
    rows: Ints = np.flatnonzero(pd.Series(keys).duplicated(keep=False))
    if len(rows) > 2 * (1 - _MOSTLY) * data.row_count:
        return none
    cells = pd.DataFrame({column.name: column.values[rows] for column in data.columns})
    return rows[cells.duplicated().to_numpy()]


def repeat_notices(data: Dataset) -> Iterator[Notice]:
    if len(rows := repeats_in(data)) and (key := _key(data)):
        verb = "repeats an earlier row" if len(rows) == 1 else "repeat earlier rows"
        message = f"{row_list(rows).capitalize()} {verb} in every column, even “{key.name}”."
        yield Notice("repeated_rows", message)

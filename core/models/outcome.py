"""Reading a column as an outcome of two values."""

import numpy as np

from core.arrays import Rows
from core.cache import remembered
from core.data.dataset import Column, Kind
from core.formula.syntax import Number, written

_EVENT_WORDS = ("1", "true", "yes")


@remembered
def binary_levels(column: Column) -> tuple[str, str] | None:
    """Its two values as text, in order, if it has exactly two."""
    values = outcome_values(column, slice(None))
    return (values[0], values[1]) if len(values) == 2 else None


def outcome_values(column: Column, rows: Rows) -> list[str]:
    """The values that occur, as text. Of numbers, only the lowest, highest and one between."""
    values = column.values[rows]
    if column.has_levels:
        counts = np.bincount(values + 1, minlength=len(column.levels) + 1)[1:]
        return list(column.levels[counts > 0])
    if column.kind is Kind.DATE or np.isnan(values).all():
        return []
    low, high = np.nanmin(values), np.nanmax(values)
    between = values[(values > low) & (values < high)][:1]
    return [written(Number(float(value))) for value in sorted({low, *between, high})]


def default_event(levels: tuple[str, str]) -> str:
    """The level that is 1, true or yes, else the second."""
    return next((level for level in levels if level.lower() in _EVENT_WORDS), levels[1])

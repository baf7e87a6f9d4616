"""A cell as text that loses nothing: for editing, copying and naming a row's values."""

import math

import numpy as np

from core.data.dataset import Column, Kind


def cell_text(column: Column, row: int) -> str:
    """A missing cell gives the stray text that it held, if any."""
    value = column.values[row]
    if column.has_levels:
        text = str(column.levels[value]) if value >= 0 else ""
    else:
        text = date_text(value) if column.kind is Kind.DATE else number_text(float(value))
    return text or column.stray.get(row, "")


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return "" if math.isnan(value) else repr(value + 0.0).removesuffix(".0")


def date_text(value: np.datetime64) -> str:
    """Year first, with as much of the time of day as there is."""
    if np.isnat(value):
        return ""
    return str(np.datetime_as_string(value, unit="auto")).replace("T", " ")

"""A cell as text that loses nothing: for editing, copying and naming a row's values."""

import math

import numpy as np

from core.arrays import Ints
from core.data.dataset import Column, Kind


def cell_text(column: Column, row: int) -> str:
    return cell_texts(column, np.array([row]))[0]


def cell_texts(column: Column, rows: Ints) -> list[str]:
    """A missing cell gives the stray text that it held, if any."""
    values = column.values[rows]
    if column.has_levels:
        names = iter(column.levels[values[values >= 0]].tolist())
        texts = [next(names) if code >= 0 else "" for code in values.tolist()]
    elif column.kind is Kind.DATE:
        texts = list(map(date_text, values))
    else:
        texts = list(map(number_text, values.tolist()))
    if not column.stray:
        return texts
    return [text or column.stray.get(row, "") for text, row in zip(texts, rows, strict=True)]


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return "" if math.isnan(value) else repr(value + 0.0).removesuffix(".0")


def date_text(value: np.datetime64) -> str:
    """Year first, with as much of the time of day as there is."""
    if np.isnat(value):
        return ""
    return str(np.datetime_as_string(value, unit="auto")).replace("T", " ")

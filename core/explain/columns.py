"""A column of the user's data as a column of a table."""

from dataclasses import replace

import numpy as np

from core.data.dataset import Column, Kind
from core.data.reading.convert import as_categories
from core.report.blocks import Field, Format


def column_field(column: Column) -> Field:
    key = f"column:{column.name}"
    if column.kind is Kind.NUMERIC:
        whole = not (column.values > np.floor(column.values)).any()
        style, reason = Format.COUNT if whole else Format.NUMBER, "The cell holds no number."
        return Field(key, column.name, column.values, style, absent=reason, help="As in the data.")
    coded = as_categories(column)
    texts = np.array([*coded.level_names, ""], dtype=object)
    return Field(key, column.name, texts[coded.values], Format.TEXT)


def key_field(column: Column) -> Field:
    """Whole numbers that name rows are written without marks between their thousands."""
    return replace(column_field(column), format=Format.TEXT)

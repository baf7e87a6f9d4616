"""Some of a column's values, as a column of their own or in words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Ints, Rows
from core.data.cells import cell_texts, date_text
from core.data.dataset import Column, Kind
from core.report.formatting import number


def taken(column: Column, rows: Rows) -> Column:
    return replace(column, values=column.values[rows], stray={}, originals={})


def joined(columns: Sequence[Column]) -> Column:
    """Values of one and the same column, end to end."""
    return replace(columns[0], values=np.concatenate([column.values for column in columns]))


def typed_texts(values: Column) -> list[str]:
    return cell_texts(values, np.arange(len(values.values)))


def value_names(values: Column) -> list[str]:
    """For reading, where `typed_texts` is for typing."""
    if values.kind is Kind.NUMERIC:
        return [number(value, 6) for value in values.values.tolist()]
    if values.kind is Kind.DATE:
        return list(map(date_text, values.values.astype("datetime64[s]")))
    return typed_texts(values)


def commonest_levels(column: Column, rows: Rows, most: int) -> tuple[Ints, list[str], int]:
    """Codes for at most so many groups, their names, and how many levels share a last, unnamed one.

    Levels keep their order, and -1 is still missing.
    """
    counts = column.level_counts(rows)
    present = int(np.count_nonzero(counts))
    named = present if present <= most else most - 1
    kept = np.sort(np.argsort(-counts, kind="stable")[:named])
    table = np.append(np.full(len(counts), named), -1)
    table[kept] = np.arange(named)
    return table[column.values[rows]], list(column.levels[kept]), present - named

"""Reading a table out, a slice at a time, so that a long one shows progress and stays small."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from core.progress import checkpoint
from core.report.blocks import Absent, Field, Notice, Table

Value = float | int | str | None
_CELLS_AT_A_TIME = 20_000


def row_slices(table: Table) -> Iterator[slice]:
    step = max(1, _CELLS_AT_A_TIME // len(table.fields))
    for start in range(0, table.row_count, step):
        checkpoint(start / table.row_count)
        yield slice(start, start + step)


def values(field: Field, rows: slice = slice(None)) -> list[Value]:
    """Plain Python values at full precision, with None for a number that does not exist."""
    cells = field.cells[rows]
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "fiu" and np.isfinite(cells).all():
        return list(cells.tolist())
    return [_value(cell) for cell in (cells.tolist() if isinstance(cells, np.ndarray) else cells)]


def _value(cell: Any) -> Value:
    if isinstance(cell, Absent) or (isinstance(cell, float) and not math.isfinite(cell)):
        return None
    value: Value = cell.item() if isinstance(cell, np.generic) else cell
    return value


def notice_text(notice: Notice) -> str:
    title = notice.title if notice.title[-1:] in ".:?!" else f"{notice.title}."
    return f"{title} {notice.message}".strip()

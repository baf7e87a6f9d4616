"""Reading a table out, a slice at a time, so that a long one shows progress and stays small."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.progress import checkpoint
from core.report.blocks import Absent, Cell, Field, Notice, Report, Table
from core.report.numerals import Numeral, Part

Value = float | int | str | None
_CELLS_AT_A_TIME = 20_000


def row_slices(table: Table) -> Iterator[slice]:
    step = max(1, _CELLS_AT_A_TIME // len(table.fields))
    for start in range(0, table.row_count, step):
        checkpoint(start / table.row_count)
        yield slice(start, start + step)


def readable_tables(report: Report) -> list[Table]:
    return [table for table in report.find(Table) if table.shown_fields and table.row_count]


def values(field: Field, rows: slice = slice(None), absent: str | None = None) -> list[Value]:
    """Plain Python values at full precision, with `absent` for a number that does not exist."""
    cells = field.cells[rows]
    if not isinstance(cells, np.ndarray):
        return [_value(cell, absent) for cell in cells]
    if cells.dtype.kind in "fiu" and np.isfinite(cells).all():
        return list(cells.tolist())
    return [_value(cell, absent) for cell in cells.tolist()]


def _value(cell: Any, absent: str | None) -> Value:
    value: Value | Absent = cell.item() if isinstance(cell, np.generic) else cell
    if isinstance(value, Absent) or (isinstance(value, float) and not math.isfinite(value)):
        return absent
    return str(value) if isinstance(value, Numeral) else value


def sheet_values(
    field: Field, rows: slice = slice(None), absent: str | None = None
) -> Sequence[Value | Part]:
    """The same, but a cell that is one number written its own way gives that number."""
    plain = values(field, rows, absent)
    if isinstance(field.cells, np.ndarray):
        return plain
    return [_sole_part(cell) or value for cell, value in zip(field.cells[rows], plain, strict=True)]


def _sole_part(cell: Cell) -> Part | None:
    parts = cell.parts if isinstance(cell, Numeral) else ()
    if len(parts) != 1 or not math.isfinite(parts[0].value):
        return None
    return replace(parts[0], value=np.asarray(parts[0].value).item())


def notice_text(notice: Notice) -> str:
    title = notice.title if notice.title[-1:] in ".:?!" else f"{notice.title}."
    return f"{title} {notice.message}".strip()

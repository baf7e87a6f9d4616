"""Which rows are exported."""

from dataclasses import replace

import numpy as np

from core.arrays import Mask
from core.data.dataset import Column, Dataset
from core.data.values import taken
from core.errors import UserError
from core.export.data.names import distinct
from core.report.formatting import counted, quoted

MARKER = "left_out"


def chosen_rows(data: Dataset, *, all_rows: bool) -> Dataset:
    """The rows in use, or all of them with a column that says why some are not."""
    used = data.in_use()
    if used.all():
        return Dataset(data.columns)
    if not all_rows:
        if not used.any():
            raise UserError("No row is in use. Export all rows instead.")
        return only_rows(data, used)
    causes = list(dict.fromkeys(omission.cause for omission in data.omissions))
    codes = np.full(data.row_count, -1)
    for omission in reversed(data.omissions):
        codes[omission.rows] = causes.index(omission.cause)
    marker = Column.of_codes(distinct(MARKER, {name.lower() for name in data.names}), codes, causes)
    return Dataset((*data.columns, replace(marker, label="Why the row is not in use")))


def only_rows(data: Dataset, kept: Mask) -> Dataset:
    rows = np.flatnonzero(kept)
    return Dataset(tuple(taken(column, rows) for column in data.columns))


def what_was_written(data: Dataset, chosen: Dataset, name: str) -> str:
    size = f"{counted(chosen.row_count, 'row')} and {counted(len(chosen.columns), 'column')}"
    if len(chosen.columns) > len(data.columns):
        return f"Wrote {size} to “{name}”. “{chosen.names[-1]}” marks the rows not in use."
    if left := data.row_count - chosen.row_count:
        return f"Wrote {size} to “{name}”, without the {left:,} not in use."
    return f"Wrote {size} to “{name}”."


def stray_notes(data: Dataset) -> list[str]:
    names = [column.name for column in data.columns if column.stray]
    return [f"Unreadable entries in {quoted(names)} were written as missing."] if names else []

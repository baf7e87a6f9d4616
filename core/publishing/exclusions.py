"""The rows that were excluded by hand, which no export goes without."""

from dataclasses import replace

import numpy as np

from core.arrays import Mask
from core.data.dataset import Dataset
from core.report.blocks import Field, Format, Table
from core.report.formatting import counted, listed

_MOST_RUNS = 200


def exclusion_tables(data: Dataset) -> list[Table]:
    if not (found := _excluded(data)):
        return []
    fields = [
        Field("reason", "Reason", list(found), Format.TEXT),
        Field("count", "Rows", [int(rows.sum()) for rows in found.values()], Format.COUNT),
        Field("numbers", "Row numbers", list(map(_numbers, found.values())), Format.TEXT),
    ]
    return [Table("excluded_rows", "Rows excluded by hand", fields)]


def with_exclusions_noted(table: Table, data: Dataset) -> Table:
    notes = [
        f"{counted(int(rows.sum()), 'row')} excluded ({reason}): {_numbers(rows)}."
        for reason, rows in _excluded(data).items()
    ]
    return replace(table, notes=[*table.notes, *notes])


def _excluded(data: Dataset) -> dict[str, Mask]:
    found: dict[str, Mask] = {}
    for omission in data.omissions:
        if omission.by_hand and omission.rows.any():
            reason = omission.reason or "No reason given"
            found[reason] = omission.rows | found.get(reason, False)
    return found


def _numbers(rows: Mask) -> str:
    """As in "3, 8–12 and 40"."""
    edges = np.flatnonzero(np.diff(rows, prepend=False, append=False))
    runs = edges[: 2 * _MOST_RUNS].reshape(-1, 2).tolist()
    texts = [f"{end}" if end == start + 1 else f"{start + 1}–{end}" for start, end in runs]
    if rest := int(rows[runs[-1][1] :].sum()):
        texts.append(f"{rest} more")
    return listed(texts, _MOST_RUNS + 1)

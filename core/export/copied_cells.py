"""Blocks of cells as the tab-separated text that spreadsheets put on the clipboard."""

import csv
import io
import re
from collections.abc import Sequence

import numpy as np

from core.arrays import Ints
from core.data.cells import cell_texts
from core.data.dataset import Column, Kind
from core.data.guarding import inert, unguarded
from core.errors import UserError
from core.progress import checkpoint

MOST_COPIED_CELLS = 5_000_000
MOST_EDITED_CELLS = 100_000
_CELLS_AT_A_TIME = 5_000
_NEEDS_QUOTES = re.compile('[\t\r\n"]')


def block_text(columns: Sequence[Column], rows: Ints, *, named: bool = False) -> str:
    cells = len(rows) * len(columns)
    if cells > MOST_COPIED_CELLS:
        raise UserError(
            f"{cells:,} cells are selected, and {MOST_COPIED_CELLS:,} can be copied at a time. "
            "Select fewer rows or columns."
        )
    pieces = ["\t".join(_field(column.name) for column in columns)] if named else []
    step = max(1, _CELLS_AT_A_TIME // len(columns))
    for start in range(0, len(rows), step):
        checkpoint(start / len(rows))
        fields = [_fields(column, rows[start : start + step]) for column in columns]
        pieces.append("\n".join(map("\t".join, zip(*fields, strict=True))))
    return "\n".join(pieces) + "\n" * (cells > 1 or named)


def read_block(text: str) -> list[list[str]]:
    """Equally long rows. An empty line is a row of empty cells."""
    check_edit_size(text.count("\t") + text.count("\n"))
    try:
        lines = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True))
    except csv.Error:  # the quotes were part of the text
        lines = [line.split("\t") for line in text.splitlines()]
    width = max([1, *map(len, lines)])
    check_edit_size(width * len(lines))
    return [[*map(unguarded, line), *[""] * (width - len(line))] for line in lines]


def check_edit_size(cells: int) -> None:
    if cells > MOST_EDITED_CELLS:
        raise UserError(
            f"That would change {cells:,} cells, and {MOST_EDITED_CELLS:,} can be changed by hand "
            "at a time. Use a computed column or a filter, or open the table as a file."
        )


def _fields(column: Column, rows: Ints) -> list[str]:
    texts = cell_texts(column, rows)
    if column.kind is not Kind.NUMERIC:
        return list(map(_field, texts))
    for position in np.flatnonzero(~np.isfinite(column.values[rows])):
        texts[position] = _field(texts[position])
    return texts


def _field(text: str) -> str:
    text = inert(text)
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text

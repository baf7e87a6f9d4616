"""A large text file, read a piece at a time so that the text of its numbers is never all held.

The first and last pieces stay text, for the header and the notes. In between, a column of bare
numbers is cast as it comes. If it proves to be anything else, its text is read again.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats
from core.data.reading.bare import Spelling, spelling_of, trusted_mark
from core.data.reading.cancelling import cancellable_map
from core.data.reading.cells import Cells, Early, Grid, Texts, mask_of, pooled
from core.data.reading.delimited import NO_CAST, Cast, further_rows, read_delimited
from core.data.reading.layout import Layout, rows_or_slice
from core.data.reading.limits import Unreadable, check_shape
from core.data.source import ImportOptions
from core.progress import stage

PIECE_BYTES = 3 << 20
_LEAST_PIECES = 4
_CHANGED = "changed while it was being read. Try again."


class _Irregular(Exception):
    """The pieces cannot be read apart: a cell spans lines, say, or the encoding changes."""


class _Piece(NamedTuple):
    bytes: range
    rows: range  # among those after the first piece


def bytes_of(path: Path, start: int, into: memoryview) -> memoryview:
    with path.open("rb") as file:
        file.seek(start)
        if file.readinto(into) < len(into):
            raise Unreadable(_CHANGED)
    return into


def read_streamed(path: Path, options: ImportOptions) -> Grid | None:
    """None for a file that has to be read whole, which also tells what may be wrong with it."""
    if path.stat().st_size < _LEAST_PIECES * PIECE_BYTES or options.cell_range:
        return None
    try:
        with stage(0, 0.1):
            head, pieces = _pieces(path)
            top = read_delimited(bytes_of(path, 0, pooled(head)), options)
        if not top.even_width:
            return None
    except (_Irregular, Unreadable):
        return None
    check_shape(len(top.columns[0]) + pieces[-1].rows.stop, len(top.columns))
    try:
        with stage(0.1, 1):
            return _File(path, options, top, pieces).grid()
    except _Irregular:
        return None


def _pieces(path: Path) -> tuple[int, list[_Piece]]:
    """The length of the first, and the others. Each ends with a line."""
    size = path.stat().st_size
    cuts = np.linspace(0, size, size // PIECE_BYTES + 1, dtype=np.int64).tolist()

    def lines(span: tuple[int, int]) -> tuple[int, int]:
        start, stop = span
        ends = np.asarray(bytes_of(path, start, pooled(stop - start))) == ord("\n")
        if not (count := int(np.count_nonzero(ends))):
            raise _Irregular
        if stop == size:
            return stop, count + (not ends[-1])
        return start + ends.tobytes().rindex(1) + 1, count

    stops, counts = zip(*cancellable_map(lines, list(pairwise(cuts))), strict=True)
    rows = np.cumsum([0, *counts[1:]]).tolist()
    spans = zip(pairwise(stops), pairwise(rows), strict=True)
    return stops[0], [_Piece(range(*part), range(*held)) for part, held in spans]


@dataclass(frozen=True)
class _File:
    path: Path
    options: ImportOptions
    top: Grid  # of the first piece
    pieces: list[_Piece]

    def grid(self) -> Grid:
        trusted = trusted_mark(self.options.decimal, self.top.separator)
        above = len(self.top.columns[0])
        spellings = [spelling_of(cells.texts[above // 2 :], trusted) for cells in self.top.columns]
        count = above + self.pieces[-1].rows.stop
        numbers = [np.empty(count if spelling else 0) for spelling in spellings]
        blank = pa.nulls(max(len(piece.rows) for piece in self.pieces), pa.string())

        def keep(position: int, piece: _Piece, texts: Texts) -> Texts:
            if (spelling := spellings[position]) is None:
                return texts
            read = None if piece is self.pieces[-1] else _cast(texts, spelling, blank)
            values, left = read or (np.nan, texts)
            numbers[position][above + piece.rows.start : above + piece.rows.stop] = values
            return left

        columns = []
        for position, texts in enumerate(
            self._columns(range(len(spellings)), keep, _direct(spellings))
        ):
            numbers[position][:above] = np.nan
            if spelling := spellings[position]:
                columns.append(Cells(texts, numbers[position], early=Early(position, spelling)))
            else:
                columns.append(Cells(texts))
        return replace(self.top, columns=columns, reread=self._reread)

    def _reread(self, positions: Sequence[int]) -> list[Texts]:
        try:
            return self._columns(positions, lambda position, piece, texts: texts, NO_CAST)
        except (_Irregular, OSError) as error:
            raise Unreadable(_CHANGED) from error

    def _columns(
        self, positions: Sequence[int], keep: Callable[[int, _Piece, Texts], Texts], cast: Cast
    ) -> list[Texts]:
        def visit(piece: _Piece) -> list[Texts]:
            data = bytes_of(self.path, piece.bytes.start, pooled(len(piece.bytes)))
            split = partial(further_rows, data, len(piece.rows), self.top, self.options)
            columns = split(cast) if cast.positions and piece is not self.pieces[-1] else None
            if columns is None or any(_spells_nan(columns[at]) for at in cast.positions):
                columns = split()
            if columns is None:
                raise _Irregular
            return [keep(position, piece, columns[position]) for position in positions]

        first = [self.top.columns[position].texts for position in positions]
        return [
            pa.chunked_array([chunk for part in parts for chunk in part.chunks], pa.string())
            for parts in zip(first, *cancellable_map(visit, self.pieces), strict=True)
        ]


def _direct(spellings: Sequence[Spelling | None]) -> Cast:
    """The parser takes one decimal mark for all, and knows no codes or marks for missing."""
    simple = {
        at: x.decimal for at, x in enumerate(spellings) if x and not (x.whole or len(x.marks))
    }
    decimal = next(iter(simple.values()), ".")
    return Cast(tuple(at for at in simple if simple[at] == decimal), decimal)


def _spells_nan(numbers: Any) -> bool:
    return bool(np.count_nonzero(np.isnan(numbers.to_numpy())) > numbers.null_count)


def _cast(texts: Texts, spelling: Spelling, blank: Texts) -> tuple[Floats, Texts] | None:
    """The numbers, and the marks for missing, which tell a row that has them from a blank one."""
    left = pa.chunked_array([blank[: len(texts)]])
    if texts.type == pa.float64():
        return texts.to_numpy(), left
    if (numbers := spelling.read(texts)) is None:
        return None
    if marked := np.count_nonzero(np.isnan(numbers)) - texts.null_count:
        left = spelling.marks.take(pc.index_in(texts, spelling.marks))
    return (numbers, left) if len(left) - left.null_count == marked else None


def settled(layout: Layout, grid: Grid, options: ImportOptions) -> Layout:
    """Each column that was cast early is now either all numbers, or all text again."""

    def finish(name: str, cells: Cells) -> bool:
        assert cells.early and cells.numbers is not None
        if options.column(name).kind not in (None, "numeric"):
            return False
        if (rest := cells.early.spelling.read(cells.texts.drop_null())) is not None:
            cells.numbers[mask_of(cells.texts.is_valid())] = rest
        return rest is not None

    columns = list(layout.columns)
    others = {
        at: cells.early.position
        for at, (name, cells) in enumerate(zip(layout.names, columns, strict=True))
        if cells.early and not finish(name, cells)
    }
    if others and grid.reread:
        for at, texts in zip(others, grid.reread(list(others.values())), strict=True):
            columns[at] = Cells(texts, label=columns[at].label)[rows_or_slice(layout.rows)]
    return replace(layout, columns=columns)

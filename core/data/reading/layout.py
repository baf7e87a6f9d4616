"""Where in a sheet the table lies: its header, its rows, and the notes around them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, compress

import numpy as np
import pyarrow.compute as pc

from core.arrays import Ints
from core.data.guarding import unguarded
from core.data.reading.cells import Cells, Grid
from core.data.reading.edges import Window, find_footnotes, find_header, is_subheading
from core.data.reading.limits import EMPTY, Unreadable
from core.data.source import ImportOptions

_HEAD, _TAIL, _QUOTED = 200, 60, 10
_WINDOW_CELLS = 200_000
_RANGE = re.compile(r"([A-Z]{0,3})(\d{0,9}):([A-Z]{0,3})(\d{0,9})")


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    columns: list[Cells]
    rows: Ints  # where in the file each row of the table lies, counted from 0
    header_row: int | None = None  # 0 for none; None where the format stores the names
    notes: Ints = field(default_factory=lambda: np.arange(0))  # the rows that were skipped
    note_texts: Sequence[str] = ()  # of the first few
    blank_rows: int = 0
    empty_columns: int = 0
    overflow: int = 0  # the first of a few rows with more cells than the header has names


def lay_out(grid: Grid, options: ImportOptions, end: float = np.inf) -> Layout:
    """Of the rows up to `end`, counted from 1."""
    if grid.names:
        if not len(grid.columns[0]):
            raise Unreadable("has variables but no rows.")
        rows = np.arange(len(grid.columns[0]))
        return Layout(_distinct(list(grid.names)), grid.columns, rows)
    columns, first, last = _in_range(grid.columns, options.cell_range)
    rows = _filled_rows(columns)
    rows = rows[(rows >= first) & (rows < min(last, end))]
    if not len(rows):
        where = options.cell_range
        raise Unreadable(f"has nothing in {where}." if where else EMPTY)
    if options.header_row and options.header_row - 1 not in rows:
        raise Unreadable(f"has nothing in row {options.header_row}. Choose another header row.")
    layout = _without_empty_columns(_between_notes(columns, rows, grid.comment_rows, options))
    if grid.separator and layout.header_row and not layout.names[-1]:
        layout = _with_extra_column(layout, grid.short_header)
    names = list(map(unguarded, layout.names)) if grid.separator else layout.names
    return replace(layout, names=_distinct(names))


def _between_notes(
    columns: list[Cells], rows: Ints, comment_rows: int, options: ImportOptions
) -> Layout:
    top = options.header_row - 1 if options.header_row else comment_rows
    chosen = min(int(np.searchsorted(rows, top)), len(rows) - 1)
    above, rows = rows[:chosen], rows[chosen:]
    head = Window.of(columns, rows[: min(_HEAD, max(_WINDOW_CELLS // len(columns), 10))])
    later = slice(len(head.texts) // 3, None)
    valued = head.values[later].sum(axis=0) > head.words[later].sum(axis=0)
    fill = head.filled.sum(axis=1)
    usual = float(np.median(fill[fill > 1])) if (fill > 1).mean() > 0.2 else 1.0
    if options.header_row is None:
        start, named = find_header(head, rows, valued, usual)
    else:
        start, named = 0, options.header_row > 0
    names = head.texts[start].tolist() if named else [""] * len(columns)
    header_row = int(rows[start]) + 1 if named else 0
    if named and start and rows[start] - rows[start - 1] == 1 and head.words[start - 1].sum() > 1:
        names = _told_apart(names, head.texts[start - 1].tolist(), names)
    notes, start, end = [above, rows[:start]], start + named, len(rows)

    labelled = columns
    if not options.keep_notes:
        while named and start < len(head.texts) - 1 and is_subheading(head, start, valued):
            labelled = list(map(_labelled, labelled, head.texts[start]))
            notes.append(rows[start : start + 1])
            start += 1
        if end > start + 1 and not options.cell_range:
            tail = rows[start:][-_TAIL:]
            end += find_footnotes(Window.of(columns, tail), tail, valued, usual) - len(tail)
    body = rows[start:end]
    if not len(body):
        raise Unreadable("has a header but no rows of data below it.")
    blank_rows = int(body[-1] - (rows[start - 1] + 1 if named else body[0]) + 1 - len(body))
    repeats = body[:0] if options.keep_notes else _repeated_headers(columns, body, names)
    if len(repeats):
        body = np.setdiff1d(body, repeats)
    skipped = np.concatenate([*notes, repeats, rows[end:]])
    quoted = Window.of(columns, skipped[:_QUOTED]).lines() if len(skipped) else []
    kept = [cells[rows_or_slice(body)] for cells in labelled]
    names = _told_apart(names, names, [cells.label for cells in kept])
    return Layout(names, kept, body, header_row, skipped, quoted, blank_rows)


def _told_apart(names: list[str], upper: list[str], lower: list[str]) -> list[str]:
    """Under a header of two rows, "mean" and "mean" become "before mean" and "after mean"."""
    spanning = accumulate(upper, _or_left)
    joined = [
        f"{span} {low}" if low else own or name
        for name, own, span, low in zip(names, upper, spanning, lower, strict=True)
    ]
    counts = Counter(name for name in names if name)
    if max(counts.values(), default=0) < 2:
        return names
    return [name if counts[name] == 1 else both for name, both in zip(names, joined, strict=True)]


def _or_left(left: str, own: str) -> str:
    return own or left


def _labelled(cells: Cells, label: str) -> Cells:
    return replace(cells, label=cells.label or label.strip("-=:_"))


def _without_empty_columns(layout: Layout) -> Layout:
    named = zip(layout.names, layout.columns, strict=True)
    used = [bool(name or cells.filled().any()) for name, cells in named]
    names, columns = list(compress(layout.names, used)), list(compress(layout.columns, used))
    return replace(layout, names=names, columns=columns, empty_columns=used.count(False))


def _with_extra_column(layout: Layout, short_header: bool) -> Layout:
    """The last column has no name. R's write.table leaves out the first name instead."""
    extra, first, names = layout.columns[-1].filled(), layout.columns[0], layout.names[:-1]
    if short_header and all(names) and len(pc.unique(first.texts)) == len(first) and extra.all():
        return replace(layout, names=["", *names])
    if short_header or extra.mean() < 0.5:
        return replace(layout, overflow=int(layout.rows[np.argmax(extra)]) + 1)
    return layout


def rows_or_slice(rows: Ints) -> Ints | slice:
    return slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] + 1 == len(rows) else rows


def _in_range(columns: list[Cells], cell_range: str | None) -> tuple[list[Cells], int, float]:
    parts = _RANGE.fullmatch(re.sub(r"[$\s]", "", cell_range or ":").upper())
    if not parts:
        raise Unreadable(f"has no range “{cell_range}”. Write one as B4:H90, B:H or 4:90.")
    left, top, right, bottom = parts.groups()

    def position(letters: str) -> int:
        return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1]))

    chosen = columns[max(position(left) - 1, 0) : position(right) or None]
    return chosen, int(top or 1) - 1, int(bottom) if bottom else np.inf


def _filled_rows(columns: list[Cells]) -> Ints:
    """Each column is asked only about the rows that are blank so far, which are soon few."""
    if not columns:
        return np.arange(0)
    filled = columns[0].filled()
    for cells in columns[1:]:
        blank = np.flatnonzero(~filled)
        if len(blank):
            filled[blank] = cells[rows_or_slice(blank)].filled()
    return np.flatnonzero(filled)


def _repeated_headers(columns: list[Cells], rows: Ints, names: list[str]) -> Ints:
    """Files that were joined end to end, or printed in pages, say their header again."""
    named = [(cells, name) for cells, name in zip(columns, names, strict=True) if name]
    if len(named) < 2:
        return rows[:0]
    found = rows
    for cells, name in named:
        if len(found):
            found = found[cells[rows_or_slice(found)].holding(name)]
    return found if len(found) < len(rows) else rows[:0]


def _distinct(names: list[str]) -> list[str]:
    tidy = [" ".join(name.split()) for name in names]
    taken, seen, last_number = set(tidy), set(), dict[str, int]()
    for position, name in enumerate(tidy):
        if not name or name in seen:
            stem = name or "Column"
            number = last_number.get(name, 2) if name else position + 1
            while f"{stem} {number}" in taken:
                number += 1
            last_number[name] = number
            tidy[position] = f"{stem} {number}"
            taken.add(tidy[position])
        seen.add(name)
    return tidy

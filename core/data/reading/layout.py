"""Where in a sheet the table lies: its header, its rows, and the notes around them."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Ints, Mask
from core.data.reading.cells import Cells, Grid, mask_of, trimmed
from core.data.reading.dates import date_readings
from core.data.reading.limits import Unreadable
from core.data.reading.marks import missing_values
from core.data.reading.numbers import number_readings
from core.data.source import ImportOptions

_HEAD, _TAIL, _PREAMBLE = 200, 60, 30
_WINDOW_CELLS = 200_000
_NOTE = re.compile(
    r"[*†#©¹²³]|\(?[a-z1-9]\) |(notes?|sources?|quellen?|fuente|fonte|bron|stand|exported"
    r"|generated|created|printed|end of)\b.|.*:$",
    re.IGNORECASE,
)
_RANGE = re.compile(r"([A-Z]{0,3})(\d{0,9}):([A-Z]{0,3})(\d{0,9})")


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    columns: list[Cells]
    rows: Ints  # the file's own number for each row of the table
    header_row: int | None = None  # 0 for none; None where the format stores the names
    notes: tuple[tuple[int, str], ...] = ()  # skipped rows, with their text
    blank_rows: int = 0
    empty_columns: int = 0
    overflow: int = 0  # the first of a few rows with more cells than the header has names


@dataclass(frozen=True, eq=False)
class _Window:
    """Some rows, cell by cell."""

    texts: np.ndarray
    filled: Mask
    values: Mask  # numbers and dates
    words: Mask  # neither these nor marks for missing

    @classmethod
    def of(cls, columns: list[Cells], rows: Ints) -> _Window:
        span = slice(rows[0], rows[-1] + 1)
        parts = [cells[span][rows - rows[0]].as_texts() for cells in columns]
        chunks = [chunk for part in parts for chunk in getattr(part, "chunks", [part])]
        texts = trimmed(pa.concat_arrays(chunks)).fill_null("")
        readings = [*number_readings(texts).values(), *date_readings(texts).values()]
        values = ~np.all([np.isnan(reading) for reading in readings], axis=0)
        flat = (
            texts.to_numpy(zero_copy_only=False),
            mask_of(pc.not_equal(texts, "")),
            values,
            ~values & ~missing_values(texts),
        )
        return cls(*(cells.reshape(len(columns), -1).T for cells in flat))

    def line(self, row: int) -> str:
        return " ".join(self.texts[row][self.filled[row]])


def lay_out(grid: Grid, options: ImportOptions) -> Layout:
    if grid.names:
        if not len(grid.columns[0]):
            raise Unreadable("has variables but no rows.")
        return Layout(
            _distinct(list(grid.names)), grid.columns, np.arange(len(grid.columns[0])) + 1
        )
    columns, first, last = _in_range(grid.columns, options.cell_range)
    rows = _filled_rows(columns)
    rows = rows[(rows >= first) & (rows < last)]
    if not len(rows):
        raise Unreadable(
            f"has nothing in {options.cell_range}." if options.cell_range else "is empty."
        )
    if options.header_row and options.header_row - 1 not in rows:
        raise Unreadable(f"has nothing in row {options.header_row}. Choose another header row.")

    chosen = int(np.searchsorted(rows, options.header_row - 1)) if options.header_row else 0
    above, rows = rows[:chosen], rows[chosen:]
    head = _Window.of(columns, rows[: min(_HEAD, max(_WINDOW_CELLS // len(columns), 10))])
    later = slice(len(head.texts) // 3, None)
    valued = head.values[later].sum(axis=0) > head.words[later].sum(axis=0)
    fill = head.filled.sum(axis=1)
    usual = float(np.median(fill[fill > 1])) if (fill > 1).mean() > 0.2 else 1.0
    if options.header_row is None:
        start, named = _find_header(head, rows, valued, usual)
    else:
        start, named = 0, options.header_row > 0
    names = head.texts[start].tolist() if named else [""] * len(columns)
    notes = [(rows[at], head.line(at)) for at in range(start)]
    if len(above):
        skipped = _Window.of(columns, above[:_HEAD])
        notes = [(row, skipped.line(at)) for at, row in enumerate(above[:_HEAD])]
    header_row = int(rows[start]) + 1 if named else 0
    start += named

    if not options.keep_notes:
        while named and start < len(head.texts) - 1 and _is_subheading(head, start, valued):
            notes.append((rows[start], head.line(start)))
            columns = [
                replace(cells, label=cells.label or label)
                for cells, label in zip(columns, head.texts[start], strict=True)
            ]
            start += 1
        if len(rows) > start + 1 and not options.cell_range:
            ending = rows[start:][-_TAIL:]
            tail = _Window.of(columns, ending)
            end = _find_footnotes(tail, ending, valued, usual)
            notes += [(ending[at], tail.line(at)) for at in range(end, len(ending))]
            rows = rows[: len(rows) - len(ending) + end]
    rows = rows[start:]
    if not len(rows):
        raise Unreadable("has a header but no rows of data below it.")
    blank_rows = int(rows[-1] - rows[0] + 1 - len(rows))
    if named and len(repeats := _repeated_headers(columns, rows, names)):
        notes += [(row, "the header again") for row in repeats]
        rows = np.setdiff1d(rows, repeats)

    body = [cells[rows_or_slice(rows)] for cells in columns]
    used = [bool(name) or cells.filled().any() for name, cells in zip(names, body, strict=True)]
    names, body = (
        [item for item, use in zip(items, used, strict=True) if use] for items in (names, body)
    )
    overflow = 0
    if named and grid.separator and not names[-1]:
        extra = body[-1].filled()
        if not extra.all():
            overflow = int(rows[np.argmax(extra)]) + 1 if extra.mean() < 0.5 else 0
        elif _has_row_names(grid, names, body[0]):
            names = ["", *names[:-1]]
    return Layout(
        _distinct(names),
        body,
        rows + 1,
        header_row,
        tuple((int(row) + 1, text) for row, text in notes),
        blank_rows,
        len(used) - len(body),
        overflow,
    )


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


def _find_header(head: _Window, rows: Ints, valued: Mask, usual: float) -> tuple[int, bool]:
    """The row at which the table starts, and whether it holds names."""
    fill, words = head.filled.sum(axis=1), head.words.sum(axis=1)
    corner = int(np.argmax(head.filled.any(axis=0)))
    unnamed_corner = ~head.filled[:, corner] & (words > 0)  # as above R's row names
    full = fill + unnamed_corner >= 0.75 * usual
    has_values = head.values.any(axis=1)
    wordy = full & ~has_values
    naming = wordy & (head.words[:, valued].sum(axis=1) >= max(valued.sum() / 2, valued.any()))

    # In a narrow table, lines such as "Run on, 31/12/2024" are as full as the header.
    for at in np.flatnonzero(naming[1 : min(_PREAMBLE, len(fill) - 1)]) + 1:
        set_apart = rows[at] - rows[at - 1] > 1 and at < len(fill) / 2 + 1
        keyed = all(_NOTE.match(head.texts[row, corner]) or fill[row] == 1 for row in range(at))
        like_data = head.values[:at, valued].all(axis=1) & valued.any()
        follows_header = at > 2 and naming[0] and like_data[1:].all()
        fresh = head.line(at) != head.line(0) and not follows_header
        if fresh and (fill[:at] <= 2).all() and (set_apart or (keyed and usual > 1)):
            return int(at), True
    first = int(np.argmax(full))
    if not (full & has_values).any() or not valued.any():
        return first, True
    data = int(np.argmax(full & has_values))
    if (candidates := np.flatnonzero(naming[:data])).size:
        return int(candidates[np.argmax(words[candidates])]), True
    if wordy[:data].any():
        return first, True
    if data and words[data - 1] > 1 and not has_values[data - 1]:
        return data - 1, True
    return data, _names_by_values(head, data, valued)


def _names_by_values(head: _Window, row: int, valued: Mask) -> bool:
    """Whether a row with numbers is a header all the same, as in "Country, 2019, 2020"."""
    if head.words[row, valued].any() or len(head.texts) == row + 1:
        return True
    own, below = head.texts[row, head.values[row]], head.texts[row + 1, head.values[row]]
    dated = re.compile(r"(19|20)\d\d(-.*)?|\d+[-/.]\d+[-/.]\d+")
    if all(map(dated.fullmatch, own)) and not all(map(dated.fullmatch, below)):
        return True
    steps = np.diff([int(text) for text in own if text.isdecimal() and len(text) < 9])
    rising = len(steps) == len(own) - 1 > 1 and bool((steps == steps[0]).all() and steps[0] > 0)
    return rising and bool(head.words[row].any() or not head.filled[row].all())


def _is_subheading(head: _Window, row: int, valued: Mask) -> bool:
    """Units or questions under the names: words above every column of numbers."""
    above = head.texts[row, valued & head.filled[row]]
    if head.values[row].any() or not head.words[row, valued].any():
        return False
    bracketed = all(text.startswith(("(", "[")) for text in above)
    return bracketed or len(set(head.texts[row, valued & head.words[row]])) >= max(
        2, valued.sum() / 2
    )


def _find_footnotes(tail: _Window, rows: Ints, valued: Mask, usual: float) -> int:
    """Where the notes below the table start. A thin row of data is not taken for one."""
    fill = tail.filled.sum(axis=1)
    leading = tail.filled.argmax(axis=1)
    lead = tail.texts[np.arange(len(rows)), leading]
    marked = np.array([bool(_NOTE.match(text)) for text in lead])
    marked &= tail.words[np.arange(len(rows)), leading]
    misplaced = tail.words[:, valued].any(axis=1)
    apart = np.diff(rows, prepend=rows[0]) > 1
    thin = fill < 0.75 * usual
    no_values = ~tail.values[:, valued].any(axis=1)
    possible = (thin & (no_values | marked)) | ((fill <= 2) & misplaced & (marked | apart))
    possible |= (fill <= 2) & marked & apart
    start = len(rows)
    while start > 1 and possible[start - 1]:
        start -= 1
    gap = start + int(np.argmax(np.append(apart[start:], True)))
    if apart[1:start].mean() > 0.5 if start > 1 else False:  # every row is set apart
        gap = len(rows)
    for at in range(start, gap):
        longest = max(len(text.split()) for text in tail.texts[:start, leading[at]])
        sentence = len(lead[at].split()) > max(longest + 1, 2)
        if marked[at] or sentence or (misplaced[at] and (gap - start > 1 or " " in lead[at])):
            return start
    return gap


def _repeated_headers(columns: list[Cells], rows: Ints, names: list[str]) -> Ints:
    """Files that were joined end to end, or printed in pages, say their header again."""
    named = [(cells, name) for cells, name in zip(columns, names, strict=True) if name]
    if len(named) < 2:
        return rows[:0]
    found = rows
    for cells, name in named:
        if len(found):
            found = found[mask_of(pc.equal(cells[rows_or_slice(found)].texts, name))]
    return found if len(found) < len(rows) else rows[:0]


def _has_row_names(grid: Grid, names: list[str], first: Cells) -> bool:
    """R's write.table leaves the corner out, so that each name stands one place too early."""
    return all(names[:-1]) and grid.short_header and len(pc.unique(first.texts)) == len(first)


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

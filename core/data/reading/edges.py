"""Telling a table's header and its last row from the notes around them."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Ints, Mask
from core.data.reading.cells import Cells, mask_of, readable, trimmed
from core.data.reading.dates import date_readings
from core.data.reading.marks import missing_values
from core.data.reading.numbers import number_readings

_PREAMBLE = 30
_NOTE = re.compile(
    r"[*†©¹²³`]|#(?!\w*\d)|\(?[a-z1-9]\) |(notes?|sources?|quellen?|fuente|fonte|bron|stand"
    r"|exported|generated|created|printed|end of)\b.|.*:$",
    re.IGNORECASE,
)
_KEY = re.compile(r"# |.*:$")


@dataclass(frozen=True, eq=False)
class Window:
    """Some rows, cell by cell."""

    texts: np.ndarray
    filled: Mask
    dates: Mask
    values: Mask  # numbers and dates
    words: Mask  # neither these nor marks for missing

    @classmethod
    def of(cls, columns: list[Cells], rows: Ints) -> Window:
        span = slice(rows[0], rows[-1] + 1)
        parts = [cells[span][rows - rows[0]].as_texts() for cells in columns]
        chunks = [chunk for part in parts for chunk in getattr(part, "chunks", [part])]
        texts = trimmed(pa.concat_arrays(chunks)).fill_null("")
        numbers = readable(number_readings(texts))
        dates = np.zeros_like(numbers)
        dates[~numbers] = readable(date_readings(texts.filter(~numbers)))
        values = numbers | dates
        flat = (
            texts.to_numpy(zero_copy_only=False),
            mask_of(pc.not_equal(texts, "")),
            dates,
            values,
            ~values & ~missing_values(texts),
        )
        return cls(*(cells.reshape(len(columns), -1).T for cells in flat))

    def lines(self) -> list[str]:
        return [" ".join(filter(None, texts)) for texts in self.texts]


def find_header(head: Window, rows: Ints, valued: Mask, usual: float) -> tuple[int, bool]:
    """The row at which the table starts, and whether it holds names."""
    fill, words = head.filled.sum(axis=1), head.words.sum(axis=1)
    corner = int(np.argmax(head.filled.any(axis=0)))
    unnamed_corner = ~head.filled[:, corner] & (words > 0)  # as above R's row names
    full = fill + unnamed_corner >= 0.75 * usual
    has_values = np.asarray(head.values.any(axis=1))
    wordy = full & ~has_values
    naming = wordy & (head.words[:, valued].sum(axis=1) >= max(valued.sum() / 2, valued.any()))

    if after_preamble := _after_preamble(head, rows, valued, naming):
        return after_preamble, True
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


def _after_preamble(head: Window, rows: Ints, valued: Mask, naming: Mask) -> int:
    """Lines such as "Run on, 31/12/2024" can be as full as the header that follows them."""
    dated = np.asarray(head.dates.sum(axis=0) > head.values.sum(axis=0) / 2)
    misfits = head.words | (head.values & (head.dates != dated))
    like_data = np.asarray(head.values[:, valued].any(axis=1) & ~misfits[:, valued].any(axis=1))
    keyed = np.array([bool(_KEY.match(texts[0])) for texts in head.texts])
    keyed |= head.dates[:, ~dated].any(axis=1)
    for at in range(1, min(_PREAMBLE, len(keyed) - 1)):
        if like_data[:at].sum() > 2 or (naming[: at - 1] & like_data[1:at]).any():
            break
        set_apart = valued.any() and rows[at] - rows[at - 1] > 1 and like_data[at + 1 :].any()
        outdone = naming[:at].any() and head.words[at].sum() < head.words[:at].sum(axis=1).max()
        if naming[at] and not outdone and (set_apart or keyed[:at].all()):
            return at
    return 0


def _names_by_values(head: Window, row: int, valued: Mask) -> bool:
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


def is_subheading(head: Window, row: int, valued: Mask) -> bool:
    """Units, questions or a rule under the names, unlike anything further down."""
    texts, words = head.texts[row], valued & head.words[row]
    filled = head.filled[row] & (texts != head.texts[row - 1])  # a name may span both rows
    recurs = (head.texts[row + 1 :] == texts)[:, filled].any()
    if recurs or head.values[row].any():
        return False
    if all(re.fullmatch("[-=:_]*", text) for text in texts):
        return True
    bracketed = words.any() and all(text.startswith(("(", "[")) for text in texts[words])
    unlabelled = words.any() and not valued.all() and not filled[~valued].any()
    return bool(bracketed or unlabelled or len(set(texts[words])) >= max(2, valued.sum() / 2))


def find_footnotes(tail: Window, rows: Ints, valued: Mask, usual: float) -> int:
    """Where the notes below the table start. A thin row of data is not taken for one."""
    fill = np.asarray(tail.filled.sum(axis=1))
    leading = tail.filled.argmax(axis=1)
    lead = tail.texts[np.arange(len(rows)), leading]
    marked = np.array([bool(_NOTE.match(text)) for text in lead])
    marked &= tail.words[np.arange(len(rows)), leading]
    marked &= marked.sum() <= max(len(rows) / 2, 1)  # or else it is how the rows are named
    misplaced = np.asarray(tail.words[:, valued].any(axis=1))
    apart = np.diff(rows, prepend=rows[0]) > 1
    thin = fill < 0.75 * usual
    no_values = ~tail.values[:, valued].any(axis=1)
    possible = (thin & (no_values | (marked & (fill <= 2)))) | (
        (fill <= 2) & misplaced & (marked | apart)
    )
    possible |= apart & (((fill <= 2) & marked) | (no_values & misplaced))
    start = len(rows)
    while start > 1 and possible[start - 1]:
        start -= 1
    gap = start + int(np.argmax(np.append(apart[start:], True)))
    if apart[:start].sum() >= start / 2:  # every row is set apart
        gap = len(rows)
    for at in range(start, gap):
        longest = max(len(text.split()) for text in tail.texts[:start, leading[at]])
        sentence = len(lead[at].split()) > max(longest + 1, 2)
        if marked[at] or sentence or (misplaced[at] and (gap - start > 1 or " " in lead[at])):
            return start
    return gap

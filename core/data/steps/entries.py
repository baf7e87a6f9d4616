"""Typed and pasted text, and how it becomes the cells of a column."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Ints
from core.cache import RecentCache
from core.data.cells import cell_texts
from core.data.dataset import Column, Kind
from core.errors import UserError
from core.report.formatting import quoted

KIND_WORDS = {
    Kind.NUMERIC: "numbers",
    Kind.CATEGORICAL: "categories",
    Kind.DATE: "dates",
    Kind.TEXT: "text",
}
_SPELLING = {Kind.NUMERIC: "1250.5", Kind.DATE: "2024-01-31"}
_OUR_SPELLING = re.compile(r"[-+]?\d*\.?\d+(e[-+]?\d+)?|\d{4}-\d\d-\d\d[ T\d:.]*")
_CODE = re.compile(r"0\d+|\d{16,}")  # as a number, it would lose digits
_PUNCTUATED = re.compile(r"\d[,./-]\d")
_read = RecentCache[Column](100_000)  # each new entry would otherwise read all the others again


class Batch(NamedTuple):
    rows: Ints  # -1 where the record was not found
    texts: tuple[str, ...]


def empty_column(name: str, row_count: int) -> Column:
    """Text with no levels has no kind yet: it takes that of whatever is typed into it."""
    return Column.of_codes(name, np.full(row_count, -1), (), Kind.TEXT)


def blank(column: Column) -> np.generic:
    """What a missing cell of this column holds."""
    if column.has_levels:
        return np.int32(-1)
    return np.datetime64("NaT", "us") if column.kind is Kind.DATE else np.float64(np.nan)


def as_kind(column: Column, kind: Kind) -> Column:
    from core.data.reading.convert import converted  # the readers propose steps in their turn

    return converted(column, kind)


def entered(texts: tuple[str, ...], kind: Kind) -> Column:
    """Read as a file's cells would be. What cannot be read is missing, and kept as stray."""
    if (known := _read.get((texts, kind))) is not None:
        return known
    column = as_kind(Column.of_labels("", [text.strip() or None for text in texts]), kind)
    return _read.put((texts, kind), column, 20 + len(texts))


def stand_alone(texts: Iterable[str]) -> bool:
    """Whether these show no decimal mark or date order that could sway other entries."""
    return all(not _PUNCTUATED.search(text) or _OUR_SPELLING.fullmatch(text) for text in texts)


def corrected(column: Column, batches: Sequence[Batch], source_rows: int) -> tuple[Column, str]:
    """The column with the entries in it, and a remark on any that could not be read."""
    rows = np.concatenate([batch.rows for batch in batches])
    found = rows >= 0
    places: list[int] = rows[found].tolist()
    untyped = column.kind is Kind.TEXT and not len(column.levels)
    new = _of_evident_kind(batches) if untyped else _read_all(batches, column.kind)
    if untyped:
        column = replace(column, kind=new.kind, values=np.full(len(column.values), blank(new)))
    if column.has_levels:
        result = _with_labels(column, places, replace(new, values=new.values[found]))
    else:
        result = replace(column, values=column.values.copy())
        result.values[places] = new.values[found]
    overwritten = set(places)
    unread = {int(rows[at]): text for at, text in new.stray.items() if found[at]}
    stray = {row: text for row, text in column.stray.items() if row not in overwritten}
    result = replace(result, stray=stray | unread)
    if not untyped:
        read_rows = rows[found & (rows < source_rows)]
        result = replace(result, originals=_originals(column, result, read_rows))
    if not unread:
        return result, ""
    return result, (
        f"“{column.name}” holds {KIND_WORDS[column.kind]} like {_SPELLING[column.kind]}, "
        f"so this counts as missing: {quoted(dict.fromkeys(unread.values()))}."
    )


def _read_all(batches: Sequence[Batch], kind: Kind) -> Column:
    if kind not in _SPELLING:
        return entered(tuple(text for batch in batches for text in batch.texts), kind)
    parts = [entered(batch.texts, kind) for batch in batches]
    stray, start = {}, 0
    for part in parts:
        stray.update({start + at: text for at, text in part.stray.items()})
        start += len(part.values)
    return Column("", kind, np.concatenate([part.values for part in parts]), stray=stray)


def _of_evident_kind(batches: Sequence[Batch]) -> Column:
    """A slip among numbers or dates, up to one entry in five, does not make them categories."""
    coded = any(_CODE.fullmatch(text.strip()) for batch in batches for text in batch.texts)
    for kind in () if coded else _SPELLING:
        column = _read_all(batches, kind)
        if 4 * len(column.stray) <= len(column.values) - column.missing_count > 0:
            return column
    column = _read_all(batches, Kind.CATEGORICAL)
    return column if len(column.levels) else replace(column, kind=Kind.TEXT)


def _originals(before: Column, after: Column, rows: Ints) -> dict[int, str]:
    originals = dict(before.originals)
    cells = zip(rows.tolist(), cell_texts(before, rows), cell_texts(after, rows), strict=True)
    for row, old, new in cells:
        if (was := originals.pop(row, old)) != new:
            originals[row] = was
    return originals


def _with_labels(column: Column, rows: list[int], new: Column) -> Column:
    levels = column.levels.append(new.levels[~new.levels.isin(column.levels)])
    values = column.values.copy()
    values[rows] = new.recoded(levels.get_indexer(new.levels), levels).values
    result = replace(column, values=values, levels=levels)
    # A misspelt level goes with its last cell.
    kept = np.ones(len(levels) + 1, dtype=np.bool_)
    kept[column.values[rows]] = False
    kept[values] = True
    result = result.recoded(np.cumsum(kept[:-1]) - 1, levels[kept[:-1]])
    if column.kind is Kind.TEXT or column.ordered or len(levels) == len(column.levels):
        return result
    was_sorted = column.with_sorted_levels().levels.equals(column.levels)
    return result.with_sorted_levels() if was_sorted else result


def of_kind(column: Column, kind: Kind) -> Column:
    if column.kind is not kind:
        raise UserError(
            f"“{column.name}” holds {KIND_WORDS[column.kind]}, and this needs {KIND_WORDS[kind]}. "
            "Change its kind first."
        )
    return column

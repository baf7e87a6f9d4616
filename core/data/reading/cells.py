"""Cells as a file holds them, before anything is known about their meaning."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.arrays import Floats, Mask, Rows

if TYPE_CHECKING:
    from core.data.reading.bare import Spelling

Texts: TypeAlias = Any
"""An Arrow array of strings, whole or in chunks."""

Readings: TypeAlias = Mapping[str, NDArray[Any]]
"""The same words as numbers or dates, under each decimal mark or date order."""

# Arrow compiles a pattern at every call, and Unicode's own classes take it milliseconds.
LETTER = "[A-Za-zÀ-ӿ]"
SPACES = r"\p{Zs}{2,}|[^\P{Zs} ]"
PADDING = " \t\r\n\x00\x1a\xa0\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"


def texts_of(strings: Iterable[str | None]) -> Texts:
    return pa.array(list(strings), pa.string())


def pooled(size: int) -> memoryview:
    """Bytes from Arrow's pool, so that the numbers reuse the memory which the file has left."""
    return memoryview(pa.allocate_buffer(size)).cast("B")


def trimmed(texts: Texts) -> Texts:
    return pc.utf8_trim(texts, PADDING)


def mask_of(flags: Any) -> Mask:
    return np.array(flags.fill_null(False).to_numpy(zero_copy_only=False), dtype=np.bool_)


def matches(texts: Texts, pattern: str) -> Mask:
    """Which texts the pattern matches whole."""
    if not len(texts):
        return np.zeros(0, np.bool_)
    return mask_of(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def replaced(texts: Texts, pattern: str, replacement: str) -> Texts:
    """Looking is many times quicker than replacing, and mostly there is nothing to replace."""
    if len(texts) > 1000 and not pc.any(pc.match_substring_regex(texts, pattern)).as_py():
        return texts
    return pc.replace_substring_regex(texts, pattern, replacement)


def among(texts: Texts, wanted: Iterable[str]) -> Mask:
    return mask_of(pc.is_in(texts, texts_of(list(wanted))))


def readable(readings: Readings) -> Mask:
    """Which words at least one of the readings can read."""
    return np.asarray(~np.all([np.isnan(values) for values in readings.values()], axis=0))


def spelled(numbers: Floats) -> Texts:
    """The shortest spelling that reads back exactly: "4", not "4.0". NaN becomes null."""
    whole = (np.abs(numbers) < 2**63) & (numbers == np.trunc(numbers))
    integers = pa.array(np.where(whole, numbers, 0).astype(np.int64)).cast(pa.string())
    return pc.if_else(whole, integers, pa.array(numbers, from_pandas=True).cast(pa.string()))


class Early(NamedTuple):
    """Marks a text file's column whose numbers were cast as it was read."""

    position: int
    spelling: Spelling


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. A cell is text, or a number that the file stores as such, or blank."""

    texts: Texts
    numbers: Floats | None = None
    label: str = ""
    levels: tuple[str, ...] = ()  # the file's own categories, in its order
    ordered: bool = False
    early: Early | None = None

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, rows: Rows) -> Cells:
        texts = self.texts[rows] if isinstance(rows, slice) else self.texts.take(rows)
        numbers = None if self.numbers is None else self.numbers[rows]
        return replace(self, texts=texts, numbers=numbers)

    def as_texts(self) -> Texts:
        if self.numbers is None:
            return self.texts
        return pc.coalesce(self.texts, spelled(self.numbers))

    def holding(self, text: str) -> Mask:
        found = mask_of(pc.equal(self.texts, text))
        if self.early and (number := self.early.spelling.read(texts_of([text]))) is not None:
            found |= self.numbers == number
        return found

    def filled(self) -> Mask:
        written = mask_of(pc.not_equal(pc.utf8_ltrim(self.texts, PADDING), ""))
        return written if self.numbers is None else written | ~np.isnan(self.numbers)


@dataclass(frozen=True, eq=False)
class Grid:
    """A whole sheet or file. Row i of the cells is row i + 1 as a spreadsheet would show it."""

    columns: list[Cells]
    names: tuple[str, ...] = ()  # where the format stores them, so that there is no header to find
    separator: str = ""
    decisions: tuple[str, ...] = ()
    short_header: bool = False  # the first line has one cell fewer than the others
    comment_rows: int = 0  # those at the top that cannot be the header
    uncalculated: bool = False  # it has formulas that were saved without their results
    even_width: bool = False  # further lines of the file could simply be split, into as many cells
    reread: Callable[[Sequence[int]], list[Texts]] | None = None  # columns that were cast early

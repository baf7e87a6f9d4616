"""Columns of bare numbers: a sample picks the spelling, and a strict cast proves it."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats
from core.data.reading.cells import Texts, texts_of
from core.data.reading.marks import missing_values, telling_marks
from core.data.reading.numbers import cast_numbers

SAMPLE = 200
_BARE = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True, eq=False)
class Spelling:
    decimal: str
    marks: Texts  # for missing
    proven: bool  # some cell makes sense with no other decimal mark
    whole: bool  # the sample had no decimal mark, so a cell with one would be in doubt

    def read(self, texts: Texts) -> Floats | None:
        """None unless every cell is spelt so."""
        if len(self.marks):
            texts = pc.if_else(pc.is_in(texts, self.marks), None, texts)
        if self.whole and not _are_plain_integers(texts):
            return None
        try:
            return cast_numbers(texts, self.decimal)
        except pa.ArrowInvalid:
            return None


def spelling_of(texts: Texts, trusted: str) -> Spelling | None:
    """`trusted` is a decimal mark that needs no proof."""
    sample = set(sample_of(texts))
    written = set(filter(_BARE.fullmatch, sample))
    marks = texts_of(list(sample - written))
    if not written or not (missing_values(marks) & ~telling_marks(marks)).all():
        return None
    decimal = "," if "," in "".join(written) else "."
    marked = [text for text in written if decimal in text]
    proven = not all(map(_GROUPED.fullmatch, marked))
    if marked and not proven and decimal != trusted:
        return None
    return Spelling(decimal, marks, proven, whole=not marked)


def trusted_mark(chosen: str | None, separator: str) -> str:
    """Commas can separate cells only where they are not needed inside numbers."""
    return chosen or ("." if separator == "," else "")


def sample_of(texts: Texts) -> list[str]:
    """From the start, the middle and the end, by slices, which need no copy of the rest."""
    size = SAMPLE // 4 if len(texts) > SAMPLE else SAMPLE
    starts = np.linspace(0, len(texts) - size, 4, dtype=int) if len(texts) > SAMPLE else [0]
    return [text for at in starts for text in texts[at : at + size].to_pylist() if text]


def _are_plain_integers(texts: Texts) -> bool:
    if texts.null_count == len(texts):
        return True
    length = pc.binary_length(texts)
    padded = pc.and_(pc.starts_with(texts, "0"), pc.greater(length, 1))
    digits = pc.ascii_is_decimal(pc.ascii_ltrim(texts, "-"))
    return bool(pc.max(length).as_py() <= 15 and pc.all(digits).as_py()) and not (
        pc.any(padded).as_py()
    )

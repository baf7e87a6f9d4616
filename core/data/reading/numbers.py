"""Numbers as people spell them. Arrow's cast does the rounding, which is correct."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats
from core.data.reading.cells import SPACES, Texts, matches, pooled, replaced

CURRENCY = (
    r"(?:[A-Z]{0,2}\p{Sc}|EUR|USD|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL"
    r"|MXN|ZAR|kr\.?|zł|Kč|Ft|Fr\.|Rs\.?)"
)
CODE = r"0\d+|[-+]?\d{16,}"
_BARE = r"-?(?:[\d.,]*\d)?"
_WIDE = "！-～"
_TIDYING = (
    (r"[−–—‒‐‑]", "-"),
    (SPACES, " "),
    (r"^'", ""),
    (rf"^{CURRENCY} ?", ""),
    (rf"^([-+(]) ?{CURRENCY} ?", r"\1"),
    (rf" ?(?:{CURRENCY}|%)$", ""),
    (rf" ?(?:{CURRENCY}|%)\)$", ")"),
    (r"^\( ?(.*?) ?\)$", r"-\1"),  # accountants' negatives
    (r"^(.*[.,]\d+)-$", r"-\1"),
    (r"[.,]--?$", ""),  # a round price: 12,-
    (r"^([-+]) ", r"\1"),
    (r"∞", "inf"),
)


def number_readings(words: Texts) -> dict[str, Floats]:
    """The words as numbers under each decimal mark, with NaN for those that then are none."""
    if not matches(words, _BARE).all():
        if matches(words, f".*[{_WIDE}].*").any():  # and only these: NFKC would make 5² into 52
            wide = matches(words, f"[{_WIDE} -~]+")
            words = pc.if_else(wide, pc.utf8_normalize(words, "NFKC"), words)
        for pattern, replacement in _TIDYING:
            words, before = replaced(words, pattern, replacement), words
            if words is not before and matches(words, _BARE).all():
                break
    return {".": _read(words, ".", ","), ",": _read(words, ",", ".")}


def _read(words: Texts, decimal: str, thousands: str) -> Floats:
    gaps = f"{thousands} '’"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{gaps}]\d{{3}})+"
    if thousands == ",":
        whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs and crores
    digits = rf"(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    fits = matches(words, rf"[-+]?(?:{digits}|(?i:inf|infinity))")
    bare = words.filter(fits)
    for gap in gaps:
        bare = pc.replace_substring(bare, gap, "")
    numbers = np.full(len(words), np.nan)
    numbers[fits] = cast_numbers(bare, decimal)
    return numbers


def cast_numbers(texts: Texts, decimal: str) -> Floats:
    """Bare numbers only, and quickly. Raises ArrowInvalid at anything else."""
    numbers = np.frombuffer(pooled(8 * len(texts)))
    start = 0
    for chunk in texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]:
        if len(chunk):
            cast = (chunk if decimal == "." else _marks_swapped(chunk)).cast(pa.float64())
            numbers[start : start + len(chunk)] = cast.to_numpy(zero_copy_only=False)
            start += len(chunk)
    return numbers


def _marks_swapped(chunk: Texts) -> Texts:
    valid, offsets, data = chunk.buffers()
    letters = np.frombuffer(data, np.uint8)
    flip = ((letters | 2) == ord(".")).view(np.uint8)  # the two marks differ only in that bit
    buffers = [valid, offsets, pa.py_buffer(letters ^ (flip + flip))]
    return pa.Array.from_buffers(chunk.type, len(chunk), buffers, offset=chunk.offset)

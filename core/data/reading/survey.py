"""What one column's cells can mean, judged without a look at the other columns."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask
from core.data.dataset import Kind
from core.data.reading.bare import SAMPLE, sample_of, spelling_of
from core.data.reading.cells import (
    LETTER,
    Cells,
    Readings,
    Texts,
    among,
    matches,
    readable,
    texts_of,
    trimmed,
)
from core.data.reading.dates import date_readings
from core.data.reading.limits import MAX_CELL_BYTES, check_limit
from core.data.reading.marks import missing_values, telling_marks
from core.data.reading.numbers import CODE, CURRENCY, number_readings

_STRAY_SHARE = 0.25
_STRAY_CODE_SHARE = 0.02


@dataclass(frozen=True, eq=False)
class Survey:
    """Cell i holds `words[codes[i]]`, or else `numbers[i]`, where its code is -1."""

    kind: Kind | None  # None for categories or text, which their number decides
    words: Texts
    codes: Ints | None  # None when every cell was a bare number
    numbers: Floats | None = None
    readings: Readings = field(default_factory=dict)  # of the words, by decimal mark or date order
    best: tuple[str, ...] = ()  # the readings that fit most cells; none if they all agree
    mostly_numbers: bool = False
    units: tuple[str, ...] = ()  # if its numbers have several, and so cannot be compared


def survey(
    cells: Cells, kind: Kind | None = None, missing: tuple[str, ...] = (), decimal: str = ""
) -> Survey:
    """`decimal` is a mark that may be taken on trust wherever it fits the whole column."""
    if cells.levels and kind is Kind.NUMERIC and cells.numbers is not None:
        return Survey(kind, texts_of([]), None, cells.numbers)
    if kind in (Kind.CATEGORICAL, Kind.TEXT) or (cells.levels and kind is None):
        return Survey(kind or Kind.CATEGORICAL, *_encoded(cells.as_texts()))
    if kind is not Kind.DATE and (bare := _bare_numbers(cells, decimal)):
        return bare
    words, codes = _encoded(cells.texts)
    counts = np.bincount(codes + 1, minlength=len(words) + 1)[1:]
    counts[missing_values(words) | among(words, missing)] = 0
    stored = np.empty(0) if cells.numbers is None else cells.numbers[~np.isnan(cells.numbers)]
    found = Survey(kind, words, codes, cells.numbers)

    meant = (counts > 0) | telling_marks(words)
    digits = matches(words.filter(meant), r"(?s).*[\d０-９].*").any()
    worded = meant.any() and not digits and not len(stored)
    for candidate in [kind] if kind else [] if worded else [Kind.NUMERIC, Kind.DATE]:
        read = number_readings if candidate is Kind.NUMERIC else date_readings
        if (
            not kind
            and len(words) > SAMPLE
            and not readable(read(texts_of(sample_of(words)))).any()
        ):
            continue
        readings: Readings = read(words)
        best = _best(readings, counts)
        values = readings[best[0] if best else next(iter(readings))]
        if not kind and candidate is Kind.NUMERIC and _are_codes(words, values):
            found = replace(found, kind=Kind.TEXT)
            break
        unread = np.isnan(values) & (counts > 0)
        fitting = counts[~unread].sum() + (len(stored) if candidate is Kind.NUMERIC else 0)
        total = counts.sum() + len(stored)
        if kind or total - fitting <= total * _tolerance(words, unread, values, stored, total):
            if not kind and candidate is Kind.NUMERIC and len(units := _units(words, values)) > 1:
                found = replace(found, kind=Kind.TEXT, units=units)
                break
            return Survey(candidate, words, codes, cells.numbers, readings, best)
        if candidate is Kind.NUMERIC:
            found = replace(found, mostly_numbers=bool(fitting > total / 2))
    if len(stored):
        words, codes = _encoded(cells.as_texts())
    return replace(found, words=words, codes=codes, numbers=None)


def as_stored(cells: Cells, decimal: str) -> Cells:
    """Bare numbers as if the file stored them as such, so that 45306 can be read as a date."""
    bare = _bare_numbers(cells, decimal)
    return (
        replace(cells, texts=pa.nulls(len(cells), pa.string()), numbers=bare.numbers)
        if bare
        else cells
    )


def _encoded(texts: Texts) -> tuple[Texts, Ints]:
    """The distinct words without their padding, and which of them each cell holds."""
    raw = pc.dictionary_encode(texts)
    raw = raw.combine_chunks() if isinstance(raw, pa.ChunkedArray) else raw
    longest = pc.max(pc.binary_length(raw.dictionary)).as_py() or 0
    check_limit(longest, MAX_CELL_BYTES, "bytes in one cell")
    tidy = trimmed(raw.dictionary)
    if pc.any(
        pc.starts_with(tidy, '="')
    ).as_py():  # how exports keep a spreadsheet from dropping zeros
        tidy = pc.replace_substring_regex(tidy, '^="(.*)"$', r"\1")
    if not pc.all(pc.string_is_ascii(tidy), min_count=0).as_py():  # what looks the same is the same
        tidy = pc.replace_substring(pc.utf8_normalize(tidy, "NFC"), "\xa0", " ")
    codes = np.asarray(raw.indices.fill_null(-1))
    if tidy.equals(raw.dictionary):
        return tidy, codes
    merged = pc.dictionary_encode(tidy)
    return merged.dictionary, np.append(np.asarray(merged.indices), np.int32(-1))[codes]


def _bare_numbers(cells: Cells, trusted: str) -> Survey | None:
    texts, numbers = cells.texts, cells.numbers
    if cells.early:
        spelling = cells.early.spelling
    elif numbers is not None:
        only_stored = texts.null_count == len(texts)
        return Survey(Kind.NUMERIC, texts_of([]), None, numbers) if only_stored else None
    elif (found := spelling_of(texts, trusted)) and (numbers := found.read(texts)) is not None:
        spelling = found
    else:
        return None
    best = (spelling.decimal,) if spelling.proven else ()
    return Survey(Kind.NUMERIC, spelling.marks, None, numbers, best=best)


def _best(readings: Readings, counts: Ints) -> tuple[str, ...]:
    fits = {key: counts[~np.isnan(values)].sum() for key, values in readings.items()}
    # Nearly any 23/07/19 could be in 2023, so the year comes first only if little else fits.
    if "ymd" in fits and max(fits["dmy"], fits["mdy"]) >= (1 - _STRAY_SHARE) * fits["ymd"]:
        del fits["ymd"]
    best = [key for key in fits if fits[key] == max(fits.values())]
    first = readings[best[0]]
    if all(np.array_equal(first, values, equal_nan=True) for values in readings.values()):
        return ()
    return tuple(best)


def _units(words: Texts, values: Floats) -> tuple[str, ...]:
    words = words.filter(~np.isnan(values))
    bare = pc.unique(pc.utf8_trim(words, "0123456789.,+-−()' \u202f"))
    units = tuple(sorted(bare.filter(matches(bare, f"{CURRENCY}|%")).to_pylist()))
    shares = "%" in units and matches(words, r"-?0[.,]0*[1-9]\d*").any()
    return (*units, "fractions") if shares else units


def _are_codes(words: Texts, values: Floats) -> bool:
    numbers = words.filter(~np.isnan(values))
    return bool(matches(numbers, f"'?(?:{CODE})").any() and matches(numbers, r"['+-]?\d+").all())


def _tolerance(
    words: Texts, unread: Mask, values: NDArray[Any], stored: Floats, total: int
) -> float:
    """The share of cells that may be strays. "A17" among 16 and 18, or "3+" among 1 and 2, is
    more likely a name like its neighbours."""
    if values.dtype.kind == "M":
        versions = matches(words, r"\d\d?\.\d\.\d\d|\d\.\d\d?\.\d\d").any()  # 1.2.10
        return -1 if versions else _STRAY_SHARE
    if not unread.any():
        return 0
    numbers = np.concatenate([values[~np.isnan(values)], stored])
    strays = words.filter(unread)
    few = len(np.unique(numbers[:1000])) <= min(10, total / 2)
    named = matches(strays, r".*\d.*" if few else rf"{LETTER}+[-_]?\d\w*|\d+[A-Z]").any()
    return _STRAY_CODE_SHARE if named and (numbers == np.trunc(numbers)).all() else _STRAY_SHARE

"""From a surveyed column to a typed one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from core.arrays import Floats, Mask
from core.data.dataset import Column, Kind
from core.data.guarding import unguarded
from core.data.reading.cells import Cells, among, matches, spelled, texts_of
from core.data.reading.dates import SHORT_YEAR, Dates, dates_of_numbers
from core.data.reading.marks import missing_categories, missing_values, telling_marks
from core.data.reading.numbers import cast_numbers, number_readings
from core.data.reading.survey import Survey

_FEW_LEVELS = 12
_MOST_LEVELS = 10_000
_TELLING_COUNT = 30
_BIRTH = re.compile(
    r"birth|geb(?:urt|oor|ore)|naiss|nacim|nasc|(?<![a-z])(?:dob|born)(?![a-z])", re.I
)


def own_reading(found: Survey, separator: str = "") -> str | None:
    """The decimal mark or date order that the column's own habits point to, if any."""
    if len(found.best) < 2:
        return next(iter(found.best), None)
    words = found.words
    if found.kind is Kind.DATE:
        return None if matches(words, r"(?:.* )?\d\d?[-/].*").any() else "dmy"  # 03.04.2024
    commas, points = matches(words, r".*\d,\d.*"), matches(words, r".*\d\.\d.*")
    if commas.any() and points.any():
        return None
    if (points.any() and separator == ",") or matches(words, r"[-(]?[$£¥₹].*").any():
        return "."
    # Decimals would now and then have one or two places; thousands leave small numbers bare.
    bare = matches(words, r"\D*[1-9]\d{0,2}\D*").any()
    if bare and (separator == "," or (commas | points).sum() >= _TELLING_COUNT):
        return "." if commas.any() else ","
    return None


def value_column(name: str, found: Survey, reading: str | None, missing: Sequence[str]) -> Column:
    """Numbers or dates. Cells that hold something else are missing, and keep their text."""
    make = Column.of_dates if found.kind is Kind.DATE else Column.of_numbers
    values, stray = found.numbers, {}
    if found.codes is not None:
        read = found.readings[reading or next(iter(found.readings))]
        if found.kind is Kind.NUMERIC and values is not None:
            read = _as_shares_if_stored_so(read, matches(found.words, ".*%"), values)
        if found.kind is Kind.DATE and _BIRTH.search(name):
            read = _in_the_past(read, matches(found.words, SHORT_YEAR))
        declared = among(found.words, missing)
        blank = np.full(1, np.nan).astype(read.dtype)
        unread = (
            np.isnan(read) & ~declared & (~missing_values(found.words) | telling_marks(found.words))
        )
        rows = np.flatnonzero(np.append(unread, False)[found.codes])
        stray = dict(
            zip(rows.tolist(), found.words.take(found.codes[rows]).to_pylist(), strict=True)
        )
        values = np.append(np.where(declared, blank, read), blank)[found.codes]
        if found.numbers is not None:
            stored = dates_of_numbers(found.numbers) if found.kind is Kind.DATE else found.numbers
            values = np.where(found.codes < 0, stored, values)
            lost = np.flatnonzero(np.isnan(values) & ~np.isnan(found.numbers))
            stray |= zip(lost.tolist(), spelled(found.numbers[lost]).to_pylist(), strict=True)
    assert values is not None
    if missing and found.kind is Kind.NUMERIC:
        codes = number_readings(texts_of(missing))
        as_numbers = np.where(np.isnan(codes["."]), codes[","], codes["."])
        values = np.where(np.isin(values, as_numbers), np.nan, values)
    return replace(make(name, values), stray=stray)


def _in_the_past(dates: Dates, short_year: Mask) -> Dates:
    """Nobody in a table was born in 2045."""
    future = short_year & (dates > np.datetime64("today"))
    dates = dates.copy()
    dates[future] = pd.DatetimeIndex(dates[future]) - pd.DateOffset(years=100)
    return dates


def _as_shares_if_stored_so(read: Floats, percent: Mask, stored: Floats) -> Floats:
    """A spreadsheet stores 12% as 0.12, so beside such cells the text "12%" must be 0.12 too."""
    sizes = np.abs(stored[~np.isnan(stored)])
    if percent.any() and len(sizes) and np.median(sizes) <= 1:
        return np.where(percent, read / 100, read)
    return read


def level_column(
    name: str, found: Survey, cells: Cells, missing: Iterable[str], kept: Iterable[str]
) -> Column:
    """Categories where words repeat, and otherwise text."""
    assert found.codes is not None
    words = found.words
    signs = ["-", "−", "--"] if among(words, ["+"]).any() else []
    absent = missing_categories(words) & ~among(words, [*kept, *signs, *cells.levels])
    absent |= among(words, missing)
    codes = np.append(np.where(absent, -1, np.cumsum(~absent) - 1), -1)[found.codes]
    levels = pd.Index(words.filter(~absent).to_pandas(), dtype="str")
    repeats = len(levels) <= max(_FEW_LEVELS, min(np.count_nonzero(codes >= 0) / 2, _MOST_LEVELS))
    kind = found.kind or (Kind.CATEGORICAL if repeats else Kind.TEXT)
    column = Column(name, kind, codes.astype(np.int32), levels)
    if kind is Kind.TEXT:
        return column
    if not cells.levels:
        return _in_natural_order(column)
    order = np.argsort(pd.Index(cells.levels).get_indexer(column.levels), kind="stable")
    column = column.recoded(np.argsort(order), column.levels[order])
    return replace(column, ordered=cells.ordered)


def _in_natural_order(column: Column) -> Column:
    names = pa.array(column.levels)
    if not matches(names, r"-?\d+(?:\.\d+)?").all():
        return column.with_sorted_levels()
    order = np.argsort(cast_numbers(names, "."), kind="stable")
    return column.recoded(np.argsort(order), column.levels[order])


def without_guards(column: Column) -> Column:
    """As it was before a CSV file put an apostrophe before what looks like a formula."""
    if not column.levels.str.startswith("'").any():
        return column
    groups, levels = pd.factorize(column.levels.map(unguarded))
    column = column.recoded(groups, levels)
    return column if column.kind is Kind.TEXT else _in_natural_order(column)


def folded(levels: pd.Index[str]) -> pd.Index[str]:
    """Without what tells "Yes" from "yes" and "YES."."""
    return levels.str.normalize("NFKC").str.lower().str.removesuffix(".")


def case_merged(column: Column) -> Column:
    """Levels that differ only in case take their commonest spelling."""
    counts = column.level_counts()
    groups, _ = pd.factorize(folded(column.levels))
    commonest = pd.Series(counts).groupby(groups).idxmax().to_numpy()
    return column.recoded(groups, column.levels[commonest])

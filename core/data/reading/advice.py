"""What a careful reader would point out about a table, each with its remedy."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from core.data.dataset import Column, Kind
from core.data.reading.columns import folded
from core.data.reading.convert import doubtful_word
from core.data.reading.dates import dates_of_numbers
from core.data.reading.layout import Layout
from core.data.reading.survey import Survey
from core.data.source import DATE_ORDERS, DECIMAL_MARKS, ImportOptions
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import cut_short, listed, quoted

_EXAMPLES = 5
_DATE_NAME = re.compile(r"dat[eu]|fecha|day\b|\bdob\b", re.IGNORECASE)


def _some(items: Iterable[str], count: int, shown: int = _EXAMPLES) -> str:
    more = [f"{count - shown:,} more"] if count > shown else []
    return listed([*islice(items, shown), *more], most=shown + 1)


def _excerpt(text: str) -> str:
    return quoted([cut_short(text, 60)])


def layout_notices(layout: Layout, options: ImportOptions) -> Iterator[Notice]:
    if layout.overflow:
        yield Notice(
            "ragged_rows",
            f"Row {layout.overflow:,} of the file has more cells than the header has names. The "
            f"extra cells are in {quoted(layout.names[-1:])}. If a separator stands inside a value "
            "there, the cells after it are in the wrong columns.",
        )
    if layout.header_row == 0 and options.header_row is None:
        first = int(layout.rows[0]) + 1
        yield Notice(
            "no_header",
            f"Row {first} looks like data, so the columns were given numbers for names.",
            remedies=[Button(f"Use row {first} as the header", options.but(header_row=first))],
        )
    if len(layout.notes):
        texts = zip(layout.notes, layout.note_texts, strict=False)
        rows = (f"row {row + 1:,} {_excerpt(text)}" for row, text in texts)
        below = layout.notes[-1] >= (layout.header_row or layout.rows[0])
        keep = Button("Keep those below the header", options.but(keep_notes=True))
        message = f"Skipped as notes: {_some(rows, len(layout.notes), len(layout.note_texts))}."
        yield Notice("notes_skipped", message, "info", [keep] if below else [])


def formula_notices(columns: Sequence[Column]) -> Iterator[Notice]:
    numeric = (column for column in columns if column.kind is Kind.NUMERIC)
    if names := [column.name for column in numeric if not np.nan_to_num(column.values).any()]:
        yield Notice(
            "uncalculated_formulas",
            "The workbook's formulas were saved without their results, and there are only blanks "
            f"or zeros in {quoted(names)}. Open it in a spreadsheet program and save it again.",
        )


def ambiguity_notice(names: Sequence[str], found: Survey, options: ImportOptions) -> Notice:
    word, meanings = doubtful_word(found)
    dates = found.kind is Kind.DATE
    option, habits = ("date_order", DATE_ORDERS) if dates else ("decimal", DECIMAL_MARKS)
    return Notice(
        "ambiguous_dates" if dates else "ambiguous_numbers",
        f"{quoted(names)} can be read in two ways: {word} is {' or '.join(meanings)}. "
        "It stays text until you choose.",
        remedies=[
            Button(f"{meaning} ({habits[key]})", options.but(**{option: key}))
            for key, meaning in zip(found.best, meanings, strict=True)
        ],
    )


def word_notice(word: str, names: Sequence[str], missing: bool, options: ImportOptions) -> Notice:
    for name in names:
        own = options.column(name)
        change = {"kept": (*own.kept, word)} if missing else {"missing": (*own.missing, word)}
        options = options.with_column(name, **change)
    if missing:
        message = f"{word} in {quoted(names)} counts as missing, as it does elsewhere in the file."
        return Notice("read_as_missing", message, "info", [Button("Keep as a category", options)])
    message = f"{word} in {quoted(names)} is kept as a category."
    return Notice("kept_as_category", message, "info", [Button("Count as missing", options)])


def column_notices(column: Column, found: Survey, options: ImportOptions) -> Iterator[Notice]:
    name, own = quoted([column.name]), options.column(column.name)

    def remedy(label: str, **changes: object) -> list[Button]:
        return [Button(label, options.with_column(column.name, **changes))]

    if count := len(column.stray):
        what = "date" if column.kind is Kind.DATE else "number"
        fault = f"1 cell that is not a {what} and counts"
        if count > 1:
            fault = f"{count:,} cells that are not {what}s and count"
        message = f"{name} has {fault} as missing: {_strays(column)}."
        yield Notice(
            "stray_cells", message, remedies=remedy("Read as categories", kind="categorical")
        )
    if found.units:
        message = f"{name} mixes {' and '.join(found.units)}. It stays text until you choose."
        as_they_stand = remedy("Read the numbers as they stand", kind="numeric")
        yield Notice("mixed_units", message, remedies=as_they_stand)
    if found.mostly_numbers and column.has_levels and not own.kind:
        message = f"{name} mixes numbers with other text, so it is not read as numbers."
        yield Notice("mixed_column", message, "info", remedy("Read as numbers", kind="numeric"))
    if column.kind is Kind.NUMERIC and not own.kind and _may_be_dates(column):
        message = f"{name} holds numbers that may stand for dates."
        yield Notice("date_numbers", message, "info", remedy("Read as dates", kind="date"))
    if column.kind is Kind.CATEGORICAL:
        twins = column.levels[folded(column.levels).duplicated(keep=False)]
        if len(twins):
            how = "letter case" if twins.str.lower().has_duplicates else "a detail"
            message = f"{name} has levels that differ only in {how}: {quoted(twins)}."
            yield Notice("case_variants", message, remedies=remedy("Merge them", merge_case=True))


def _strays(column: Column) -> str:
    """Each text once, however often it stands."""
    times = Counter(column.stray.values())
    first_rows = {text: row + 1 for row, text in reversed(list(column.stray.items()))}
    where = (
        f"{_excerpt(text)} in row {first_rows[text]:,}"
        if count == 1
        else f"{_excerpt(text)} ({count:,} times)"
        for text, count in times.items()
    )
    return _some(where, len(times))


def _may_be_dates(column: Column) -> bool:
    """20240131, or days from 2015 to 2031; from 1927 to 2050 if its name speaks of dates."""
    low, high = (10_000, 55_000) if _DATE_NAME.search(column.name) else (42_000, 48_000)
    first = column.values[:1000]
    first = first[~np.isnan(first)]
    written = (first > 19000000) & (first < 21000000) & ~np.isnat(dates_of_numbers(first))
    counted = (first > low) & (first < high)
    return len(first) >= 5 and bool(((written | counted) & (first == np.trunc(first))).all())

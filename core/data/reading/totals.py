"""Rows that sum up the others, and so are not observations."""

from collections.abc import Iterator
from itertools import compress

import numpy as np
import pyarrow as pa

from core.arrays import Floats, Ints, Mask
from core.cache import remembered
from core.data.cells import cell_texts
from core.data.dataset import Dataset, Kind
from core.data.reading.cells import matches, texts_of
from core.data.source import ImportOptions
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import row_list

_TOTAL = (
    r"(?i:(?:grand |sub-?|overall )?totals?|sum|summe|gesamt(?:summe|ergebnis)?|insgesamt"
    r"|zwischensumme|total général|totale|totaal|totalt|suma|somme|razem|итого|合计|合計):?"
)
_MEAN = r"(?i:mean|average|avg\.?|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde):?"
_SUMMARY = (
    rf"{_TOTAL}|{_MEAN}|(?i:median|min|max|m..imum|count|n|s[de]m?|st(?:d|\.? ?dev|andard ).*):?"
)
_LABELLING = 3  # the columns at the left in which a row's name is looked for
_CHECKED = 6  # the columns of numbers whose arithmetic is checked
_BEYOND_CHANCE = 5  # among fewer rows, one may be the largest or the sum by accident


@remembered
def totals_of(data: Dataset) -> Ints:
    """Rows that are named as summaries, and a last row that holds the sums of those above it."""
    found = _named(data)
    ending = [values for values in _numbers(data) if np.isfinite(values[-1]) and values[-1]]
    if ending and data.row_count > 3:
        unlabelled = data.columns[0].missing()[-1]
        sums = sum(_ends_in_sum(values) for values in ending[:_CHECKED])
        if sums >= max(1 if unlabelled else 2, len(ending[:_CHECKED]) / 2):
            found.add(data.row_count - 1)
    return np.array(sorted(found), dtype=np.intp)


def are_plain(data: Dataset, rows: Ints) -> bool:
    """Whether more than a name speaks for them: "Total" is also a kind of knee replacement."""
    others, named = data.row_count - len(rows), _named(data)
    if not named:
        return others >= _BEYOND_CHANCE or bool(data.columns[0].missing()[-1])
    labels = data.columns[:_LABELLING]
    if all(any(row in column.stray for column in labels) for row in named):
        return True  # words in a column of numbers or dates
    filled = [values for values in _numbers(data) if np.isfinite(values[rows]).any()][:_CHECKED]
    if not filled or others < 2:
        return False
    agreeing = np.sum([_add_up(values, rows) for values in filled], axis=0)
    given = np.sum([np.isfinite(values[rows]) for values in filled], axis=0)
    proven = 2 * agreeing >= np.maximum(given, 1)
    closing = np.isin(rows, list(_closing_summaries(data)))
    if others >= _BEYOND_CHANCE:  # a typed total goes out of date, but stays above the rest
        tops = [values[rows] > np.fmax.reduce(np.delete(values, rows)) for values in filled]
        proven |= closing & np.all(tops, axis=0)
    proven[closing] = proven[closing].any()  # a mean vouches for the SD below it
    return bool(proven.all())


def _numbers(data: Dataset) -> list[Floats]:
    return [column.values for column in data.columns if column.kind is Kind.NUMERIC]


def _named(data: Dataset) -> set[int]:
    found = set(_closing_summaries(data))
    for column in data.columns[:_LABELLING]:
        if column.has_levels:
            if len(called := np.flatnonzero(matches(pa.array(column.levels), _TOTAL))):
                found.update(np.flatnonzero(np.isin(column.values, called)).tolist())
        elif column.stray:
            found.update(compress(column.stray, matches(texts_of(column.stray.values()), _TOTAL)))
    return found


def _closing_summaries(data: Dataset) -> Iterator[int]:
    """Last rows called Mean, SD and so on. Elsewhere in a column these are ordinary levels."""
    rows = np.array(range(data.row_count)[:-9:-1], np.intp)
    filled = (column for column in data.columns[:_LABELLING] if any(cell_texts(column, rows[:1])))
    labels = next(filled, data.columns[0])
    texts = texts_of(cell_texts(labels, rows))
    count = int(np.argmin(np.append(matches(texts, _SUMMARY), False)))
    rows = rows[:count]
    if matches(texts[:count], f"{_MEAN}|{_TOTAL}").any() and (
        not labels.has_levels or np.isin(labels.values, labels.values[rows]).sum() == count
    ):
        yield from rows.tolist()


def _ends_in_sum(values: np.ndarray) -> bool:
    above = values[:-1]
    with np.errstate(all="ignore"):
        total = above.sum(where=~np.isnan(above))
        close = abs(total - values[-1]) <= 1e-4 * abs(values[-1])
    return bool(close and np.count_nonzero(above) > 2)


def _add_up(values: Floats, rows: Ints) -> Mask:
    """Which of the rows hold the sum or mean of all the others, or the sum since the last one."""
    counted = np.isfinite(values)
    counted[rows] = False
    with np.errstate(all="ignore"):
        running = np.cumsum(np.where(counted, values, 0))
        mean = running[-1] / counted.sum()
        rounded = (np.round(mean, decimals) for decimals in range(4))
        expected = [running[-1], np.diff(running[rows], prepend=0), mean, *rounded]
        return np.asarray(np.any([np.isclose(values[rows], x, 1e-3, 0) for x in expected], axis=0))


def kept_notice(rows: Ints, options: ImportOptions) -> Notice:
    verb = "looks like a total" if len(rows) == 1 else "look like totals"
    return Notice(
        "totals_row",
        f"{row_list(rows).capitalize()} {verb}, which would distort every analysis.",
        remedies=[Button("Leave out", options.but(drop_totals=True))],
    )


def left_out_notice(file_rows: Ints, options: ImportOptions) -> Notice:
    one = len(file_rows) == 1
    what = "is a total or average, so it was" if one else "are totals or averages, so they were"
    return Notice(
        "totals_left_out",
        f"{row_list(file_rows).capitalize()} of the file {what} left out.",
        "info",
        [Button("Keep it" if one else "Keep them", options.but(drop_totals=False))],
    )

"""Reading a column as another kind, by the rules that read files."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from core.cache import remembered
from core.data.dataset import Column, Kind
from core.data.reading.cells import Cells, Texts, spelled, texts_of
from core.data.reading.columns import own_reading, value_column
from core.data.reading.survey import Survey, survey
from core.days import coarsest_unit
from core.errors import UserError


def converted(column: Column, kind: Kind) -> Column:
    """Cells that cannot be read as the new kind become strays, and strays are read afresh."""
    if kind is column.kind:
        return column
    if kind in (Kind.CATEGORICAL, Kind.TEXT):
        changed = replace(_as_levels(column), kind=kind)
        if column.kind is Kind.TEXT:
            changed = changed.with_sorted_levels()
    elif column.kind is Kind.DATE:
        raise UserError(
            f"“{column.name}” holds dates, which are not numbers. "
            "Take their year, month or weekday instead."
        )
    elif column.kind is Kind.NUMERIC:
        strays = np.full(len(column.values), None)
        strays[list(column.stray)] = list(column.stray.values())
        changed = _as_values(column.name, Cells(texts_of(strays), column.values), kind)
    else:
        codes = pa.array(column.values, mask=column.missing())
        changed = _as_values(column.name, Cells(texts_of(column.level_names).take(codes)), kind)
    return replace(changed, label=column.label, originals=column.originals)


def as_categories(column: Column) -> Column:
    return column if column.kind is Kind.CATEGORICAL else _categorised(column)


@remembered
def _categorised(column: Column) -> Column:
    return converted(column, Kind.CATEGORICAL)


def doubtful_word(found: Survey) -> tuple[str, list[str]]:
    """A cell that the best readings disagree on, and what each of them makes of it."""
    first, second = (found.readings[key] for key in found.best)
    differing = (first != second) & ~(np.isnan(first) & np.isnan(second))
    at = int(np.argmax(differing.astype(int) + (differing & ~np.isnan(first) & ~np.isnan(second))))
    values = [reading[at] for reading in (first, second)]
    if found.kind is Kind.NUMERIC:
        meanings = [text or "missing" for text in spelled(np.array(values)).to_pylist()]
    else:
        days = [pd.Timestamp(value) for value in values]
        meanings = [
            f"{d.day} {d.month_name()} {d.year}" if pd.notna(d) else "missing" for d in days
        ]
    return found.words[at].as_py(), meanings


def _as_values(name: str, cells: Cells, kind: Kind) -> Column:
    found = survey(cells, kind, decimal=".")
    # The window itself writes decimal points, so a typed 1.234 is no riddle.
    reading = own_reading(found, separator=",")
    if found.best and not reading:  # cells in doubt become strays rather than guesses
        first, second = (found.readings[key] for key in found.best)
        agreed = first.copy()
        agreed[first != second] = None
        found = replace(found, readings={"": agreed})
    return value_column(name, found, reading, ())


def _as_levels(column: Column) -> Column:
    if column.has_levels:
        return column
    codes, distinct = pd.factorize(column.values, sort=True)
    names = spelled(distinct) if column.kind is Kind.NUMERIC else _iso(distinct)
    strays = sorted(set(column.stray.values()), key=str.lower)
    positions = {text: len(names) + offset for offset, text in enumerate(strays)}
    codes[list(column.stray)] = [positions[text] for text in column.stray.values()]
    levels = pa.concat_arrays([names, texts_of(strays)]).to_pandas()
    return Column.of_codes(column.name, codes, levels)


def _iso(dates: np.ndarray) -> Texts:
    return pa.array(dates.astype(f"datetime64[{coarsest_unit(dates)}]")).cast(pa.string())

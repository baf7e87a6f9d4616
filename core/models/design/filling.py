"""Missing predictors: what the training rows say to put in their place, and putting it there."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from msgspec import Struct, structs

from core.arrays import Mask
from core.data.dataset import Column, Dataset, Kind
from core.errors import UserError
from core.formula.evaluate import as_dates, as_numbers
from core.formula.syntax import Name, call
from core.models.design.sample import Sample
from core.models.spec import ModelSpec, Part
from core.names import ColumnName
from core.progress import checkpoint

_ANSWERS = ("no", "yes")
_INDICATOR = "Whether the value was filled in"  # the label by which such a column is known again


class Fill(Struct, frozen=True):
    column: ColumnName
    value: float | str  # a number, a date in days, or a level
    commonest: bool  # or else the median
    count: int  # of the training rows that it went into
    indicator: ColumnName | None = None  # it tells those rows; several fills may share one


def learn_fills(spec: ModelSpec, data: Dataset, sample: Sample) -> tuple[Fill, ...]:
    """For every predictor, since new rows may have gaps where the training rows had none."""
    if spec.missing == "drop":
        return ()
    fills, variables = [], {variable for part in spec.parts for variable in part.variables}
    for name in spec.fillable:
        checkpoint()
        commonest = data[name].has_levels or call("factor", Name(name)) in variables
        fills.append(_learn_fill(data[name], commonest, sample))
    return with_indicators(fills, data, sample) if spec.missing == "indicators" else tuple(fills)


def relearnt(fills: Iterable[Fill], data: Dataset, sample: Sample) -> list[Fill]:
    """With the values that these rows give, and the same indicators."""
    return [
        structs.replace(fill, value=_learn_fill(data[fill.column], fill.commonest, sample).value)
        for fill in fills
        if fill.count
    ]


def with_indicators(fills: Iterable[Fill], data: Dataset, sample: Sample) -> tuple[Fill, ...]:
    """Columns that are missing in the very same rows share one, as a second would be redundant."""
    names: dict[bytes, str] = {}

    def indicator(column: Column) -> str:
        name = f"{column.name} missing"
        while name in data:
            name += "?"
        return names.setdefault(np.packbits(column.missing()[sample.index]).tobytes(), name)

    return tuple(
        structs.replace(fill, indicator=indicator(data[fill.column])) if fill.count else fill
        for fill in fills
    )


def indicator_names(fills: Iterable[Fill]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(fill.indicator for fill in fills if fill.indicator))


def with_indicator_terms(part: Part, fills: Iterable[Fill]) -> Part:
    own = (fill for fill in fills if fill.column in part.predictors)
    added = ((Name(name),) for name in indicator_names(own))
    return structs.replace(part, terms=tuple(sorted((*part.terms, *added), key=len)))


def filled(fills: Iterable[Fill], data: Dataset) -> Dataset:
    """Columns without gaps are shared, not copied. Filling a second time changes nothing."""
    if not (fills := tuple(fills)):
        return data
    columns = {column.name: column for column in data.columns}
    for fill in (fill for fill in fills if data[fill.column].missing_count):
        columns[fill.column] = _filled_column(data[fill.column], fill.value)
    for name, gaps in _indicated(fills, data):
        if name not in data or data[name].label != _INDICATOR:
            columns[name] = replace(Column.of_codes(name, gaps, _ANSWERS), label=_INDICATOR)
    return replace(data, columns=tuple(columns.values()))


def _indicated(fills: tuple[Fill, ...], data: Dataset) -> Iterator[tuple[str, Mask]]:
    for name in indicator_names(fills):
        gaps = [data[fill.column].missing() for fill in fills if fill.indicator == name]
        yield name, np.logical_or.reduce(gaps)


def _learn_fill(column: Column, commonest: bool, sample: Sample) -> Fill:
    known = (column.values if column.has_levels else as_numbers(column))[sample.index]
    if column.missing_count:
        known = known[~column.missing()[sample.index]]
    if not len(known):
        raise UserError(
            f"“{column.name}” has no values in the rows in use. Take it out of the model."
        )
    value: float | str
    if column.has_levels:
        counts = np.bincount(known)
        tied = column.levels[np.flatnonzero(counts == counts.max())].tolist()
        value = min(tied, key=lambda level: (level.lower(), level))
    elif commonest:
        values, counts = np.unique_counts(known)
        value = float(values[counts == counts.max()].min())
    else:
        value = float(np.median(known))
    return Fill(column.name, value, commonest, len(sample) - len(known))


def _filled_column(column: Column, value: float | str) -> Column:
    if isinstance(value, str):
        if value not in column.level_names:
            column = column.recoded(np.arange(len(column.levels)), (*column.level_names, value))
        entry = np.array([column.level_names.index(value)], dtype=column.values.dtype)
    else:
        number = Column.of_numbers("", [value])
        entry = (as_dates(number) if column.kind is Kind.DATE else number).values
    return replace(column, values=np.where(column.missing(), entry, column.values), stray={})

"""The chosen columns as numbers, in the rows that are in use."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from core.arrays import Floats, Ints
from core.cache import RecentCache, remembered
from core.data.dataset import Column, Dataset, Kind, no_such_column
from core.data.values import taken
from core.errors import UserError
from core.formula.evaluate import as_numbers
from core.options.correlation import Correlation, Method
from core.report.controls import Button
from core.report.formatting import counted
from core.stats.correlation.matrix import Matrix
from core.stats.correlation.pearson import standardised
from core.stats.correlation.variables import Variables
from core.stats.sweep import in_parallel

MOST_COLUMNS = 500
MOST_GROUPS = 12
_MOST_CONTROL_COLUMNS = {"pearson": 200, "spearman": 200, "kendall": 20}


@dataclass(frozen=True)
class Moments:
    n: int
    mean: float = np.nan
    sd: float = np.nan

    @classmethod
    def of(cls, values: Floats) -> "Moments":
        known = values[np.isfinite(values)]
        if (n := len(known)) < 2:
            return cls(n)
        return cls(n, float(known.mean()), standardised(known)[1] * (n / (n - 1)) ** 0.5)


@dataclass(frozen=True, eq=False)
class Sample:
    """Outlives a click on a cell, so that choosing another pair recomputes no matrix."""

    columns: tuple[Column, ...]
    controls: tuple[Column, ...]
    levels: tuple[tuple[str, ...], ...]  # for each categorical column, what 0, 1, ... stand for
    rows: Ints
    variables: Variables
    _matrices: dict[Method, Matrix] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def matrix(self, method: Method) -> Matrix:
        if method not in self._matrices:
            self._matrices[method] = self.variables.correlations(method)
        return self._matrices[method]

    def is_quantity(self, position: int) -> bool:
        """Whether the column's mean and covariances mean anything."""
        return self.columns[position].kind is Kind.NUMERIC or len(self.levels[position]) == 2

    @cached_property
    def moments(self) -> list[Moments]:
        return list(in_parallel(Moments.of, self.variables.columns))


def correlated(analysis: Correlation) -> list[str]:
    return [name for name in dict.fromkeys(analysis.columns) if name not in analysis.controls]


def sample_of(analysis: Correlation, data: Dataset) -> Sample:
    names, controls = tuple(correlated(analysis)), tuple(dict.fromkeys(analysis.controls))
    if len(names) > MOST_COLUMNS:
        raise UserError(
            f"A correlation takes up to {MOST_COLUMNS} columns, and this one has {len(names):,}. "
            "Remove some."
        )
    for name in (*names, *controls):
        if name not in data:
            raise UserError(no_such_column(name, data.names), remedies=(_remove(analysis, name),))
    key, recent = (names, controls, analysis.complete_rows), _recent(data)
    sample = recent.get(key) or recent.put(key, _gathered(data, *key))
    _check_categories(analysis, sample)
    _check_controls(analysis, sample)
    return sample


def _coded(column: Column, rows: Ints) -> tuple[Ints, tuple[str, ...]]:
    """Codes from 0 for the levels that occur in these rows, and their names. -1 is missing."""
    codes, occurs = column.values[rows], column.level_counts(rows) > 0
    return np.append(np.cumsum(occurs) - 1, -1)[codes], tuple(column.levels[occurs].tolist())


@remembered
def _recent(data: Dataset) -> RecentCache[Sample]:
    return RecentCache(2)


def _gathered(
    data: Dataset, names: Sequence[str], control_names: Sequence[str], complete: bool
) -> Sample:
    columns = tuple(data[name] for name in names)
    controls = tuple(data[name] for name in control_names)
    used = data.in_use()
    for column in (*controls, *columns) if complete else controls:
        used &= ~column.missing()
    rows = np.flatnonzero(used)
    values, levels = zip(*(_as_numbers(column, rows) for column in columns), strict=True)
    numbers = [_as_numbers(column, rows)[0] for column in controls if not column.has_levels]
    factors = [_coded(column, rows)[0] for column in controls if column.has_levels]
    return Sample(columns, controls, levels, rows, Variables(values, numbers, factors))


def _as_numbers(column: Column, rows: Ints) -> tuple[Floats, tuple[str, ...]]:
    if column.has_levels:
        codes, levels = _coded(column, rows)
        return np.where(codes < 0, np.nan, codes), levels
    return as_numbers(column if len(rows) == len(column.values) else taken(column, rows)), ()


def _check_categories(analysis: Correlation, sample: Sample) -> None:
    for column, levels in zip(sample.columns, sample.levels, strict=True):
        name, remove = column.name, _remove(analysis, column.name)
        if len(levels) > 2 and not column.ordered:
            colour = Button("Colour by it", replace(_without(analysis, name), group=name))
            control = Button(
                "Control for it", replace(analysis, controls=(*analysis.controls, name))
            )
            raise UserError(
                f"“{name}” has {counted(len(levels), 'category', 'categories')} in no order, so "
                "it has no correlation. Remove it, or put its levels in order and use Spearman.",
                remedies=(remove, colour, control) if len(levels) <= MOST_GROUPS else (remove,),
            )
        if len(levels) > 2 and analysis.method == "pearson":
            raise UserError(
                f"“{name}” holds ordered categories, and Pearson’s r needs distances between "
                "values. Spearman and Kendall need only their order.",
                remedies=(Button("Use Spearman", replace(analysis, method="spearman")), remove),
                severity="info",
            )


def _check_controls(analysis: Correlation, sample: Sample) -> None:
    sizes = sorted(int(codes.max(initial=0)) for codes in sample.variables.factors)
    expanded = sizes if analysis.method == "kendall" else sizes[:-1]
    most = _MOST_CONTROL_COLUMNS[analysis.method]
    if (width := len(sample.variables.numbers) + sum(expanded)) > most:
        widest = max(sample.controls, key=lambda column: len(column.levels)).name
        raise UserError(
            f"The controls come to {width:,} columns, counting one for each category, and this "
            f"method takes up to {most}. Remove “{widest}” or others.",
            remedies=(_remove(analysis, widest),),
        )


def _remove(analysis: Correlation, name: str) -> Button:
    return Button(f"Remove {name}", _without(analysis, name))


def _without(analysis: Correlation, name: str) -> Correlation:
    return replace(
        analysis,
        columns=tuple(other for other in analysis.columns if other != name),
        controls=tuple(other for other in analysis.controls if other != name),
    )

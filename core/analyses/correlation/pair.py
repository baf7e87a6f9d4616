"""One pair of columns, in the setting of all the others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from core.analyses.correlation.sample import MOST_GROUPS, Sample, sample_of
from core.arrays import Floats, Ints
from core.cache import remembered
from core.data.cells import number_text
from core.data.dataset import Column, Dataset, Kind
from core.options.correlation import Correlation, Method
from core.report.figures import Groups
from core.stats.correlation.inference import Inference, inferred
from core.stats.correlation.matrix import Matrix, bounded
from core.stats.correlation.pearson import standardised


@dataclass(frozen=True)
class Estimate:
    n: int
    r: float
    low: float
    high: float
    p_value: float


@dataclass(frozen=True, eq=False)
class Pair:
    analysis: Correlation  # names this pair, so that an action made from it stays on the pair
    sample: Sample
    inference: Inference
    at: tuple[int, int]  # the positions of x and y among the columns
    group: Column | None = None

    @classmethod
    def chosen(cls, analysis: Correlation, data: Dataset) -> Pair:
        """The pair that the user clicked, or else the strongest."""
        sample = sample_of(analysis, data)
        matrix, names = sample.matrix(analysis.method), sample.names
        at = [names.index(name) for name in dict.fromkeys(analysis.pair) if name in names]
        if len(at) != 2:
            upper = np.triu_indices(len(names), 1)
            strongest = np.argmax(np.nan_to_num(np.abs(matrix.estimate[upper]), nan=-1))
            at = [int(side[strongest]) for side in upper]
        x, y = at
        group = data[analysis.group] if analysis.group in grouping_columns(data) else None
        inference = inferred(matrix, analysis.method, analysis.level)
        return cls(replace(analysis, pair=(names[x], names[y])), sample, inference, (x, y), group)

    def showing(self, x: int, y: int) -> Correlation:
        return replace(self.analysis, pair=tuple(self.sample.columns[i].name for i in (x, y)))

    def other(self, x: int, y: int) -> Pair:
        return Pair(self.showing(x, y), self.sample, self.inference, (x, y), self.group)

    @property
    def matrix(self) -> Matrix:
        return self.sample.matrix(self.analysis.method)

    @property
    def r(self) -> float:
        return float(self.matrix.estimate[self.at])

    @property
    def exists(self) -> bool:
        return not np.isnan(self.r)

    @property
    def by_ranks(self) -> bool:
        return self.analysis.method != "pearson"

    @property
    def controlled(self) -> bool:
        return bool(self.sample.controls)

    @property
    def tested(self) -> bool:
        """A partial tau is not zero where the columns are unrelated, so it cannot be tested."""
        return not (self.controlled and self.analysis.method == "kendall")

    @property
    def p_values(self) -> Floats:
        return self.inference.p_holm if self.analysis.holm else self.inference.p_value

    @cached_property
    def positions(self) -> Ints:
        """The pair's rows among the sample's."""
        return np.flatnonzero(self.sample.variables.shared(self.at))

    @cached_property
    def rows(self) -> Ints:
        return self.sample.rows[self.positions]

    @cached_property
    def values(self) -> Sequence[Floats]:
        """x and y, less the controls."""
        return self.sample.variables.adjusted(self.at, ranks=False)[0]

    @cached_property
    def ranks(self) -> Sequence[Floats]:
        """The ranks of x and y, less the controls."""
        return self.sample.variables.adjusted(self.at, ranks=True)[0]

    @cached_property
    def scores(self) -> tuple[Floats, Floats, float]:
        """What the checks look at: x and y, or their ranks, as z-scores, and their r."""
        (x, _), (y, _) = map(standardised, self.ranks if self.by_ranks else self.values)
        return x, y, float(bounded(np.dot(x, y) / len(x)))

    @cached_property
    def groups(self) -> Groups | None:
        return self.groups_in(self.rows) if self.exists else None

    def groups_in(self, rows: Ints) -> Groups | None:
        """A group keeps its colour whichever rows are drawn."""
        if self.group is None:
            return None
        if self.group.has_levels:
            return Groups(self.group.name, self.group.values[rows], self.group.level_names)
        values, distinct = self.group.values[rows], _few_values(self.group)
        codes = np.where(np.isnan(values), -1, np.searchsorted(distinct, values))
        return Groups(self.group.name, codes, [number_text(value) for value in distinct.tolist()])

    @cached_property
    def by_group(self) -> list[Estimate]:
        if self.groups is None:
            return []
        members = (self.groups.codes == code for code in range(len(self.groups.names)))
        return [self.among(np.flatnonzero(rows), self.analysis.method) for rows in members]

    def among(self, rows: Ints, method: Method, *factors: Ints) -> Estimate:
        """The correlation in some of the pair's own rows."""
        variables = self.sample.variables.part(self.at, self.positions[rows], *factors)
        matrix = variables.correlations(method)
        found = inferred(matrix, method, self.analysis.level)
        numbers = (matrix.estimate, found.low, found.high, found.p_value)
        return Estimate(len(rows), *(float(values[0, 1]) for values in numbers))


@remembered
def grouping_columns(data: Dataset) -> list[str]:
    """Those with few enough values to be told apart by colour."""
    return [column.name for column in data.columns if 2 <= _group_count(column) <= MOST_GROUPS]


def _group_count(column: Column) -> int:
    return len(_few_values(column) if column.kind is Kind.NUMERIC else column.levels)


@remembered
def _few_values(column: Column) -> Floats:
    """The distinct numbers, or none if there are many, which the first rows usually show."""
    for values in (column.values[:256], column.values):
        distinct: Floats = np.unique(values[~np.isnan(values)])
        if len(distinct) > MOST_GROUPS:
            return distinct[:0].copy()
    return distinct

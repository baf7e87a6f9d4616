"""A model's columns as the user knows them, whatever terms were made from them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, Rows
from core.cache import remembered
from core.data.dataset import Column, Kind
from core.data.reading.convert import as_categories, converted
from core.data.values import taken, typed_texts, value_names
from core.errors import UserError
from core.formula.evaluate import as_dates, as_numbers
from core.formula.syntax import Name, column_names
from core.models.design.blueprint import Factor, Variable, categories
from core.models.design.building import Design
from core.models.fit import Fit
from core.models.predicting.observed import positions
from core.models.predicting.parts import linear_parts

LOW_MIDDLE_HIGH = (0.1, 0.5, 0.9)
_CURVE_POINTS = 81
_DAYS_TO_IGNORE_TIMES = 30


@dataclass(frozen=True, eq=False)
class Levels:
    """The few values that a column takes."""

    values: Column  # one of each
    names: tuple[str, ...]
    counts: Ints
    reference: int = 0
    coded: Column | None = None  # the level of every row, unless they are just two numbers

    @property
    def closed(self) -> bool:
        """The model can take no other value."""
        return self.coded is not None


@dataclass(frozen=True, eq=False)
class Predictor:
    design: Design
    name: str
    variables: Sequence[Variable]  # those that read it, in all the model's parts

    @property
    def column(self) -> Column:
        return self.design.data[self.name]

    @cached_property
    def range(self) -> tuple[float, float]:
        numbers = self._numbers()
        return float(numbers.min()), float(numbers.max())

    @cached_property
    def levels(self) -> Levels | None:
        """None for a quantity with more than two values."""
        design, column = self.design, self.column
        uses = self.variables
        factors = [v for v in uses if isinstance(v, Factor) and len(column_names(v.expr)) == 1]
        if column.has_levels:
            return self._levels_of(column, factors)
        factors.sort(key=lambda factor: factor.learnt != Name(self.name))
        if factors and (len(uses) == 1 or factors[0].learnt == Name(self.name)):
            return self._levels_of(categories(factors[0].learnt, design.data), factors)
        numbers, (low, high) = self._numbers(), self.range
        if any(((part > low) & (part < high)).any() for part in (numbers[:1000], numbers)):
            return None
        values = self.at(sorted({low, high}))
        counts = np.bincount(numbers > low)
        return Levels(values, tuple(value_names(values)), counts)

    @cached_property
    def groups(self) -> Levels:
        """Every value that it takes, for a column that names the rows' groups."""
        return self._levels_of(as_categories(self.column), [])

    @cached_property
    def usual(self) -> Column:
        """A quantity's low, middle and high value."""
        return self.at(self._rounded_quantiles(LOW_MIDDLE_HIGH))

    @property
    def bulk(self) -> tuple[float, float]:
        """The low and the high value, or the whole range where nearly all rows have one value."""
        low, _, high = as_numbers(self.usual).tolist()
        return (low, high) if low < high else self.range

    @property
    def typical(self) -> Column:
        """The median, or the commonest level."""
        if self.levels:
            return taken(self.levels.values, np.array([self.levels.counts.argmax()]))
        return taken(self.usual, slice(1, 2))

    @property
    def grid(self) -> Column:
        """Where to draw it. A logarithm turns sharply near zero, and needs more points there."""
        if self.levels:
            return self.levels.values
        low, high = self.range
        points = np.linspace(low, high, _CURVE_POINTS)
        if 0 < low < high / 20:
            points = np.union1d(points, np.geomspace(low, high, _CURVE_POINTS // 2))
        return self.at(points)

    def places(self, rows: Rows) -> Floats:
        """The position of each row's level among `levels`, or NaN if it is none of them."""
        assert self.levels
        if (coded := self.levels.coded) is None:
            return (as_numbers(self.column)[rows] > self.range[0]).astype(np.float64)
        return positions(taken(coded, rows), self.levels.names)

    def ranges_by(self, other: Predictor, places: Sequence[int]) -> Floats:
        """Its lowest and highest value among the rows in use, for these levels of another."""
        numbers, levels = self._numbers(), other.places(self.design.sample.index)
        within = (numbers[levels == place] for place in places)
        return np.array([(each.min(), each.max()) for each in within])

    def at(self, numbers: Floats | Sequence[float]) -> Column:
        column = Column.of_numbers(self.name, numbers)
        return as_dates(column) if self.column.kind is Kind.DATE else column

    def read(self, text: str) -> Column:
        """One typed value."""
        if self.levels and self.levels.closed:
            if text not in (texts := typed_texts(self.levels.values)):
                raise UserError(f"The model never saw “{text}” in “{self.name}”.")
            return taken(self.levels.values, np.array([texts.index(text)]))
        value = converted(Column.of_labels(self.name, [text]), self.column.kind)
        if not np.isfinite(as_numbers(value)).all():
            kind = "date" if self.column.kind is Kind.DATE else "number"
            example = typed_texts(self.typical)[0]
            raise UserError(f"“{self.name}” needs a {kind} such as {example}, not “{text}”.")
        return value

    def _numbers(self) -> Floats:
        return as_numbers(taken(self.column, self.design.sample.index))

    def _rounded_quantiles(self, shares: Sequence[float]) -> Floats:
        """To the few digits that a person would choose, and never outside the data."""
        ordered = np.sort(self._numbers())
        exact = ordered[np.ceil(np.multiply(shares, len(ordered))).astype(np.intp) - 1]
        low, high = self.range
        spread = exact[-1] - exact[0] or high - low
        if self.column.kind is Kind.DATE:
            rounded = np.floor(exact) if spread > _DAYS_TO_IGNORE_TIMES else exact
        else:
            digits = 2 - math.floor(math.log10(spread))
            rounded = np.array([round(value, digits) for value in exact.tolist()])
        return np.where((rounded < low) | (rounded > high), exact, rounded)

    def _levels_of(self, coded: Column, factors: list[Factor]) -> Levels:
        sample = self.design.sample
        codes = coded.values[sample.index]
        counts = coded.level_counts(sample.index)
        present, examples = np.flatnonzero(counts), np.zeros(len(counts), dtype=np.intp)
        examples[codes] = sample.positions
        names = tuple(coded.levels[present].tolist())
        reference = next((names.index(f.levels[0]) for f in factors if f.levels[0] in names), 0)
        return Levels(
            taken(self.column, examples[present]), names, counts[present], reference, coded
        )


@remembered
def predictors(fit: Fit) -> dict[str, Predictor]:
    """For every column of the model, offsets and weights included."""
    uses = defaultdict(list)
    for variable in (v for part in linear_parts(fit) for v in part.design.blueprint.variables):
        for name in column_names(variable.expr):
            uses[name].append(variable)
    return {name: Predictor(fit.design, name, uses[name]) for name in fit.design.data.names}

"""Average marginal effects: each row's prediction is changed in one column, and the changes are
averaged. Rows keep their own offsets and count by their weights.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.data.dataset import Column, Dataset, Kind
from core.data.values import taken, value_names
from core.formula.evaluate import as_numbers
from core.formula.syntax import Call, column_names, walk
from core.models.design.blueprint import Factor, Quantity
from core.models.fit import Fit
from core.models.inference.delta import Derived
from core.models.predicting.margins import (
    averaged,
    crossed,
    repeated,
    row_shares,
    terms_matrix,
    terms_with,
)
from core.models.predicting.prediction import new_offset, offset_columns
from core.models.predicting.predictors import Predictor
from core.models.predicting.scales import Scale
from core.stats.matrix import Block
from core.stats.sweep import summed

_MOST_WORK = 130_000_000  # in predictions with one plain term changed: about a second
_SPLINE_WORK = 8
_LEAST_SAMPLED_ROWS = 200_000
_STEP = 1e-5
_YEAR = 365.25
_JUMPING = {
    *("==", "!=", "<", "<=", ">", ">=", "%in%", "%%", "ifelse"),
    *("floor", "ceiling", "round", "sign", "year", "month"),
}


@dataclass(frozen=True, eq=False)
class Change:
    """A slope, or else the steps from the first of some values to each of the others."""

    predictor: Predictor
    names: Sequence[str]  # one for each result
    values: Column | None = None
    unit: float = 1.0  # of a slope
    held: Column | None = None  # another column, at one value in every row

    @property
    def columns(self) -> list[str]:
        return [self.predictor.name, *([self.held.name] if self.held else [])]


def change_in(fit: Fit, predictor: Predictor) -> Change:
    """A slope where there is one in every row; else from the reference, or from low to high."""
    if levels := predictor.levels:
        order = np.argsort(np.arange(len(levels.names)) != levels.reference, kind="stable")
        values, names = taken(levels.values, order), [levels.names[place] for place in order]
    elif not _has_slope(fit, predictor):
        values = predictor.at(predictor.bulk)
        names = value_names(values)
    elif predictor.column.kind is not Kind.DATE:
        return Change(predictor, ["per unit"])
    elif np.ptp(predictor.range) > _YEAR:
        return Change(predictor, ["per year"], unit=_YEAR)
    else:
        return Change(predictor, ["per day"])
    return Change(predictor, [f"{name} against {names[0]}" for name in names[1:]], values)


def average_changes(
    fit: Fit, scale: Scale, changes: Sequence[Change], share: float = 1.0
) -> tuple[Derived, int]:
    """All their results in order, and the number of rows that they are averaged over.

    That is fewer than all only where they would take more than their `share` of the time allowed.
    """
    swept = [change for change in changes if change.values is None or not scale.straight]
    work = sum(_work(fit, change) for change in swept) or 1
    count = min(fit.n, max(int(share * _MOST_WORK / work), _LEAST_SAMPLED_ROWS))
    found = dict(zip(swept, _row_by_row(fit, scale, swept, count), strict=True))
    parts = [found.get(change) or _between_averages(fit, scale, change) for change in changes]
    return Derived.joined(parts), count


def _work(fit: Fit, change: Change) -> float:
    """Roughly, for one row."""
    positions = terms_with(fit, change.columns)
    products = [fit.design.matrix.terms[position] for position in positions]
    columns = sum(product.depth if product.is_sparse else product.width for product in products)
    variables = [v for position in positions for v in fit.design.blueprint.terms[position]]
    curves = sum(isinstance(v, Quantity) and v.basis is not None for v in variables)
    prediction = 0.5 + (columns + len(variables)) / 4 + _SPLINE_WORK * curves
    gradient = len(fit.design.matrix.dense_columns) / 30
    return (len(change.names) + 2) * prediction + len(change.names) * gradient


def _has_slope(fit: Fit, predictor: Predictor) -> bool:
    for variable in fit.design.blueprint.variables:
        if predictor.name in column_names(variable.expr):
            functions = {node.function for node in walk(variable.expr) if isinstance(node, Call)}
            if isinstance(variable, Factor) or functions & _JUMPING:
                return False
    ends = np.array(predictor.range)
    beyond = Column.of_numbers(predictor.name, ends + _steps(predictor, ends) * [-1, 1])
    return bool(np.isfinite(averaged(fit, beyond).values).all())  # not so for sqrt(x) at 0


def _steps(predictor: Predictor, x: Floats) -> Floats:
    """For central differences: small beside the range, and beside x where it may be logged."""
    low, high = predictor.range
    width = (high - low) / 10
    return _STEP * (np.minimum(x, width) if low > 0 else np.full_like(x, width))


def _between_averages(fit: Fit, scale: Scale, change: Change) -> Derived:
    assert change.values is not None
    settings = crossed(change.values, change.held) if change.held else [change.values]
    means = scale.of(averaged(fit, *settings))
    return means[1:] - means[:1]


def _row_by_row(fit: Fit, scale: Scale, changes: Sequence[Change], count: int) -> list[Derived]:
    if not changes:
        return []
    matrix, shares, offset = fit.design.matrix, row_shares(fit), fit.design.offset
    if count < fit.n:
        drawn = np.sort(np.random.default_rng(0).choice(fit.n, count, replace=False))
        matrix, shares = matrix.subset(drawn), shares[drawn] / shares[drawn].sum()
        offset = None if offset is None else offset[drawn]
    columns = [fit.design.data[name] for name in (*fit.spec.main.predictors, *offset_columns(fit))]

    def visit(block: Block) -> tuple[Floats, ...]:
        rows = block.span if isinstance(matrix.rows, range) else matrix.rows[block.span]
        data = Dataset(tuple(taken(column, rows) for column in columns))
        linear = block.times(fit.solution.coefficients)
        if offset is not None:
            linear += offset[block.span]
        here = _Rows(fit, scale, block, data, linear, shares[block.span])
        return tuple(np.array(list(here.sums(change))) for change in changes)

    return [Derived(sums[:, 0], sums[:, 1:]) for sums in summed(matrix.sweep(visit))]


class _Rows(NamedTuple):
    """One block of the rows in use."""

    fit: Fit
    scale: Scale
    block: Block
    data: Dataset
    linear: Floats
    shares: Floats

    def sums(self, change: Change) -> Iterator[Floats]:
        """For each result, these rows' part of its value, followed by that of its gradient."""
        fit, matrix, count = self.fit, self.block.matrix, self.data.row_count
        positions = terms_with(fit, change.columns)
        terms = [fit.design.blueprint.terms[position] for position in positions]
        own = np.concatenate([matrix.spans[position] for position in positions])
        moves_offset = not set(change.columns).isdisjoint(offset_columns(fit))

        def contribution(data: Dataset) -> tuple[Block, Floats]:
            block = terms_matrix(terms, data).block(slice(0, count))
            linear = block.times(fit.solution.coefficients[own])
            return block, linear + new_offset(fit, data) if moves_offset else linear

        rest = self.linear - contribution(self.data)[1]
        data = self.data.with_column(repeated(change.held, count)) if change.held else self.data
        settings, weights = self._settings(change)

        def predicted(setting: Column) -> tuple[Floats, Floats, Floats]:
            block, linear = contribution(data.with_column(setting))
            linear += rest
            values = self.scale.value(linear)
            slopes = self.scale.slope(linear, values) * weights
            return values, slopes, block.cross(slopes)

        first_values, first_slopes, first_own = predicted(settings[0])
        for values, slopes, own_gradient in map(predicted, settings[1:]):
            slopes -= first_slopes
            gradient = np.zeros(matrix.width) if self.scale.straight else self.block.cross(slopes)
            gradient[own] = own_gradient - first_own - matrix.origin[own] * slopes.sum()
            yield np.append(np.dot(weights, values - first_values), gradient)

    def _settings(self, change: Change) -> tuple[list[Column], Floats]:
        """The values that the predictor takes in turn, and what each row's difference weighs."""
        if values := change.values:
            each = (taken(values, slice(i, i + 1)) for i in range(len(values.values)))
            return [repeated(value, self.data.row_count) for value in each], self.shares
        name = change.predictor.name
        x = as_numbers(self.data[name])
        steps = _steps(change.predictor, x)
        below, above = x - steps, x + steps
        settings = [Column.of_numbers(name, below), Column.of_numbers(name, above)]
        return settings, self.shares * change.unit / (above - below)

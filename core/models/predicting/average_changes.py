"""Average marginal effects: each row's prediction is changed in one column, and the changes are
averaged. Rows keep their own offsets and count by their weights.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, Rows
from core.data.dataset import Column, Dataset
from core.data.values import taken
from core.formula.evaluate import as_numbers
from core.formula.syntax import Expr, column_names
from core.models.design.blueprint import Coded, Quantity
from core.models.fit import Fit
from core.models.inference.delta import Derived
from core.models.predicting.changes import Change, difference_steps
from core.models.predicting.margins import (
    averaged,
    crossed,
    repeated,
    shares_without,
    terms_matrix,
    terms_with,
)
from core.models.predicting.parts import linear_parts, offset, offset_terms
from core.models.predicting.scales import Scale
from core.stats.matrix import Block
from core.stats.sweep import summed, sweep

_MOST_WORK = 130_000_000  # in predictions with one plain term changed: about a second
_SPLINE_WORK = 8
_COMBINING_WORK = 2  # times as much, for each output of several linear predictors
_LEAST_SAMPLED_ROWS = 200_000
_SLOPES_AT_ONCE = 2**19


def average_changes(
    fit: Fit, scale: Scale, changes: Sequence[Change], share: float = 1.0
) -> tuple[Derived, int]:
    """All their results, each with every output of the scale, and the number of rows averaged over.

    That is fewer than all only where they would take more than their `share` of the time allowed.
    """
    swept = [change for change in changes if change.values is None or not scale.straight]
    parts = linear_parts(fit)
    breadth = scale.outputs * len(parts)
    work = sum(_work(part, change) for change in swept for part in parts) or 1
    work *= _COMBINING_WORK * scale.outputs if scale.combination else 1
    least = max(_LEAST_SAMPLED_ROWS // breadth, _LEAST_SAMPLED_ROWS // 10)
    count = min(fit.n, max(int(share * _MOST_WORK / work), least))
    found = dict(zip(swept, _row_by_row(fit, scale, swept, count), strict=True))
    results = [found.get(change) or _between_averages(fit, scale, change) for change in changes]
    return Derived.joined(results), count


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


def _between_averages(fit: Fit, scale: Scale, change: Change) -> Derived:
    assert change.values is not None
    settings = crossed(change.values, change.held) if change.held else [change.values]
    means = scale.of(averaged(fit, scale, *settings))
    return means[1:] - means[:1]


def _row_by_row(fit: Fit, scale: Scale, changes: Sequence[Change], count: int) -> list[Derived]:
    if not changes:
        return []
    parts, shares = (
        linear_parts(fit),
        shares_without(fit, fit.separation.rows if fit.separation else False),
    )
    drawn: Rows = slice(None)
    matrices = [part.design.matrix for part in parts]
    if count < fit.n:
        drawn = np.sort(np.random.default_rng(0).choice(fit.n, count, replace=False))
        matrices = [matrix.subset(drawn) for matrix in matrices]
        shares = shares[drawn] / shares[drawn].sum()
    offsets = [None if (x := part.design.offset) is None else x[drawn] for part in parts]
    owns = [[_Share.of(fit, place, x.columns) for place in range(len(parts))] for x in changes]
    reads = [_read_by(change, own) for change, own in zip(changes, owns, strict=True)]
    names = dict.fromkeys(name for each in reads for name in each)
    columns, positions = [fit.design.data[name] for name in names], matrices[0].rows

    def visit(span: slice) -> tuple[Floats, ...]:
        rows = span if isinstance(positions, range) else positions[span]
        data = Dataset(tuple(taken(column, rows) for column in columns))
        blocks = [matrix.block(span) for matrix in matrices]
        linear = np.empty((len(parts), data.row_count))
        for place, (part, block, own) in enumerate(zip(parts, blocks, offsets, strict=True)):
            linear[place] = block.times(part.solution.coefficients)
            if own is not None:
                linear[place] += own[span]
        tables = (Dataset(tuple(data[name] for name in read)) for read in reads)
        each = (_Rows(scale, table, linear, shares[span]) for table in tables)
        steps = chain.from_iterable(map(_Rows.steps, each, changes, owns))
        at_once, found = max(_SLOPES_AT_ONCE // (linear.size * scale.outputs), 1), []
        while batch := list(islice(steps, at_once)):
            found.append(_with_gradients(batch, blocks, scale))
        return (np.concatenate(found),)

    # Each change costs a block some setting up, so very many of them get longer blocks.
    width = sum(len(matrix.dense_columns) for matrix in matrices) + scale.outputs * len(parts)
    (sums,) = summed(sweep(count, width // (1 + min(len(changes) // 50, 7)), visit))
    ends = np.cumsum([len(change.names) * scale.outputs for change in changes])
    return [Derived(each[:, 0], each[:, 1:]) for each in np.split(sums, ends[:-1])]


def _read_by(change: Change, shares: Sequence[_Share]) -> list[str]:
    variables = (variable.expr for share in shares for term in share.terms for variable in term)
    offsets = (each for share in shares for each in share.offsets)
    return list(dict.fromkeys([*change.columns, *column_names(*variables, *offsets)]))


class _Share(NamedTuple):
    """What some columns put into one linear predictor, by its terms and by its offset."""

    part: Fit
    terms: list[Coded]
    columns: Ints
    offsets: tuple[Expr, ...]

    @classmethod
    def of(cls, fit: Fit, place: int, names: Sequence[str]) -> _Share:
        part = linear_parts(fit)[place]
        blueprint, positions = part.design.blueprint, terms_with(part, names)
        columns = [column for at in positions for column in part.design.matrix.spans[at]]
        offsets = offset_terms(fit.spec, blueprint, place)
        moved = tuple(x for x in offsets if not set(names).isdisjoint(column_names(x)))
        terms = [blueprint.terms[position] for position in positions]
        return cls(part, terms, np.array(columns, dtype=np.intp), moved)

    def at(self, data: Dataset) -> tuple[Block, Floats]:
        block = terms_matrix(self.terms, data).block(slice(0, data.row_count))
        linear = block.times(self.part.solution.coefficients[self.columns])
        return block, linear + offset(self.offsets, data) if self.offsets else linear


class _Step(NamedTuple):
    """One result of a change, in one block of rows. Each array has a line for each output."""

    values: Floats
    slopes: Floats  # in each part's linear predictor, for each row
    own: Sequence[_Share]
    gradients: Sequence[Floats]  # in each share's columns, measured from zero


def _with_gradients(steps: Sequence[_Step], blocks: Sequence[Block], scale: Scale) -> Floats:
    """For each step and output, its value and then its gradient, in one product for each part."""
    sums = [np.concatenate([step.values for step in steps])[:, None]]
    for i, block in enumerate(blocks):
        slopes = np.concatenate([step.slopes[:, i] for step in steps])
        gradients = np.zeros((len(slopes), block.matrix.width))
        if not scale.straight:
            gradients[:] = block.cross(slopes).T
        for step, lines in zip(steps, np.split(gradients, len(steps)), strict=True):
            columns = step.own[i].columns
            at_origin = np.outer(step.slopes[:, i].sum(axis=1), block.matrix.origin[columns])
            lines[:, columns] = step.gradients[i] - at_origin
        sums.append(gradients)
    return np.concatenate(sums, axis=1)


class _Rows(NamedTuple):
    """One block of the rows in use."""

    scale: Scale
    data: Dataset
    linear: Floats
    shares: Floats

    def steps(self, change: Change, own: Sequence[_Share]) -> Iterator[_Step]:
        rest = self.linear - [share.at(self.data)[1] for share in own]
        count = self.data.row_count
        data = self.data.with_column(repeated(change.held, count)) if change.held else self.data
        settings, weights = self._settings(change)

        def predicted(setting: Column) -> tuple[Floats, Floats, list[Floats]]:
            blocks, linear = zip(*(x.at(data.with_column(setting)) for x in own), strict=True)
            values, slopes = self.scale.with_slopes(rest + linear)
            slopes = slopes * weights
            return values, slopes, [block.cross(slopes[:, i]) for i, block in enumerate(blocks)]

        first_values, first_slopes, first_own = predicted(settings[0])
        for values, slopes, own_gradients in map(predicted, settings[1:]):
            gradients = [(a - b).T for a, b in zip(own_gradients, first_own, strict=True)]
            yield _Step(
                np.dot(values - first_values, weights), slopes - first_slopes, own, gradients
            )

    def _settings(self, change: Change) -> tuple[list[Column], Floats]:
        """The values that the predictor takes in turn, and what each row's difference weighs."""
        if values := change.values:
            each = (taken(values, slice(i, i + 1)) for i in range(len(values.values)))
            return [repeated(value, self.data.row_count) for value in each], self.shares
        name = change.predictor.name
        x = as_numbers(self.data[name])
        steps = difference_steps(change.predictor, x)
        below, above = x - steps, x + steps
        settings = [Column.of_numbers(name, below), Column.of_numbers(name, above)]
        return settings, self.shares * change.unit / (above - below)

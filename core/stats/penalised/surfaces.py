"""The slope and curvature of each training set's loss, in its own standardised columns."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, Rows
from core.stats.gram import Response, products_in_order
from core.stats.matrix import Block
from core.stats.penalised.quadratic import Cost, Gram, Root
from core.stats.penalised.scaling import Scaling
from core.stats.penalised.sets import Sets
from core.stats.sweep import in_parallel, summed

_MOST_HELD_CELLS = 50_000_000
_SAFE_SCALE = 1e15  # of a column, for single precision
_NEARLY = 0.85  # of the slope that brings a column in


class Reading(NamedTuple):
    """One row for each set."""

    gradients: Floats
    losses: Floats  # half the mean deviance in training


class Tall:
    """Reads the rows a block at a time, for all sets in one product."""

    def __init__(self, sets: Sets) -> None:
        self.sets = sets
        self._everything = np.arange(sets.problem.matrix.width)
        self.scaling = Scaling.of(*self._moments(), sets.problem.matrix.origin)

    def _moments(self) -> tuple[Floats, Floats]:
        def visit(block: Block) -> tuple[Floats, Floats]:
            shares = self.sets.row_shares(self.sets.training_shares, block.span)
            means = block.cross(shares).T
            np.square(block.buffer, out=block.buffer)
            if block.sparse is not None:
                block.sparse.data **= 2
            return means, block.cross(shares).T

        return summed(self.sets.problem.matrix.sweep(visit))

    def read(self, chosen: Ints, standardised: Floats, rough: bool = False) -> Reading:
        """A `rough` reading may multiply in single precision, at twice the speed."""
        scaling = self.scaling.at(chosen)
        gradients, losses = self._sums(chosen, scaling.coefficients(standardised), rough)
        return Reading(scaling.products(gradients), losses / 2)

    def _sums(self, chosen: Ints, coefficients: Floats, rough: bool) -> tuple[Floats, Floats]:
        def visit(block: Block) -> tuple[Floats, Floats]:
            precision = block.buffer.dtype
            eta = np.asarray(block.times(coefficients.T.astype(precision)), np.float64)
            slopes, losses = self._by_row(chosen, eta, block.span)
            return block.cross(np.asarray(slopes, precision)).T, losses

        if rough and self._rough_blocks:
            return summed(in_parallel(visit, self._rough_blocks))
        return summed(self.sets.problem.matrix.sweep(visit, width=8 * len(chosen)))

    @cached_property
    def _rough_blocks(self) -> list[Block]:
        matrix, factors = self.sets.problem.matrix, self.scaling.factors
        sizes = np.maximum(factors[factors > 0], 1 / factors[factors > 0])
        cells = matrix.row_count * len(matrix.dense_columns)
        if cells > _MOST_HELD_CELLS or sizes.max() > _SAFE_SCALE:
            return []

        def rounded(block: Block) -> Block:
            return replace(block, buffer=block.buffer.astype(np.float32))

        return list(matrix.sweep(rounded, width=8 * len(self.sets)))

    def _by_row(self, chosen: Ints, eta: Floats, span: slice) -> tuple[Floats, Floats]:
        problem, mean = self.sets.problem, self._mean(eta, span)
        shares = self.sets.row_shares(self.sets.training_shares[chosen], span)
        losses = np.vecdot(problem.distribution.unit_deviance(problem.y[span], mean), shares)
        mean -= problem.y[span]
        mean *= shares
        return mean, losses

    def test_errors(self, coefficients: Floats) -> Floats:
        """The mean deviance in each set's test rows, for each of several fits of all the sets."""
        errors = np.zeros(coefficients.shape[:2])
        for place, tests in enumerate(self.sets.tests):
            if len(rows := np.flatnonzero(tests[self.sets.parts])):
                errors[:, place] = self._tested(place, rows, coefficients[:, place])
        return errors

    def _tested(self, place: int, rows: Ints, coefficients: Floats) -> Floats:
        def visit(block: Block) -> tuple[Floats]:
            return (self._test_share(place, block.times(coefficients.T), rows[block.span]),)

        matrix = self.sets.problem.matrix.subset(rows)
        return summed(matrix.sweep(visit, width=4 * len(coefficients)))[0]

    def _test_share(self, place: int, eta: Floats, rows: Ints) -> Floats:
        sets, problem = self.sets, self.sets.problem
        deviances = problem.distribution.unit_deviance(problem.y[rows], self._mean(eta, rows))
        share: Floats = np.dot(deviances, sets.row_shares(sets.test_shares[place], rows))
        return share

    def _mean(self, eta: Floats, rows: Rows) -> Floats:
        problem = self.sets.problem
        return problem.link.mean(eta if problem.offset is None else eta + problem.offset[rows])

    def _weights(self, place: int, eta: Floats, span: slice) -> Floats:
        variances = self.sets.problem.distribution.variance(self._mean(eta, span))
        return variances * self.sets.row_shares(self.sets.training_shares[place], span)

    def candidates(self, standardised: Floats, gradient: Floats, cost: Cost, last: Ints) -> Ints:
        """The coefficients that the next step may move. Keeping the `last` saves new curvature."""
        return self._everything

    def curvature(self, place: int, standardised: Floats, columns: Ints) -> Gram | Root:
        scaling = self.scaling.at(place)
        coefficients = scaling.coefficients(standardised)

        def target(block: Block) -> Response:
            eta = block.times(coefficients)
            return Response(eta, self._weights(place, eta, block.span))

        return Gram(scaling.gram(products_in_order(self.sets.problem.matrix, target)[:-1, :-1]))


class Wide(Tall):
    """Holds the few rows whole, and works on the columns that are in the model or about to be."""

    def __init__(self, sets: Sets) -> None:
        self._rows = slice(0, len(sets.parts))
        self._columns = sets.problem.matrix.block(self._rows).expanded()
        super().__init__(sets)

    def _moments(self) -> tuple[Floats, Floats]:
        shares = self.sets.row_shares(self.sets.training_shares, self._rows)
        return np.dot(shares, self._columns.T), np.dot(shares, self._columns.T**2)

    def _sums(self, chosen: Ints, coefficients: Floats, rough: bool) -> tuple[Floats, Floats]:
        slopes, losses = self._by_row(chosen, self._times(coefficients), self._rows)
        return np.dot(slopes, self._columns.T), losses

    def _tested(self, place: int, rows: Ints, coefficients: Floats) -> Floats:
        return self._test_share(place, self._times(coefficients)[:, rows], rows)

    def _times(self, coefficients: Floats) -> Floats:
        used = coefficients.any(axis=0)
        columns = self._columns if used.all() else self._columns[used]
        eta: Floats = np.dot(coefficients[:, used], columns)
        return eta

    def candidates(self, standardised: Floats, gradient: Floats, cost: Cost, last: Ints) -> Ints:
        needed = (standardised != 0) | (abs(gradient) >= cost.l1)
        if np.count_nonzero(needed[last]) == np.count_nonzero(needed) and self.sets.is_linear:
            return last
        return np.flatnonzero(needed | (abs(gradient) >= _NEARLY * cost.l1))

    def curvature(self, place: int, standardised: Floats, columns: Ints) -> Gram | Root:
        means, factors = self.scaling.at(place)
        values = self._columns[columns]
        values -= means[columns, None]
        values *= factors[columns, None]
        values *= np.sqrt(self._weights(place, np.dot(standardised[columns], values), self._rows))
        few = len(columns) <= 2 * values.shape[1]
        return Gram(np.dot(values, values.T)) if few else Root(values)

"""The slope and curvature of each training set's loss, in its own standardised columns."""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.stats.gram import Response
from core.stats.matrix import Block
from core.stats.penalised.quadratic import Cost, Gram, Root
from core.stats.penalised.scaling import Scaling
from core.stats.penalised.sets import Sets, products_in_order
from core.stats.sweep import summed


class Reading(NamedTuple):
    """One row for each set."""

    gradients: Floats
    losses: Floats  # half the mean deviance in training
    test_errors: Floats  # the mean deviance in the test rows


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

    def read(self, chosen: Ints, standardised: Floats) -> Reading:
        scaling = self.scaling.at(chosen)
        gradients, losses, errors = self._sums(chosen, scaling.coefficients(standardised))
        return Reading(scaling.products(gradients), losses / 2, errors)

    def _sums(self, chosen: Ints, coefficients: Floats) -> tuple[Floats, Floats, Floats]:
        def visit(block: Block) -> tuple[Floats, Floats, Floats]:
            slopes, losses, errors = self._by_row(chosen, block.times(coefficients.T), block.span)
            return block.cross(slopes).T, losses, errors

        return summed(self.sets.problem.matrix.sweep(visit, width=8 * len(chosen)))

    def _by_row(self, chosen: Ints, eta: Floats, span: slice) -> tuple[Floats, Floats, Floats]:
        sets, problem = self.sets, self.sets.problem
        mean = problem.link.mean(self._offset(eta, span))
        deviances = problem.distribution.unit_deviance(problem.y[span], mean)
        members, shares = sets.members(span), sets.training_shares[chosen]
        totals = np.dot(deviances, members.T)
        mean -= problem.y[span]
        mean *= np.dot(shares, members, out=deviances)
        return mean, np.vecdot(totals, shares), np.vecdot(totals, sets.test_shares[chosen])

    def _offset(self, eta: Floats, span: slice) -> Floats:
        offset = self.sets.problem.offset
        return eta if offset is None else eta + offset[span]

    def _weights(self, place: int, eta: Floats, span: slice) -> Floats:
        problem = self.sets.problem
        variances = problem.distribution.variance(problem.link.mean(self._offset(eta, span)))
        return variances * self.sets.row_shares(self.sets.training_shares[place], span)

    def candidates(self, standardised: Floats, gradient: Floats, cost: Cost) -> Ints:
        """The coefficients that the next step may move."""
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

    def _sums(self, chosen: Ints, coefficients: Floats) -> tuple[Floats, Floats, Floats]:
        used = coefficients.any(axis=0)
        eta = np.dot(coefficients[:, used], self._columns if used.all() else self._columns[used])
        slopes, losses, errors = self._by_row(chosen, eta, self._rows)
        return np.dot(slopes, self._columns.T), losses, errors

    def candidates(self, standardised: Floats, gradient: Floats, cost: Cost) -> Ints:
        return np.flatnonzero((standardised != 0) | (abs(gradient) >= cost.l1))

    def curvature(self, place: int, standardised: Floats, columns: Ints) -> Gram | Root:
        means, factors = self.scaling.at(place)
        values = self._columns[columns]
        values -= means[columns, None]
        values *= factors[columns, None]
        values *= np.sqrt(self._weights(place, np.dot(standardised[columns], values), self._rows))
        few = len(columns) <= 2 * values.shape[1]
        return Gram(np.dot(values, values.T)) if few else Root(values)

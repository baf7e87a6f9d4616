"""Penalised least squares from each part's sums of products, after one pass over the rows."""

import numpy as np

from core.arrays import Floats
from core.stats.gram import products_in_order
from core.stats.least_squares import fixed_target
from core.stats.matrix import Block
from core.stats.penalised.quadratic import Cost, Gram, minimise
from core.stats.penalised.scaling import Scaling
from core.stats.penalised.sets import Sets

_NARROW = 250


class FromSums:
    def __init__(self, sets: Sets) -> None:
        sums = _sums_of_parts(sets)
        trained = np.tensordot(sets.training_shares, sums, 1)
        squares = trained.diagonal(axis1=1, axis2=2)
        self.scaling = Scaling.of(trained[:, 0, :-1], squares[:, :-1], sets.problem.matrix.origin)
        self.gradients = -self.scaling.products(trained[:, -1, :-1])
        self.standardised = np.zeros_like(self.gradients)
        self._grams = [
            Gram(self.scaling.at(place).gram(each[:-1, :-1])) for place, each in enumerate(trained)
        ]
        self._tested = np.tensordot(sets.test_shares, sums, 1)

    def solve(self, cost: Cost, tolerance: float) -> Floats:
        for place, gram in enumerate(self._grams):
            self.standardised[place], self.gradients[place] = minimise(
                gram, self.standardised[place], self.gradients[place], cost, tolerance * 1e-3
            )
        return self.standardised.copy()

    follow = solve

    def test_errors(self, coefficients: Floats) -> Floats:
        weights = np.insert(coefficients.swapaxes(0, 1), coefficients.shape[-1], -1.0, axis=-1)
        errors: Floats = np.vecdot(weights @ self._tested, weights).T
        return np.maximum(errors, 0.0)


def _sums_of_parts(sets: Sets) -> Floats:
    problem, count = sets.problem, sets.trains.shape[1]
    matrix, y, weights = problem.matrix, problem.y, problem.weights
    if matrix.width > _NARROW or len(matrix.sparse_columns):
        sums = np.empty((count, matrix.width + 1, matrix.width + 1))
        for part in range(count):
            rows = np.flatnonzero(sets.parts == part)
            target = fixed_target(y[rows], None if weights is None else weights[rows])
            sums[part] = products_in_order(matrix.subset(rows), target)
        return sums

    def visit(block: Block) -> Floats:
        """Sorting within a block is quicker than gathering a part's rows from the table."""
        block.buffer[-1] = y[block.span]
        if weights is not None:
            block.scale(np.sqrt(weights[block.span]))
        parts = sets.parts[block.span]
        pieces = (block.buffer.take((parts == part).nonzero()[0], 1) for part in range(count))
        return np.array([np.dot(piece, piece.T) for piece in pieces])

    return sum(matrix.sweep(visit), np.zeros((count, matrix.width + 1, matrix.width + 1)))

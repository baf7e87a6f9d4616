"""Covariances that rest on the rows' scores and not on the model's variance.

Each returns L with LL' the covariance, before any small-sample factor.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.stats.gram import Response, cross_products, solving_order
from core.stats.large_products import multiplied
from core.stats.matrix import Block, Matrix
from core.stats.sweep import summed, sweep
from core.stats.triangular import square_root

_MOST_CANCELLING = 1e3


class Scores(NamedTuple):
    """A row's score is its row of each matrix in turn, times its factor for that matrix."""

    matrices: tuple[Matrix, ...]  # one for each linear predictor
    factors: Floats  # (matrices, rows)
    root: Floats  # of the inverse of the information

    def ordered(self, order: Ints) -> "Scores":
        matrices = tuple(matrix.subset(order) for matrix in self.matrices)
        return Scores(matrices, self.factors[:, order], self.root)

    def at(self, span: slice) -> Floats:
        """(coefficients, rows)"""
        blocks = [matrix.block(span) for matrix in self.matrices]
        for block, factors in zip(blocks, self.factors, strict=True):
            block.scale(factors[block.span])
        return np.vstack([block.expanded() for block in blocks])


def independent(scores: Scores) -> Floats:
    if len(scores.matrices) == 1:
        return _of_one_matrix(scores.matrices[0], scores.root, scores.factors[0])
    return clustered(scores, np.arange(scores.factors.shape[1]))


def _of_one_matrix(matrix: Matrix, root: Floats, scores: Floats) -> Floats:
    products, _ = cross_products(
        matrix, lambda block: Response(scores[block.span], scores[block.span] ** 2)
    )
    ordered = root[solving_order(matrix)]
    meat = multiplied(ordered.T, multiplied(products[:-1, :-1], ordered))
    # Whitening every row first keeps the digits that cancel here, but costs width² a row.
    uncancelled = np.dot(np.sqrt(products.diagonal()[:-1]), abs(ordered)) ** 2
    if len(matrix.sparse_columns) or (uncancelled <= _MOST_CANCELLING * meat.diagonal()).all():
        return _around(root, meat)

    def visit(block: Block) -> tuple[Floats]:
        block.scale(scores[block.span])
        return (_whitened_gram(root, block.dense),)

    return _around(root, *summed(matrix.sweep(visit)))


def clustered(scores: Scores, clusters: Ints) -> Floats:
    order = np.argsort(clusters, kind="stable")
    scores, clusters, root = scores.ordered(order), clusters[order], scores.root

    def visit(span: slice) -> tuple[Floats, dict[int, Floats]]:
        own = clusters[span]
        starts = np.flatnonzero(np.diff(own, prepend=own[0] - 1))
        totals = np.add.reduceat(scores.at(span), starts, axis=1)
        # The first and last clusters may go on in other blocks.
        ends = {int(own[0]): totals[:, 0], int(own[-1]): totals[:, -1]}
        return _whitened_gram(root, totals[:, 1:-1]), ends

    meat = np.zeros_like(root)
    unfinished: dict[int, Floats] = defaultdict(lambda: np.zeros(len(root)))
    for inner, ends in sweep(len(clusters), 2 * len(root), visit):
        meat += inner
        for cluster, total in ends.items():
            unfinished[cluster] += total
    return _around(root, meat + _whitened_gram(root, np.column_stack(list(unfinished.values()))))


def newey_west(scores: Scores, lags: int) -> Floats:
    """Bartlett's weights come from squaring the sums over a moving window of lags + 1 rows."""

    def visit(windows: slice) -> tuple[Floats]:
        span = slice(max(windows.start - lags, 0), windows.stop)
        running = np.cumsum(np.pad(scores.at(span), ((0, 0), (1, 0))), axis=1)
        stops = np.arange(windows.start, windows.stop) + 1 - span.start
        sums = running.take(stops, 1, mode="clip") - running.take(stops - lags - 1, 1, mode="clip")
        return (_whitened_gram(scores.root, sums),)

    (meat,) = summed(sweep(scores.factors.shape[1] + lags, 4 * len(scores.root), visit))
    return _around(scores.root, meat / (lags + 1))


def _whitened_gram(root: Floats, columns: Floats) -> Floats:
    whitened = multiplied(root.T, columns)
    return multiplied(whitened, whitened.T)


def _around(root: Floats, whitened_meat: Floats) -> Floats:
    return multiplied(root, square_root(whitened_meat))

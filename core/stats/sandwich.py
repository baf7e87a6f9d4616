"""Covariances that rest on the rows' scores and not on the model's variance.

Each takes the root of the inverse of X'WX, and the factors that turn a row of X into its score.
Each returns L with LL' the covariance, before any small-sample factor.
"""

from collections import defaultdict

import numpy as np

from core.arrays import Floats, Ints
from core.stats.gram import Response, cross_products, solving_order
from core.stats.large_products import multiplied
from core.stats.matrix import Block, Matrix
from core.stats.sweep import summed, sweep
from core.stats.triangular import square_root

_MOST_CANCELLING = 1e3


def independent(matrix: Matrix, root: Floats, scores: Floats) -> Floats:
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


def clustered(matrix: Matrix, root: Floats, scores: Floats, clusters: Ints) -> Floats:
    order = np.argsort(clusters, kind="stable")
    scores, clusters = scores[order], clusters[order]

    def visit(block: Block) -> tuple[Floats, dict[int, Floats]]:
        block.scale(scores[block.span])
        own = clusters[block.span]
        starts = np.flatnonzero(np.diff(own, prepend=own[0] - 1))
        totals = np.add.reduceat(block.expanded(), starts, axis=1)
        # The first and last clusters may go on in other blocks.
        ends = {int(own[0]): totals[:, 0], int(own[-1]): totals[:, -1]}
        return _whitened_gram(root, totals[:, 1:-1]), ends

    meat = np.zeros_like(root)
    unfinished: dict[int, Floats] = defaultdict(lambda: np.zeros(matrix.width))
    for inner, ends in matrix.subset(order).sweep(visit, matrix.width):
        meat += inner
        for cluster, total in ends.items():
            unfinished[cluster] += total
    return _around(root, meat + _whitened_gram(root, np.column_stack(list(unfinished.values()))))


def newey_west(matrix: Matrix, root: Floats, scores: Floats, lags: int) -> Floats:
    """Bartlett's weights come from squaring the sums over a moving window of lags + 1 rows."""

    def visit(windows: slice) -> tuple[Floats]:
        block = matrix.block(slice(max(windows.start - lags, 0), windows.stop))
        block.scale(scores[block.span])
        running = np.cumsum(np.pad(block.expanded(), ((0, 0), (1, 0))), axis=1)
        stops = np.arange(windows.start, windows.stop) + 1 - block.span.start
        sums = running.take(stops, 1, mode="clip") - running.take(stops - lags - 1, 1, mode="clip")
        return (_whitened_gram(root, sums),)

    (meat,) = summed(sweep(matrix.row_count + lags, 4 * matrix.width, visit))
    return _around(root, meat / (lags + 1))


def _whitened_gram(root: Floats, columns: Floats) -> Floats:
    whitened = multiplied(root.T, columns)
    return multiplied(whitened, whitened.T)


def _around(root: Floats, whitened_meat: Floats) -> Floats:
    return multiplied(root, square_root(whitened_meat))

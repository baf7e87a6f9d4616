"""Pearson's r of every pair of columns, each on the rows that have both values."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.progress import checkpoint
from core.stats.correlation.matrix import LEAST_ROWS, Matrix, bounded
from core.stats.sweep import summed, sweep

_MOST_CANCELLED = 1e3
_SAFE_SQUARES = (1e-140, 1e140)


def pearson(columns: Sequence[Floats]) -> Matrix:
    """One sweep serves all pairs; the few for which it would lose digits get a second look."""
    n, totals, squares, products = _sums(columns)
    matrix = Matrix.blank(len(columns))
    with np.errstate(all="ignore"):
        spread = squares - totals * totals / n
        joint = products - totals * totals.T / n
        enough = n >= LEAST_ROWS
        matrix.n[:] = n
        matrix.estimate[enough] = bounded(joint / np.sqrt(spread * spread.T))[enough]
        matrix.covariance[enough] = (joint / (n - 1))[enough]
        least, most = _SAFE_SQUARES
        sound = (spread > squares / _MOST_CANCELLED) & (least < spread) & (spread < most)
    for i, j in np.argwhere(np.triu(enough & ~(sound & sound.T), 1)).tolist():
        checkpoint()
        shared = np.isfinite(columns[i]) & np.isfinite(columns[j])
        (x, x_sd), (y, y_sd) = standardised(columns[i][shared]), standardised(columns[j][shared])
        matrix.put_sums((i, j), len(x), np.dot(x, x), np.dot(y, y), np.dot(x, y))
        matrix.covariance[[i, j], [j, i]] = float(np.dot(x, y)) / (len(x) - 1) * x_sd * y_sd
    return matrix


def standardised(values: Floats) -> tuple[Floats, float]:
    """Complete values as z-scores, and their SD with divisor n. A constant gives exact zeros."""
    scores = values - typical(values)
    if (largest := float(max(scores.max(), -scores.min()))) == 0:
        return scores, 0.0
    scores /= largest  # so that squares neither overflow nor vanish
    scores -= scores.mean()
    spread = float(np.sqrt(np.dot(scores, scores) / len(scores)))
    scores /= spread
    return scores, largest * spread


def typical(values: Floats) -> float:
    """One of the values, from near their middle."""
    sample = values[:: 1 + len(values) // 256]
    known = sample[np.isfinite(sample)]
    if not len(known):
        known = values[np.isfinite(values)][:256]
    return float(np.sort(known)[len(known) // 2]) if len(known) else 0.0


def _sums(columns: Sequence[Floats]) -> tuple[Floats, Floats, Floats, Floats]:
    """[i, j] adds up 1, column i, its square and its product with column j, over shared rows."""
    size = len(columns)
    centres = [typical(column) for column in columns]

    def visit(rows: slice) -> tuple[Floats, Floats, Floats, Floats]:
        block = np.empty((size, rows.stop - rows.start))
        for line, column, centre in zip(block, columns, centres, strict=True):
            np.subtract(column[rows], centre, out=line)
        known = np.isfinite(block)
        if known.all():
            products, across = np.dot(block, block.T), np.ones((size, size))
            totals, squares = block.sum(axis=1)[:, None], products.diagonal()[:, None]
            return block.shape[1] * across, totals * across, squares * across, products
        np.put(block, np.flatnonzero(~known), 0)
        present = known.astype(np.float64).T
        products, totals = np.dot(block, block.T), np.dot(block, present)
        block *= block
        return np.dot(present.T, present), totals, np.dot(block, present), products

    return summed(sweep(len(columns[0]), 4 * size, visit))

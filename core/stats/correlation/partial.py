"""What is left of some columns once a least-squares fit on the controls is taken away."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.stats.correlation.pearson import standardised
from core.stats.sweep import summed, sweep

_COLLINEAR = 1e-13
_EXPLAINED = 1e-20


def residuals(
    columns: Sequence[Floats], numbers: Sequence[Floats], factors: Sequence[Ints]
) -> tuple[Floats, int]:
    """One line for each column, and the degrees of freedom that the controls took.

    All rows are complete. A column that the controls explain entirely becomes exact zeros.
    """
    n, size = len(columns[0]), len(columns)
    # The factor with most levels is removed by subtracting its means, and is never expanded.
    widest, *others = sorted(factors, key=np.max, reverse=True) or [np.zeros(n, np.intp)]
    scores, sds = zip(*map(standardised, [*columns, *numbers]), strict=True)
    lines = [*scores, *(indicator for codes in others for indicator in indicators(codes))]
    counts = np.bincount(widest)
    means = np.zeros((len(lines), 1))
    if factors:
        means = np.array([np.bincount(widest, line) for line in lines]) / np.maximum(counts, 1)

    def filled(rows: slice) -> Floats:
        block = np.array([line[rows] for line in lines], np.float64)
        return block - means.take(widest[rows], axis=1) if factors else block

    def products(rows: slice) -> tuple[Floats]:
        block = filled(rows)
        return (np.dot(block, block.T),)

    (gram,) = summed(sweep(n, 2 * len(lines), products))
    slopes, rank = regressed(gram / n, size)
    left = np.empty((size, n))

    def subtract(rows: slice) -> None:
        block = filled(rows)
        left[:, rows] = block[:size] - np.dot(slopes, block[size:])

    list(sweep(n, 2 * len(lines), subtract))
    left *= np.where(np.vecdot(left, left) > n * _EXPLAINED, sds[:size], 0)[:, None]
    return left, rank + int(np.count_nonzero(counts)) - 1


def regressed(moments: Floats, size: int) -> tuple[Floats, int]:
    """Slopes of the first `size` variables on the others, and how many of those are distinct."""
    values, vectors = np.linalg.eigh(moments[size:, size:])
    distinct = values > _COLLINEAR
    basis = vectors[:, distinct]
    return (moments[:size, size:] @ basis / values[distinct]) @ basis.T, int(distinct.sum())


def indicators(codes: Ints) -> list[Mask]:
    """One for each level that occurs, bar the first."""
    return [codes == level for level in np.flatnonzero(np.bincount(codes))[1:]]

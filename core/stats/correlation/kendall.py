"""Kendall's tau-b, by counting the exchanges that a merge sort makes."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Ints
from core.stats.correlation.matrix import LEAST_ROWS, Matrix
from core.stats.correlation.ranks import Ranked
from core.stats.sweep import in_parallel

_LONGEST_RUN = 64
_PADDING = 2**30 - 1


def kendall(columns: Sequence[Ranked]) -> Matrix:
    matrix = Matrix.blank(len(columns))
    results = in_parallel(lambda pair: _tau(columns[pair[0]], columns[pair[1]]), matrix.pairs)
    for pair, (n, xx, yy, xy, variance) in zip(matrix.pairs, results, strict=True):
        matrix.put_sums(pair, n, xx, yy, xy)
        matrix.null_variance[pair, pair[::-1]] = variance
    return matrix


def _tau(x: Ranked, y: Ranked) -> tuple[int, float, float, float, float]:
    """n, the pairs of rows untied in x and in y, concordant less discordant, and the variance."""
    keys = x.codes.astype(np.int64) << 32 | y.codes
    keys[x.missing] = keys[y.missing] = -1
    keys.sort()
    keys = keys[np.searchsorted(keys, 0) :]
    n = len(keys)
    x_twos, x_threes = _tied(x.counts_without(y.missing))
    y_twos, y_threes = _tied(y.counts_without(x.missing))
    twos, threes = n * (n - 1.0), n * (n - 1.0) * (n - 2)
    xx, yy = (twos - x_twos) / 2, (twos - y_twos) / 2
    if n < LEAST_ROWS or xx * yy == 0:
        return n, xx, yy, 0.0, np.nan
    joint_twos = 0.0
    if x_twos and y_twos:
        starts = np.flatnonzero(keys[1:] != keys[:-1])
        joint_twos, _ = _tied(np.diff(starts, prepend=-1, append=n - 1))
    untied = (twos - x_twos - y_twos + joint_twos) / 2
    excess = untied - 2 * _inversions((keys & 0xFFFFFFFF).astype(np.int32))
    variance = (threes - x_threes) * (threes - y_threes) / (9 * threes) + 2 * xx * yy / twos
    return n, xx, yy, excess, variance / (xx * yy)


def _tied(counts: Ints) -> tuple[float, float]:
    """The ordered pairs and triples of rows that share a value."""
    sizes = counts[counts > 1].astype(np.float64)
    twos = sizes * (sizes - 1)
    return float(twos.sum()), float(np.dot(twos, sizes - 2))


def _inversions(values: Ints) -> int:
    """How many pairs are out of order."""
    merges = ((len(values) - 1) // _LONGEST_RUN).bit_length()
    width = -(-len(values) >> merges)
    keys = np.full(width << merges, _PADDING, np.int32)
    keys[: len(values)] = values
    runs = np.ascontiguousarray(keys.reshape(-1, width).T)
    total = sum(int(np.count_nonzero(runs[:-gap] > runs[gap:])) for gap in range(1, width))
    keys <<= 1
    for _ in range(merges):
        # The lowest bit marks each right half, whose members move left by one for each inversion.
        merged = keys.reshape(-1, 2 * width)
        merged[:, width:] |= 1
        merged.sort(axis=1)
        marks = merged & 1
        merged ^= marks
        after = int(np.dot(marks.sum(axis=0, dtype=np.int32), np.arange(2 * width)))
        total += len(merged) * width * (3 * width - 1) // 2 - after
        width *= 2
    return total

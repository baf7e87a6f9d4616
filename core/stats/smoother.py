"""What a scatter plot draws beside its points: a smooth curve, and the rows that stand out."""

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.stats.sweep import summed, sweep

_GRID = np.linspace(0, 1, 48)
_BINS = 512
_SAMPLE = 8192
_FEW_VALUES = 6
_LEAST_NEIGHBOURS = 3


def smooth(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """A local-linear curve for the mean of y, as (grid, values). Rows with a NaN are skipped.

    The curve stops short of x that lie far from the rest, where it would only join the dots.
    """
    centres, means, counts = _pooled(x, y)
    if len(centres) <= _FEW_VALUES:
        return centres, means
    origin, width = centres[0], centres[-1] - centres[0]
    offsets = (centres - origin) / width - _GRID[:, None]
    distances = np.abs(offsets)
    near = np.minimum(distances / _reach(distances, counts)[:, None], 1)
    near = 1 - near * near * near
    weights = near * near * near * counts
    weights /= weights.sum(axis=1, keepdims=True)
    middle = np.vecdot(weights, offsets)
    offsets -= middle[:, None]
    tilted = weights * offsets
    level = means[len(means) // 2]
    slopes = tilted @ (means - level) / np.vecdot(tilted, offsets)
    return origin + width * _GRID, level + weights @ (means - level) - slopes * middle


def extremes(values: Floats, count: int) -> Ints:
    """The positions of the largest magnitudes, largest first. NaN never counts."""
    sizes = np.abs(values)
    sample = np.sort(-sizes[:: 1 + len(sizes) // _SAMPLE])
    floor = -sample[count - 1] if 0 < count <= len(sample) else np.nan
    above = np.flatnonzero(sizes >= 0 if np.isnan(floor) else sizes > floor)
    found = above[np.argsort(-sizes[above], kind="stable")]
    if len(found) < count:
        found = np.append(found, np.flatnonzero(sizes == floor)[:count])
    return found[:count]


def _pooled(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean x, the mean y and the count of each narrow strip of x that holds a row."""
    low, high = _bulk(x)
    scale = (_BINS - 1) / (high - low) if high > low else 0.0

    def visit(rows: slice) -> tuple[Floats, Floats, Floats]:
        along, heights = x[rows] - low, y[rows]
        kept: Mask = (along >= 0) & (along <= high - low) & np.isfinite(heights)
        if not kept.all():
            along, heights = along[kept], heights[kept]
        strips = (along * scale).astype(np.intp)
        counts, across, up = (
            np.bincount(strips, weights, _BINS).astype(np.float64)
            for weights in (None, along, heights)
        )
        return counts, across, up

    counts, across, up = summed(sweep(len(x), 4, visit))
    used = counts > 0
    return low + across[used] / counts[used], up[used] / counts[used], counts[used]


def _bulk(x: Floats) -> tuple[float, float]:
    """The range of x, without stragglers that lie further out than the rest are wide."""
    sample = np.sort(x[:: 1 + len(x) // _SAMPLE])
    if len(finite := sample[np.isfinite(sample)]) < len(sample) // 2:
        finite = np.sort(x[np.isfinite(x)])
    if not len(finite):
        return 0.0, 0.0
    skipped = min(len(finite) // 10, max(2, len(finite) // 1000))
    low, high = finite[skipped], finite[-1 - skipped]
    margin = high - low if high > low else np.inf
    if len(x) > _SAMPLE:
        return max(np.fmin.reduce(x), low - margin), min(np.fmax.reduce(x), high + margin)
    inside = finite[(finite >= low - margin) & (finite <= high + margin)]
    return inside[0], inside[-1]


def _reach(distances: Floats, counts: Floats) -> Floats:
    """How far each point of the grid looks: to a share of the rows that shrinks as they grow."""
    total = counts.sum()
    wanted = total * min(max(1.4 * total**-0.2, 0.15), 0.9)
    order = np.argsort(distances, axis=1, kind="stable")
    last = np.maximum((np.cumsum(counts[order], axis=1) < wanted).sum(axis=1), _LEAST_NEIGHBOURS)
    points = np.arange(len(distances))
    reach: Floats = 1.05 * distances[points, order[points, last]]
    return reach

"""Whether two sets of counts over the same classes come from one population."""

import math

import numpy as np
import scipy

from core.arrays import Ints

_LEAST_EXPECTED = 5


def stability_index(before: Ints, after: Ints) -> float:
    """The population stability index. A class that one side lacks gets half a case there."""
    if not (before.any() and after.any()):
        return math.nan
    seen = before + after > 0
    old, new = (np.maximum(counts[seen], 0.5) / counts.sum() for counts in (before, after))
    return float(np.dot(new - old, np.log(new / old)))


def homogeneity_p(before: Ints, after: Ints) -> float:
    """Pearson's test, with neighbouring classes joined until it holds. NaN if too few cases."""
    table = np.array([before, after], dtype=np.float64)
    sizes = table.sum(axis=1)
    if not sizes.all():
        return math.nan
    least = _LEAST_EXPECTED * sizes.sum() / sizes.min()
    joined, waiting = [], np.zeros(2)
    for counts in table.T:
        waiting = waiting + counts
        if waiting.sum() >= least:
            joined.append(waiting)
            waiting = np.zeros(2)
    if len(joined) < 2:
        return math.nan
    joined[-1] = joined[-1] + waiting
    observed = np.array(joined)
    expected = np.outer(observed.sum(axis=1), sizes) / sizes.sum()
    statistic = ((observed - expected) ** 2 / expected).sum()
    return float(scipy.special.chdtrc(len(joined) - 1, statistic))


def share_p(part_before: int, before: int, part_after: int, after: int) -> float:
    """The exact test of two shares: twice the smaller tail of the hypergeometric."""
    parts = part_before + part_after
    if parts in (0, before + after):
        return 1.0
    chance = scipy.stats.hypergeom(before + after, parts, after)
    return min(1.0, 2 * float(min(chance.cdf(part_after), chance.sf(part_after - 1))))

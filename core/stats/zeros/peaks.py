"""A zero-inflated likelihood can have several peaks, where the data say little of the zero part."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from core.arrays import Floats, Mask
from core.stats.glm.problem import NotConverged
from core.stats.joint.damping import unit_root
from core.stats.joint.newton import Maximum, maximise
from core.stats.joint.problem import Problem

_STARTS = 8
_SPREAD = 1.5  # of the rows' log odds along each direction, in a further start
_FIRM = 0.1  # the mean variance of the rows' log odds, below which one start is enough
_MOST_CELLS = 20_000  # rows times coefficients, beyond which further starts cost too much
_HIGHER = 1e-4


def highest_peak(problem: Problem, start: Floats, held: Mask) -> Maximum:
    """A run to infinity does not replace a peak. In few rows a step in the zero part can often cut
    off a handful of outlying zeros, which gains likelihood and estimates nothing."""
    best, zero = maximise(problem, start, held), problem.spans[1]
    if len(problem.y) * problem.width > _MOST_CELLS or _variance(problem, best) < _FIRM:
        return best
    for other in _further_maxima(problem, start, held):
        higher = other.log_likelihood > best.log_likelihood + _HIGHER * problem.mean_weight
        if higher and not other.unbounded[zero].any():
            best = other
    return best


def _variance(problem: Problem, found: Maximum) -> float:
    root, zero = found.root[problem.spans[1]], problem.spans[1]
    return float(np.vdot(root, problem.gram[zero, zero] @ root)) / len(problem.y)


def _further_maxima(problem: Problem, start: Floats, held: Mask) -> Iterator[Maximum]:
    """From opposite pairs of zero parts, whose slopes are alike in any units."""
    size = _SPREAD * np.sqrt(len(problem.y) * problem.mean_weight)
    axes = size * unit_root(problem, held)[:, problem.spans[1]]
    moves = np.random.default_rng(0).normal(size=(_STARTS // 2, axes.shape[1])) @ axes.T
    for move in (*moves, *-moves):
        with suppress(NotConverged):
            yield maximise(problem, start + move, held)

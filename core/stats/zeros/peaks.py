"""A zero-inflated likelihood can have several peaks, where the data say little of the zero part."""

from contextlib import suppress
from itertools import islice

import numpy as np

from core.arrays import Floats, Mask
from core.stats.convergence import NotConverged
from core.stats.joint.damping import unit_root
from core.stats.joint.newton import Maximum, maximise, steps
from core.stats.joint.problem import Problem

_STARTS = 8
_SPREAD = 1.5  # of the rows' log odds along each direction, in a further start
_FIRM = 0.1  # the mean variance of the rows' log odds, below which one start is enough
_MOST_CELLS = 20_000  # rows times coefficients, beyond which further starts cost too much
_NEAR, _MOST_STEPS = 0.01, 15  # a start is followed to its end only if it soon nears a higher one


def highest_peak(problem: Problem, start: Floats, held: Mask) -> Maximum:
    """A run to infinity does not replace a peak. In few rows a step in the zero part can often cut
    off a handful of outlying zeros, which gains likelihood and estimates nothing."""
    best, zero = maximise(problem, start, held), problem.spans[1]
    if len(problem.y) * problem.width > _MOST_CELLS or _variance(problem, best) < _FIRM:
        return best
    near = _NEAR * problem.mean_weight
    for move in _further_moves(problem, held):
        with suppress(NotConverged):
            for step in islice(steps(problem, start + move, held), _MOST_STEPS):
                if step.gain < near:
                    break
            if step.gain < near < step.log_likelihood - best.log_likelihood:
                other = maximise(problem, step.origin, held)
                best = best if other.unbounded[zero].any() else other
    return best


def _variance(problem: Problem, found: Maximum) -> float:
    root, zero = found.root[problem.spans[1]], problem.spans[1]
    return float(np.vdot(root, problem.gram[zero, zero] @ root)) / len(problem.y)


def _further_moves(problem: Problem, held: Mask) -> Floats:
    """To opposite pairs of zero parts, whose slopes are alike in any units."""
    size = _SPREAD * np.sqrt(len(problem.y) * problem.mean_weight)
    axes = size * unit_root(problem, held)[:, problem.spans[1]]
    moves = np.random.default_rng(0).normal(size=(_STARTS // 2, axes.shape[1])) @ axes.T
    return np.vstack([moves, -moves])

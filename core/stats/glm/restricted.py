"""The deviance under restrictions on the coefficients, for likelihood-ratio tests."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from core.arrays import Floats
from core.stats.glm.problem import Problem, miniature, step_from
from core.stats.least_squares import Solution
from core.stats.matrix import Block
from core.stats.restrictions import Restriction, foreseen, restricted_minima
from core.stats.sweep import summed

_CACHED_CELLS = 16_384


def restricted_deviances(
    problem: Problem, full: Solution, restrictions: Sequence[Restriction]
) -> Floats:
    """NaN for those too far from the full fit to converge in this way."""
    if not restrictions:
        return np.zeros(0)
    guess = None
    if small := miniature(problem):
        there = step_from(small, full.coefficients, full.aliased).solution
        gaps = (full.loss - there.loss, there.score, full.gram - there.gram)
        guess = foreseen(partial(_evaluated, small), full.coefficients, *gaps)
    evaluate, rows = partial(_evaluated, problem), len(problem.y)
    return restricted_minima(restrictions, evaluate, guess, full.root, full.loss, rows)[0]


def _evaluated(problem: Problem, places: Floats) -> tuple[Floats, Floats]:
    """The deviance and the score at each row of `places`, in one pass."""

    def visit(block: Block) -> tuple[Floats, Floats]:
        etas, deviances = problem.predictor(block, places.T), np.empty(len(places))
        group = max(1, _CACHED_CELLS // etas.shape[1])
        for first in range(0, len(places), group):
            eta = etas[first : first + group]
            mean = problem.link.mean(eta)
            deviances[first : first + group] = problem.deviance(mean, block.span)
            eta[:] = problem.scores(eta, mean, block.span)
        return deviances, block.cross(etas).T

    return summed(problem.matrix.sweep(visit, len(places)))

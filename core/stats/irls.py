"""Iteratively reweighted least squares with step-halving, for every family and link."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Mask
from core.stats.distributions import Distribution
from core.stats.gram import Response
from core.stats.least_squares import NotFinite, Solution, least_squares
from core.stats.links import Link
from core.stats.matrix import Block, Matrix

_MOST_STEPS = 60
_MOST_HALVINGS = 30


class NotConverged(ArithmeticError):
    pass


@dataclass(frozen=True, eq=False)
class Problem:
    matrix: Matrix
    y: Floats
    weights: Floats | None
    offset: Floats | None
    link: Link
    distribution: Distribution


def irls(problem: Problem, start: Floats | None = None, aliased: Mask | None = None) -> Solution:
    """The solution's loss is the deviance."""
    if start is None:
        first = _step(problem, None, aliased)
        start, aliased = first.coefficients, first.aliased
    coefficients, step = start, _step(problem, start, aliased)
    for _ in range(_MOST_STEPS):
        move = step.coefficients
        gain = float(np.dot(move, np.dot(step.gram, move)))
        if gain <= 1e-17 * max(step.residual_ss / len(problem.y), 1e-10):
            return _at(step, coefficients + move, problem.matrix)
        coefficients, step = _descend(problem, coefficients, step)
    raise NotConverged


def _descend(problem: Problem, coefficients: Floats, step: Solution) -> tuple[Floats, Solution]:
    for halvings in range(_MOST_HALVINGS):
        trial = coefficients + step.coefficients / 2**halvings
        with suppress(NotFinite):
            following = _step(problem, trial, step.aliased)
            if following.loss <= step.loss + 1e-10 * (abs(step.loss) + 1):
                return trial, following
    raise NotConverged


def _step(problem: Problem, coefficients: Floats | None, aliased: Mask | None) -> Solution:
    """The move from these coefficients; without any, a first set, from the outcome itself."""
    link, distribution = problem.link, problem.distribution

    def target(block: Block) -> Response:
        y = problem.y[block.span]
        prior = 1.0 if problem.weights is None else problem.weights[block.span]
        offset = 0.0 if problem.offset is None else problem.offset[block.span]
        if coefficients is None:
            eta = link.of_mean(distribution.start(y, prior))
        else:
            eta = block.times(coefficients) + offset
        mean = link.mean(eta)
        slope = link.slope(eta, mean)
        working = (y - mean) / slope + (eta - offset if coefficients is None else 0.0)
        deviance = float(np.sum(prior * distribution.unit_deviance(y, mean)))
        return Response(working, prior * slope**2 / distribution.variance(mean), deviance)

    return least_squares(problem.matrix, target, aliased=aliased)


def _at(step: Solution, coefficients: Floats, matrix: Matrix) -> Solution:
    uncentred = coefficients.copy()
    uncentred[0] -= np.dot(matrix.origin, coefficients)
    return replace(step, coefficients=coefficients, uncentred=uncentred)

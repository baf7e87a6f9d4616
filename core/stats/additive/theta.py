"""The negative binomial's theta by REML, which allows for what the curves have used up."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.stats.distributions import negative_binomial
from core.stats.glm.problem import Problem
from core.stats.glm.theta import best_theta
from core.stats.least_squares import Solution
from core.stats.matrix import Block, quadratic_form
from core.stats.sweep import summed


def with_better_theta(
    problem: Problem, solution: Solution, tilt: Floats | None, counts: tuple[Floats, Floats]
) -> Problem:
    """`tilt` is the log determinant's slope in the coefficients, if that is known yet."""
    theta = problem.distribution.theta
    assert theta is not None
    reward = 0.0 if tilt is None else -_determinant_slope(problem, solution, tilt, theta) / 2
    theta = best_theta(problem, solution.coefficients, counts, theta, reward)
    return replace(problem, distribution=negative_binomial(theta))


def _determinant_slope(problem: Problem, solution: Solution, tilt: Floats, theta: float) -> float:
    """In 1 / theta, which moves the weights both directly and by moving the coefficients."""
    nudge = 1e-6 * (1 / theta + 1 / problem.y.mean())
    nudged = replace(problem, distribution=negative_binomial(1 / (1 / theta + nudge)))
    variances = quadratic_form(problem.matrix, solution.root)

    def visit(block: Block) -> tuple[float, Floats]:
        eta = problem.predictor(block, solution.coefficients)
        place = (eta, problem.link.mean(eta), block.span)
        (residuals, weights), after = problem.observed(*place), nudged.observed(*place)
        direct = float(np.dot(variances(block), after[1] - weights))
        return direct, block.cross(after[0] * after[1] - residuals * weights)

    direct, score = summed(problem.matrix.sweep(visit))
    return float(direct + np.dot(tilt @ solution.root, score @ solution.root)) / nudge

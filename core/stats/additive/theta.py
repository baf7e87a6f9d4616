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

Counts = tuple[Floats, Floats]
"""Those that occur, and the weight of each."""


def best_log_likelihood(problem: Problem, counts: Counts) -> float:
    """Of the model that fits every row, from which the deviance is measured."""
    log_mass = problem.distribution.log_mass
    assert log_mass is not None
    return float(np.dot(log_mass(counts[0], counts[0]), counts[1]))


def with_better_theta(
    problem: Problem, solution: Solution, tilt: Floats | None, counts: Counts
) -> Problem:
    """`tilt` is the log determinant's slope in the coefficients, if that is known yet."""
    theta = problem.distribution.theta
    assert theta is not None
    slope = 0.0 if tilt is None else _determinant_slope(problem, solution, tilt, theta)
    # With this reward, half the log determinant has its true slope and about its true shape.
    reward = -slope / 2 * (1 / theta + 1 / float(np.average(counts[0], weights=counts[1])))
    theta = best_theta(problem, solution.coefficients, counts, theta, reward)
    return replace(problem, distribution=negative_binomial(theta))


def _determinant_slope(problem: Problem, solution: Solution, tilt: Floats, theta: float) -> float:
    """In 1 / theta, which moves the weights both directly and by moving the coefficients."""
    nudge = 1e-6 * (1 / theta + 1 / float(problem.y.mean()))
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

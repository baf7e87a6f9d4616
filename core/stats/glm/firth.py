"""Firth's method: the likelihood times Jeffreys' prior, the root of the information's determinant.

With the logit and log links this is also the estimate whose first-order bias is removed.
"""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Mask
from core.stats.convergence import NotConverged
from core.stats.glm.irls import first_step
from core.stats.glm.problem import Problem, placed, step_from
from core.stats.gram import solving_order
from core.stats.least_squares import NotFinite, Solution
from core.stats.matrix import Block, quadratic_form
from core.stats.quasi_newton import quasi_newton
from core.stats.sweep import summed
from core.stats.triangular import inverse_root

_MOST_STEPS, _MOST_HALVINGS, _MEMORY = 150, 30, 20


class FirthPoint(NamedTuple):
    solution: Solution  # its loss is the plain deviance
    deviance: float  # less the logarithm of the information's determinant
    score: Floats


def firth(problem: Problem, start: Floats | None = None, tolerance: float = 1e-16) -> FirthPoint:
    step = first_step(problem, start, None)
    aliased = step.solution.aliased
    return firth_from(problem, step.origin, aliased, aliased, tolerance)


def firth_from(
    problem: Problem, start: Floats, aliased: Mask, held: Mask, tolerance: float = 1e-9
) -> FirthPoint:
    """Columns that are `held` keep their starting values, and stay in the penalty.

    The information alone misjudges the curvature where rows are few, so L-BFGS corrects it.
    """
    if (point := _evaluated(problem, start, aliased)) is None:
        raise NotConverged
    history: list[tuple[Floats, Floats]] = []
    for _ in range(_MOST_STEPS):
        root = point.solution.root
        if (held & ~aliased).any():
            root = inverse_root(point.solution.gram, np.where(held | aliased, np.inf, 0.0))
        move = quasi_newton(point.score, history, partial(np.dot, np.dot(root, root.T)))
        if (gain := float(np.dot(move, point.score))) <= tolerance:
            return point
        following = _searched(problem, point, move, gain, aliased)
        if gain < 1e-6 and following.deviance >= point.deviance:
            tolerance *= 10  # rounding has the last word
        moved = following.solution.coefficients - point.solution.coefficients
        turned = point.score - following.score
        history = [*history[-_MEMORY:], (moved, turned)] if np.dot(moved, turned) > 0 else []
        point = following
    raise NotConverged


def _searched(
    problem: Problem, point: FirthPoint, move: Floats, gain: float, aliased: Mask
) -> FirthPoint:
    slack = 1e-12 * (abs(point.deviance) + len(problem.y))
    for halvings in range(_MOST_HALVINGS):
        share = 0.5**halvings
        trial = _evaluated(problem, point.solution.coefficients + share * move, aliased)
        if trial and trial.deviance <= point.deviance - 0.01 * share * gain + slack:
            return trial
    raise NotConverged


def _evaluated(problem: Problem, coefficients: Floats, aliased: Mask) -> FirthPoint | None:
    with suppress(NotFinite):
        solution = step_from(problem, coefficients, aliased).solution
        if np.isfinite(solution.loss) and np.array_equal(solution.aliased, aliased):
            deviance = solution.loss - _log_determinant(problem, solution)
            score = solution.score + _penalty_slope(problem, coefficients, solution.root)
            at = placed(solution, coefficients, solution.loss, problem.matrix)
            return FirthPoint(at, deviance, score)
    return None


def _log_determinant(problem: Problem, solution: Solution) -> float:
    """The root is triangular, in the order of the columns or in that of solving."""
    kept = ~solution.aliased
    order = solving_order(problem.matrix)
    diagonal = solution.root[order].diagonal()[kept[order]]
    if np.tril(solution.root[order], -1).any():
        diagonal = solution.root.diagonal()[kept]
    return -2 * float(np.log(abs(diagonal)).sum())


def _penalty_slope(problem: Problem, coefficients: Floats, root: Floats) -> Floats:
    lengths = quadratic_form(problem.matrix, root)

    def visit(block: Block) -> tuple[Floats]:
        eta = problem.predictor(block, coefficients)
        mean = problem.link.mean(eta)
        leverage = lengths(block) * problem.working(eta, mean, block.span)[1]
        turn = problem.link.bend(eta, mean) - problem.widening(eta, mean) / 2
        return (block.cross(leverage * turn),)

    return summed(problem.matrix.sweep(visit))[0]

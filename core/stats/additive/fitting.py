"""Penalised IRLS, which chooses the smoothness afresh at every step.

Each pass also finds how the weights move the log determinant, so that it ends where Laplace's
approximation to the restricted likelihood is level (Wood, 2011), as mgcv's gam does.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Mask
from core.stats.additive.smoothness import EXACT, Roughness
from core.stats.additive.solving import Quadratic, Smoothed
from core.stats.additive.theta import with_better_theta
from core.stats.distributions import Distribution
from core.stats.glm.irls import first_step, maximum_likelihood
from core.stats.glm.problem import NotConverged, Problem, Step, step_from
from core.stats.glm.sampling import miniature
from core.stats.glm.separation import Separation
from core.stats.glm.theta import count_histogram
from core.stats.gram import Response
from core.stats.least_squares import NotFinite, fixed_target, least_squares
from core.stats.matrix import Block, quadratic_form
from core.stats.sweep import blocks

_MOST_STEPS, _MOST_HALVINGS = 200, 30
_SUSPICIOUS_STEPS = 10
_NUDGE = 1e-6


class NoNoise(ArithmeticError):
    """The outcome is reproduced exactly, so nothing tells how smooth to be."""


class Separated(ArithmeticError):
    """By the unpenalised columns, so that no smoothness keeps the estimates finite."""

    def __init__(self, separation: Separation) -> None:
        self.separation = separation


def smooth_least_squares(problem: Problem, roughness: Roughness) -> Smoothed:
    """One pass is enough."""
    matrix, y = problem.matrix, problem.y if problem.offset is None else problem.y - problem.offset
    centre = float(y.mean()) if matrix.intercept else 0.0
    target = fixed_target(y, problem.weights)
    held = least_squares(matrix, target, origin=centre, aliased=roughness.bent)
    if not held.residual_ss:
        raise NoNoise
    quadratic = Quadratic(roughness, np.zeros(matrix.width), held, held.residual_ss)
    trial = quadratic.bends(len(y), None).best()
    if trial.loss < 100 * EXACT * held.residual_ss:
        raise NoNoise
    return quadratic.solved(trial, matrix)


def smooth_generalised(
    problem: Problem, roughness: Roughness, free_dispersion: bool
) -> tuple[Smoothed, Distribution]:
    """A distribution's theta, if it has one, is estimated on the way."""
    start = None
    if small := miniature(problem):
        with suppress(ArithmeticError):
            start, rough = _iterated(small, roughness, free_dispersion, None, 30.0)
            problem = replace(problem, distribution=rough.distribution)
    tolerance = max(1e-12, 1e-14 * len(problem.y) ** 2)
    found, problem = _iterated(problem, roughness, free_dispersion, start, min(tolerance, 1e-3))
    if problem.distribution.canonical != problem.link.name:  # errors use the expected information
        step = step_from(problem, found.solution.coefficients, _held(found, roughness))
        quadratic = _quadratic(step, roughness)
        if (trial := quadratic.bends(len(problem.y), 1.0).at(found.log_strengths)) is None:
            raise NotConverged
        found = quadratic.solved(trial, problem.matrix)
    return found, problem.distribution


def _iterated(
    problem: Problem,
    roughness: Roughness,
    free_dispersion: bool,
    found: Smoothed | None,
    tolerance: float,
) -> tuple[Smoothed, Problem]:
    rows, overlaps = len(problem.y), not (problem.link.asymptotic and problem.at_edge.any())
    if found:
        step, tilt = _measured(problem, found.solution.coefficients, roughness.bent, found)
    else:
        step, tilt = first_step(problem, None, roughness.bent), None
    counts = None if problem.distribution.theta is None else count_histogram(problem)
    for done in range(_MOST_STEPS):
        dispersion = 1.0
        if free_dispersion:
            loss = _penalised_loss(step, found) if found else step.solution.loss
            if not (dispersion := loss / (rows - step.solution.rank)) > EXACT * problem.mean_weight:
                raise NoNoise
        quadratic = _quadratic(step, roughness)
        trial = quadratic.bends(rows, dispersion, tilt).best(found.log_strengths if found else None)
        found = quadratic.solved(trial, problem.matrix)
        move = found.solution.coefficients - step.origin
        gain = float(move @ found.solution.gram @ move)
        finished = tilt is not None and gain < tolerance * dispersion
        overlaps = overlaps or step.nearest_edge > max(4 * gain, 1e-13 * problem.mean_weight)
        if not overlaps and (finished or done == _SUSPICIOUS_STEPS):
            if separation := maximum_likelihood(problem, held=roughness.bent).separation:
                raise Separated(separation)
            overlaps = True
        if finished:
            if not problem.link.asymptotic and step.nearest_edge < 1e-6 * problem.mean_weight:
                break  # a mean has been driven to zero
            return found, problem
        before = _penalised_loss(step, found)
        if counts:
            problem = with_better_theta(problem, found.solution, tilt, counts)
            before = _deviance(problem, step.origin) + before - step.solution.loss
        step, tilt = _descended(problem, step.origin, before, found, _held(found, roughness))
    raise NotConverged


def _held(found: Smoothed, roughness: Roughness) -> Mask:
    return found.solution.aliased | roughness.bent


def _quadratic(step: Step, roughness: Roughness) -> Quadratic:
    return Quadratic(roughness, step.origin, step.solution, step.solution.loss - step.gain)


def _penalised_loss(step: Step, found: Smoothed) -> float:
    return step.solution.loss + float(np.dot(found.penalties, step.origin**2))


def _deviance(problem: Problem, coefficients: Floats) -> float:
    def visit(block: Block) -> float:
        mean = problem.link.mean(problem.predictor(block, coefficients))
        return float(problem.deviance(mean, block.span))

    return sum(problem.matrix.sweep(visit))


def _descended(
    problem: Problem, origin: Floats, loss: float, goal: Smoothed, held: Mask
) -> tuple[Step, Floats]:
    """As much of the way to the goal as lowers the penalised deviance."""
    for halvings in range(_MOST_HALVINGS):
        with suppress(NotFinite):
            place = origin + (goal.solution.coefficients - origin) / 2**halvings
            step, tilt = _measured(problem, place, held, goal)
            intact = np.array_equal(step.solution.aliased, held)
            if intact and _penalised_loss(step, goal) <= loss * (1 + 1e-9):
                return step, tilt
    raise NotConverged


def _measured(
    problem: Problem, coefficients: Floats, held: Mask, near: Smoothed
) -> tuple[Step, Floats]:
    """The step with the observed information, and the slope of the penalised information's log
    determinant in the coefficients."""
    variances, at_edge = quadratic_form(problem.matrix, near.solution.root), problem.at_edge
    tilts: dict[int, Floats] = {}
    nearest, block_count = [], len(blocks(len(problem.y), len(problem.matrix.dense_columns)))

    def target(block: Block) -> Response:
        span, eta = block.span, problem.predictor(block, coefficients)
        mean = problem.link.mean(eta)
        residuals, weights = problem.observed(eta, mean, span)
        nearest.append(np.fmin.reduce(weights * residuals**2 / at_edge[span], initial=np.inf))
        if len(tilts) < block_count:  # least squares may take a second, exact pass
            nudge = _NUDGE if problem.link.asymptotic else _NUDGE * eta
            nudged = problem.observed(eta + nudge, problem.link.mean(eta + nudge), span)[1]
            tilts[span.start] = block.cross(variances(block) * (nudged - weights) / nudge)
        return Response(residuals, weights, float(problem.deviance(mean, span)))

    solution = least_squares(problem.matrix, target, aliased=held)
    tilt = np.sum([tilts[start] for start in sorted(tilts)], axis=0)
    return Step(coefficients, solution, min(nearest)), tilt

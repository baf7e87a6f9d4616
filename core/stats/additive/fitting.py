"""Fits with the smoothness at the maximum of the restricted likelihood (Wood, 2011).

For a linear model that is a matter of one Gram matrix. Otherwise each step's least-squares problem
proposes strengths, and they are kept if Laplace's approximation agrees that they are better.
"""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.stats.additive.irls import Place, measured
from core.stats.additive.smoothness import EXACT, NoNoise, Roughness
from core.stats.additive.solving import Quadratic, Smoothed
from core.stats.convergence import NotConverged
from core.stats.distributions import Distribution
from core.stats.glm.irls import first_step, maximum_likelihood
from core.stats.glm.problem import Problem, miniature, step_from
from core.stats.glm.separation import Separation, proved_absent, separation_of
from core.stats.glm.theta import count_histogram
from core.stats.least_squares import fixed_target, least_squares
from core.stats.sampling import starts_well

_MOST_STEPS, _SUSPICIOUS_STEPS = 400, 10
_LONGEST_REACH = 4.0  # in log strengths, once a proposal has failed
_SETTLED = 1e-3  # of the last proposal's distance, at which its criterion can be told
_PERFECT = 0.1  # a deviance that leaves no yes-or-no row in doubt
_CLOSE = 0.01  # a distance within which a criterion is good enough to hold others against


class Separated(ArithmeticError):
    """By the unpenalised columns, so that no smoothness keeps the estimates finite."""

    def __init__(self, separation: Separation) -> None:
        self.separation = separation


def smooth_least_squares(problem: Problem, roughness: Roughness) -> Smoothed:
    matrix, y = problem.matrix, problem.y if problem.offset is None else problem.y - problem.offset
    centre = float(y.mean()) if matrix.intercept else 0.0
    target = fixed_target(y, problem.weights)
    held = least_squares(matrix, target, origin=centre, aliased=roughness.bent)
    if not held.residual_ss:
        raise NoNoise
    quadratic = Quadratic(roughness, np.zeros(matrix.width), held, held.residual_ss)
    bends = quadratic.bends(len(y), None)
    trial = bends.best(bends.middling)
    if trial.loss < 100 * EXACT * held.residual_ss:
        raise NoNoise
    return quadratic.solved(trial, matrix)


def smooth_generalised(
    problem: Problem, roughness: Roughness, free_dispersion: bool
) -> tuple[Smoothed, Distribution, Separation | None]:
    """Under a separation that leaves the curves alone, this is the fit to the other rows."""
    try:
        return *_fitted(problem, roughness, free_dispersion), None
    except Separated as separated:
        rows, whole = separated.separation.rows, separated.separation.whole
        if rows.all() or separated.separation.free[np.concatenate(roughness.curves)].any():
            raise
    found, distribution = _fitted(problem.without(rows), roughness, free_dispersion)
    whole = replace(whole, aliased=whole.aliased & ~roughness.bent)
    return found, distribution, separation_of(problem.matrix, found.solution, rows, whole)


def _fitted(
    problem: Problem, roughness: Roughness, free_dispersion: bool
) -> tuple[Smoothed, Distribution]:
    """A distribution's theta, if it has one, is estimated on the way."""
    tolerance = float(np.clip(1e-14 * len(problem.y) ** 2, 1e-12, 1e-3))
    place, found = _iterated(_start(problem, roughness, free_dispersion), tolerance)
    problem, held = place.problem, place.step.solution.aliased
    if problem.distribution.canonical != problem.link.name:  # errors use the expected information
        step = step_from(problem, found.solution.coefficients, held)
        found = replace(place, step=step, log_strengths=found.log_strengths).goal
    return found, problem.distribution


def _start(problem: Problem, roughness: Roughness, free_dispersion: bool) -> Place:
    counts = None if problem.distribution.theta is None else count_histogram(problem)
    if small := miniature(problem):
        with suppress(ArithmeticError):
            rough, near = _iterated(_start(small, roughness, free_dispersion), 30.0)
            whole = replace(problem, distribution=rough.problem.distribution)
            step, tilt = measured(whole, near.solution.coefficients, roughness.bent, near)
            if (
                starts_well(step.gain, step.solution.loss)
                and step.solution.rank == rough.step.solution.rank
            ):
                return Place(
                    whole, roughness, free_dispersion, counts, step, near.log_strengths, tilt
                )
    step = first_step(problem, None, roughness.bent)
    return Place(problem, roughness, free_dispersion, counts, step)


def _iterated(place: Place, tolerance: float) -> tuple[Place, Smoothed]:
    problem = place.problem
    overlaps = not (problem.link.asymptotic and problem.at_edge.any())
    best, reach, near = None, math.inf, _SETTLED * len(problem.y)
    for done in range(_MOST_STEPS):
        goal, distance = place.goal, place.distance(place.goal)
        # The proof holds under the penalty too, which spares the columns that matter.
        overlaps = overlaps or proved_absent(problem, place.step, distance * place.dispersion)
        if proposing := place.tilt is not None and distance < max(near, tolerance):
            moved = abs(goal.log_strengths - best.goal.log_strengths).max() if best else 0.0
            if best and moved > 1e-6 and place.criterion > best.criterion:
                place, best, reach = best, None, min(moved, _LONGEST_REACH) / 2
                near = 0.0
                continue
            best = place if distance < _CLOSE else best
            goal = place.solved(place.bends.best(goal.log_strengths, reach))
            distance = place.distance(goal)
            near = _SETTLED * distance if math.isinf(reach) else 0.0
        # Curves that separate the rows would go on growing. The caller refuses such a fit.
        perfect = (
            place.step.solution.loss < _PERFECT * problem.mean_weight and problem.at_edge.all()
        )
        finished = perfect or (proposing and distance < tolerance)
        if not overlaps and (finished or done == _SUSPICIOUS_STEPS):
            if separation := maximum_likelihood(problem, held=place.roughness.bent).separation:
                raise Separated(separation)
            overlaps = True
        if finished:
            if not problem.link.asymptotic and place.step.nearest_edge < 1e-6 * problem.mean_weight:
                break  # a mean has been driven to zero
            return place, goal
        place = place.towards(goal)
    raise NotConverged

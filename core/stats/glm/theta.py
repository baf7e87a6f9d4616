"""The negative binomial: its theta and its coefficients take turns until neither moves."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np
import scipy

from core.arrays import Floats
from core.stats.convergence import NotConverged
from core.stats.distributions import negative_binomial
from core.stats.glm.irls import Estimate, descend, is_finished, maximum_likelihood, precision
from core.stats.glm.problem import Problem, miniature, step_from
from core.stats.least_squares import NotFinite
from core.stats.sweep import summed, sweep

_MOST_TURNS = 200
_ENDLESS = 1e5  # times the mean count: beyond it, theta adds nothing that can be told from rounding


def with_theta(
    problem: Problem, start: Floats | None = None, tolerance: float = 0
) -> tuple[Estimate, float]:
    """Begins at the problem's own theta. Returns infinity if a Poisson model is the best."""
    theta, tolerance = problem.distribution.theta or 1.0, tolerance or precision(problem)
    if start is None and (small := miniature(problem)):
        with suppress(NotConverged, NotFinite):
            rough, theta = with_theta(small, tolerance=30)
            start = None if rough.separation else rough.solution.coefficients
    problem = replace(problem, distribution=negative_binomial(theta))
    solution, separation = maximum_likelihood(problem, start, tolerance=max(tolerance, 1.0))
    if separation:
        problem = problem.without(separation.rows)
    coefficients, histogram, before = solution.coefficients, count_histogram(problem), math.inf
    for _ in range(_MOST_TURNS):
        theta = best_theta(problem, coefficients, histogram, theta)
        problem = replace(problem, distribution=negative_binomial(theta))
        step = step_from(problem, coefficients, solution.aliased)
        if is_finished(problem, step, before, tolerance):
            return Estimate(step.taken(problem.matrix), separation), theta
        if step.gain > 0.1 * before:  # the plain steps are not closing in
            coefficients = descend(problem, step, careful=True).origin
        else:
            coefficients = step.origin + step.move
        before = step.gain
    raise NotConverged


def count_histogram(problem: Problem) -> tuple[Floats, Floats]:
    """The counts that occur, and the weight of each."""
    if problem.y.max() > 10 * len(problem.y):
        counts, codes = np.unique_inverse(problem.y)
        return counts, np.bincount(codes, problem.weights).astype(np.float64)
    weights = np.bincount(problem.y.astype(np.intp), problem.weights)
    return np.flatnonzero(weights).astype(np.float64), weights[weights > 0].astype(np.float64)


def best_theta(
    problem: Problem,
    coefficients: Floats,
    histogram: tuple[Floats, Floats],
    theta: float,
    reward: float = 0.0,
) -> float:
    """Newton's method on log theta, kept between the places where the slope has either sign.

    `reward` times log(1 + mean count / theta) is added to the log-likelihood.
    """
    parts = problem.matrix.sweep(lambda b: problem.link.mean(problem.predictor(b, coefficients)))
    mean = np.concatenate(list(parts))
    typical = float(np.average(histogram[0], weights=histogram[1]))
    endless = math.log(_ENDLESS * max(typical, 1.0))
    low, high, place = -math.inf, math.inf, min(math.log(theta), endless)
    for _ in range(_MOST_TURNS):
        slope, curve = _log_theta_slopes(problem, mean, histogram, math.exp(place))
        share = typical / (typical + math.exp(place))
        slope, curve = slope - reward * share, curve + reward * share * (1 - share)
        if slope > 0 and place >= endless:
            return math.inf
        low, high = (place, high) if slope > 0 else (low, place)
        move = -slope / curve if curve < 0 else math.copysign(2.0, slope)
        if abs(move) < 1e-5 or high - low < 1e-9:
            return math.exp(place + move * (abs(move) < 1e-5))
        place = min(place + min(max(move, -2.0), 2.0), endless)
        if not low < place < high:
            place = (low + high) / 2
    raise NotConverged


def _log_theta_slopes(
    problem: Problem, mean: Floats, histogram: tuple[Floats, Floats], theta: float
) -> tuple[float, float]:
    """The first two derivatives of the log-likelihood."""

    def visit(span: slice) -> tuple[float, float]:
        own, inverse = mean[span], 1 / (mean[span] + theta)
        excess = (own - problem.y[span]) * inverse
        first = excess - np.log1p(own / theta)
        second = (own / theta - excess) * inverse
        return problem.weighted(first, span).sum(), problem.weighted(second, span).sum()

    (counts, weights), special = histogram, scipy.special
    first, second = summed(sweep(len(mean), 1, visit))
    first += np.dot(weights, special.psi(counts + theta) - special.psi(theta))
    second += np.dot(weights, special.zeta(2, counts + theta) - special.zeta(2, theta))
    return theta * first, theta * first + theta**2 * second

"""Generalised linear models, and their likelihoods."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
import scipy

from core.arrays import Floats
from core.models.design.building import Design
from core.models.fit import Fit
from core.models.residuals import fitted
from core.stats.distributions import (
    BERNOULLI,
    BINOMIAL,
    Distribution,
    log_factorial,
    negative_binomial,
)
from core.stats.glm.firth import firth
from core.stats.glm.irls import maximum_likelihood
from core.stats.glm.theta import with_theta
from core.stats.links import Link
from core.stats.sweep import sweep

if TYPE_CHECKING:
    from core.models.families import Family

_REPEATED = 1e-6  # the tolerance of a fit that is one of many


def fit_generalised(design: Design, family: Family, link: Link, near: Fit | None = None) -> Fit:
    distribution = family.distribution(design)
    problem = design.problem(link, distribution)
    start = near.solution.coefficients if near else None
    if design.spec.firth:
        solution = (firth(problem, start, _REPEATED) if near else firth(problem)).solution
        return Fit(design, family, link, distribution, solution, solution.loss)
    solution, separation = maximum_likelihood(problem, start, tolerance=_REPEATED if near else 0)
    exact = solution.residual_ss < 1e-24 * problem.mean_weight * len(problem.y)
    deviance = 0.0 if exact else solution.loss
    return Fit(design, family, link, distribution, solution, deviance, separation)


def binomial_distribution(design: Design) -> Distribution:
    return BERNOULLI if design.outcome.trials is None else BINOMIAL


def fit_negative_binomial(
    design: Design, family: Family, link: Link, near: Fit | None = None
) -> Fit:
    if near:
        problem = design.problem(link, near.distribution)
        (solution, separation), theta = with_theta(problem, near.solution.coefficients, _REPEATED)
    else:
        (solution, separation), theta = with_theta(
            design.problem(link, family.distribution(design))
        )
    return Fit(design, family, link, negative_binomial(theta), solution, solution.loss, separation)


def binomial_log_likelihood(fit: Fit) -> float:
    """That of the model which fits every row, less half the deviance."""
    y, trials = fit.design.y, fit.design.outcome.trials
    if trials is None:
        return -fit.deviance / 2
    ways = log_factorial(trials) - log_factorial(y * trials) - log_factorial((1 - y) * trials)
    best = ways / trials + scipy.special.xlogy(y, y) + scipy.special.xlogy(1 - y, 1 - y)
    return _weighted_sum(fit, best) - fit.deviance / 2


def count_log_likelihood(fit: Fit) -> float:
    y, mean, log_mass = fit.design.y, fitted(fit), fit.distribution.log_mass
    assert log_mass is not None
    parts = sweep(fit.n, 1, lambda span: log_mass(y[span], mean[span]))
    return _weighted_sum(fit, np.concatenate(list(parts)))


def gamma_log_likelihood(fit: Fit) -> float:
    """As in R, the shape is the one that the deviance gives."""
    y = fit.design.y
    total = _weighted_sum(fit, np.ones_like(y))
    shape = total / fit.deviance
    each = shape * (math.log(shape) - 1) - math.lgamma(shape) - 0.5
    return total * each - _weighted_sum(fit, np.log(y))


def _weighted_sum(fit: Fit, values: Floats) -> float:
    weights = fit.design.weights
    return float(values.sum() if weights is None else np.dot(weights, values))

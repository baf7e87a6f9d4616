"""Generalised linear models, and their likelihoods."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import scipy

from core.arrays import Floats
from core.models.design import Design
from core.models.fit import Fit
from core.models.residuals import fitted
from core.stats.distributions import Distribution, log_factorial
from core.stats.irls import Problem, irls
from core.stats.links import Link

if TYPE_CHECKING:
    from core.models.families import Family


def fit_generalised(
    distribution: Distribution, design: Design, family: Family, link: Link, *, quick: bool = False
) -> Fit:
    problem = Problem(design.matrix, design.y, design.weights, design.offset, link, distribution)
    solution = irls(problem)
    return Fit(design, family, link, distribution, solution, solution.loss)


def binomial_log_likelihood(fit: Fit) -> float:
    y, mean, trials = fit.design.y, fitted(fit), fit.design.outcome.trials
    each = y * np.log(mean) + (1 - y) * np.log1p(-mean)
    if trials is not None:
        ways = log_factorial(trials) - log_factorial(y * trials) - log_factorial((1 - y) * trials)
        each += ways / trials
    return _weighted_sum(fit, each)


def poisson_log_likelihood(fit: Fit) -> float:
    y, mean = fit.design.y, fitted(fit)
    return _weighted_sum(fit, y * np.log(mean) - mean - log_factorial(y))


def gamma_log_likelihood(fit: Fit) -> float:
    y, ratio = fit.design.y, fit.design.y / fitted(fit)
    shape = _weighted_sum(fit, np.ones_like(y)) / fit.deviance
    each = shape * (np.log(shape * ratio) - ratio) - np.log(y) - scipy.special.gammaln(shape)
    return _weighted_sum(fit, each)


def _weighted_sum(fit: Fit, values: Floats) -> float:
    weights = fit.design.weights
    return float(values.sum() if weights is None else np.dot(weights, values))

"""How well a model fits as a whole."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from core.cache import remembered
from core.models.fit import Fit
from core.stats.convergence import NotConverged
from core.stats.glm.irls import maximum_likelihood
from core.stats.matrix import Matrix
from core.stats.sweep import sweep


class Criteria(NamedTuple):
    """NaN for a family without a likelihood, and for a perfect fit."""

    log_likelihood: float
    aic: float
    bic: float

    @classmethod
    def of(cls, log_likelihood: float, parameters: float, cases: float) -> "Criteria":
        aic = 2 * (parameters - log_likelihood)
        return cls(log_likelihood, aic, parameters * math.log(cases) - 2 * log_likelihood)


@singledispatch
@remembered
def criteria(fit: Fit) -> Criteria:
    if fit.family.log_likelihood is None or fit.is_perfect or fit.no_inference:
        return Criteria(math.nan, math.nan, math.nan)
    count = fit.rank + fit.family.extra_parameters
    return Criteria.of(fit.family.log_likelihood(fit), count, fit.n)


@singledispatch
def r_squared(fit: Fit) -> float:
    """Of a linear model. Without an intercept, it is measured from zero."""
    if not fit.spec.main.terms:
        return 0.0
    return max(0.0, 1 - fit.deviance / fit.solution.total_ss) if fit.deviance else 1.0


@singledispatch
def adjusted_r_squared(fit: Fit) -> float:
    if fit.no_inference:
        return math.nan
    return 1 - (1 - r_squared(fit)) * (fit.n - fit.spec.main.intercept) / fit.df_residual


@singledispatch
@remembered
def null_deviance(fit: Fit) -> float:
    """With only the intercept and offset that the model has. NaN if that cannot be fitted."""
    problem, intercept = fit.problem, fit.spec.main.intercept
    if intercept and problem.offset is not None:
        constant = replace(problem, matrix=Matrix((), True, range(fit.n), np.zeros(1)))
        with suppress(NotConverged):
            return maximum_likelihood(constant, tolerance=1e-8).solution.loss
        return math.nan
    with np.errstate(all="ignore"):
        if intercept:
            mean = np.average(problem.y, weights=problem.weights, keepdims=True)
        else:
            mean = fit.link.mean(np.zeros(1) if problem.offset is None else problem.offset)
    means = np.broadcast_to(mean, fit.n)
    total = sum(sweep(fit.n, 1, lambda span: float(problem.deviance(means[span], span))))
    return total if math.isfinite(total) else math.nan


def pseudo_r_squared(fit: Fit) -> float:
    """The share of the null deviance that is explained. For two values, this is McFadden's R²."""
    null = null_deviance(fit)
    return max(0.0, 1 - fit.deviance / null) if null > 0 else math.nan


def total_variation(fit: Fit) -> float:
    """What the terms have to explain: a sum of squares, or else a deviance."""
    return fit.solution.total_ss if fit.family.least_squares else null_deviance(fit)

"""Single numbers for how near the probabilities come to the outcomes."""

import math

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.stats.classification.ranking import Forecast, rounded
from core.stats.convergence import NotConverged
from core.stats.distributions import BINOMIAL
from core.stats.glm.irls import maximum_likelihood
from core.stats.glm.problem import Problem
from core.stats.links import LOGIT
from core.stats.matrix import Matrix, Product


@remembered
def brier_score(forecast: Forecast) -> float:
    y, p = forecast.outcomes, forecast.probabilities
    return float(np.average((y - p) ** 2 + y * (1 - y), weights=forecast.weights))


def log_chances(y: Floats, p: Floats) -> Floats:
    """The logarithm of the probability that was given to each outcome."""
    with np.errstate(divide="ignore"):
        return y * np.log(np.where(y > 0, p, 1)) + (1 - y) * np.log1p(np.where(y < 1, -p, 0))


@remembered
def log_loss(forecast: Forecast) -> float:
    """Infinite if something happened that was given no chance at all."""
    each = log_chances(forecast.outcomes, forecast.probabilities)
    return abs(float(np.average(each, weights=forecast.weights)))


@remembered
def calibration_line(forecast: Forecast) -> tuple[float, float]:
    """Intercept and slope of the outcome on the predicted log odds; NaN where there is none.

    The intercept is that with the slope held at 1, and so says whether the probabilities are too
    low or too high as a whole. Certainties that came true bear on neither.
    """
    uncertain = (forecast.probabilities > 0) & (forecast.probabilities < 1)
    y, p = forecast.outcomes[uncertain], forecast.probabilities[uncertain]
    of_events, of_others = rounded(p[y > 0]), rounded(p[y < 1])
    if not (len(of_events) and len(of_others)) or math.isinf(log_loss(forecast)):
        return math.nan, math.nan
    weights = None if forecast.weights is None else forecast.weights[uncertain]
    log_odds = LOGIT.of_mean(p)
    overlap = of_events.min() < of_others.max() and of_others.min() < of_events.max()
    term = Product(numbers=lambda rows: log_odds[rows])
    slope = _correction(y, log_odds, weights, (term,)) + 1 if overlap else math.nan
    return _correction(y, log_odds, weights, ()), slope


def _correction(
    y: Floats, log_odds: Floats, weights: Floats | None, terms: tuple[Product, ...]
) -> float:
    """The last coefficient of a logistic model on top of the log odds."""
    matrix = Matrix.near_its_mean(terms, True, range(len(y)))
    problem = Problem(matrix, y, weights, log_odds, LOGIT, BINOMIAL)
    try:
        with np.errstate(all="ignore"):
            solution = maximum_likelihood(problem, np.zeros(matrix.width)).solution
    except NotConverged:
        return math.nan
    return math.nan if solution.aliased[-1] else round(float(solution.coefficients[-1]), 12)

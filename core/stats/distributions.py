"""Outcome distributions, each a small record of functions of the outcome y and its mean."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from core.arrays import Floats


@dataclass(frozen=True)
class Distribution:
    """A binomial y is a share of its trials, and its weights include the trials."""

    variance: Callable[[Floats], Floats]
    unit_deviance: Callable[[Floats, Floats], Floats]  # NaN for a mean that cannot be
    start: Callable[[Floats, Floats | float], Floats]  # a first mean, from y and the weights
    theta: float | None = None


def _y_log_ratio(y: Floats, mean: Floats) -> Floats:
    """y log(y / mean), which is 0 at y = 0."""
    return y * np.log(np.maximum(y, 1e-150) / mean)


NORMAL = Distribution(np.ones_like, lambda y, mean: (y - mean) ** 2, lambda y, _: y)
BINOMIAL = Distribution(
    lambda mean: mean * (1 - mean),
    lambda y, mean: 2 * (_y_log_ratio(y, mean) + _y_log_ratio(1 - y, 1 - mean)),
    lambda y, weights: (weights * y + 0.5) / (weights + 1),
)
POISSON = Distribution(
    lambda mean: mean,
    lambda y, mean: 2 * (_y_log_ratio(y, mean) - (y - mean)),
    lambda y, _: y + 0.1,
)
GAMMA = Distribution(
    np.square, lambda y, mean: 2 * ((y - mean) / mean - np.log(y / mean)), lambda y, _: y
)


def negative_binomial(theta: float) -> Distribution:
    def unit_deviance(y: Floats, mean: Floats) -> Floats:
        return 2 * (_y_log_ratio(y, mean) - (y + theta) * np.log1p((y - mean) / (mean + theta)))

    return Distribution(lambda mean: mean + mean**2 / theta, unit_deviance, POISSON.start, theta)


def log_factorial(counts: Floats) -> Floats:
    result: Floats = scipy.special.gammaln(counts + 1)
    return result

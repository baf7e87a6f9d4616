"""Outcome distributions, each a small record of functions of the outcome y and its mean."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import scipy

from core.arrays import Floats

Tails = Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]
"""The chances of less than y and of more than y, from y, the mean, and the trials or shape."""


@dataclass(frozen=True)
class Distribution:
    """A binomial y is a share of its trials, and its weights include the trials."""

    variance: Callable[[Floats], Floats]
    variance_slope: Callable[[Floats], Floats]
    unit_deviance: Callable[[Floats, Floats], Floats]  # NaN for a mean that cannot be
    start: Callable[[Floats, Floats | float], Floats]  # a first mean, from y and the weights
    tails: Tails
    canonical: str = ""  # the link whose slope is the variance
    ceiling: float = math.inf
    theta: float | None = None
    log_mass: Callable[[Floats, Floats], Floats] | None = None  # of a count, given its mean


def log_factorial(counts: Floats) -> Floats:
    result: Floats = scipy.special.gammaln(counts + 1)
    return result


def _y_log_ratio(y: Floats, mean: Floats) -> Floats:
    """y log(y / mean), which is 0 at y = 0."""
    return y * np.log(np.maximum(y, 1e-150) / mean)


def _normal_tails(y: Floats, mean: Floats, precision: Floats) -> tuple[Floats, Floats]:
    z = (y - mean) * np.sqrt(precision)
    return scipy.special.ndtr(z), scipy.special.ndtr(-z)


def _binomial_tails(y: Floats, mean: Floats, trials: Floats) -> tuple[Floats, Floats]:
    events = np.rint(y * trials)
    below = scipy.special.betainc(trials - events + 1, events, 1 - mean)
    above = scipy.special.betainc(events + 1, trials - events, mean)
    return np.where(y > 0, below, 0.0), np.where(y < 1, above, 0.0)


def _poisson_tails(y: Floats, mean: Floats, _: Floats) -> tuple[Floats, Floats]:
    return np.where(y > 0, scipy.special.pdtr(y - 1, mean), 0.0), scipy.special.pdtrc(y, mean)


def _gamma_tails(y: Floats, mean: Floats, shape: Floats) -> tuple[Floats, Floats]:
    scaled = shape * y / mean
    return scipy.special.gammainc(shape, scaled), scipy.special.gammaincc(shape, scaled)


def _bernoulli_deviance(y: Floats, mean: Floats) -> Floats:
    chance = mean + (y - 1)
    np.log(np.abs(chance, out=chance), out=chance)
    chance *= -2
    return chance


NORMAL = Distribution(
    np.ones_like, np.zeros_like, lambda y, mean: (y - mean) ** 2, lambda y, _: y, _normal_tails
)
BINOMIAL = Distribution(
    lambda mean: mean * (1 - mean),
    lambda mean: 1 - 2 * mean,
    lambda y, mean: 2 * (_y_log_ratio(y, mean) + _y_log_ratio(1 - y, 1 - mean)),
    lambda y, weights: (weights * y + 0.5) / (weights + 1),
    _binomial_tails,
    canonical="logit",
    ceiling=1.0,
)
BERNOULLI = replace(
    BINOMIAL,
    unit_deviance=_bernoulli_deviance,
    start=lambda y, _: (y + 0.5) / 2,
    tails=lambda y, mean, _: (y * (1 - mean), (1 - y) * mean),
)
POISSON = Distribution(
    lambda mean: mean,
    np.ones_like,
    lambda y, mean: 2 * (_y_log_ratio(y, mean) - (y - mean)),
    lambda y, _: y + 0.1,
    _poisson_tails,
    canonical="log",
    log_mass=lambda y, mean: y * np.log(np.maximum(mean, 1e-300)) - mean - log_factorial(y),
)
GAMMA = Distribution(
    np.square,
    lambda mean: 2 * mean,
    lambda y, mean: 2 * ((y - mean) / mean - np.log(y / mean)),
    lambda y, _: y,
    _gamma_tails,
)


def negative_binomial_log_mass(y: Floats, mean: Floats, theta: Floats | float) -> Floats:
    ways = -np.asarray(scipy.special.betaln(theta, y + 1), np.float64) - np.log(y + theta)
    share = np.maximum(mean / (mean + theta), 1e-300)
    return ways + y * np.log(share) - theta * np.log1p(mean / theta)


def negative_binomial(theta: float) -> Distribution:
    """Its variance is mean + mean² / theta, so an infinite theta makes it Poisson."""
    if math.isinf(theta):
        return replace(POISSON, theta=theta)

    def unit_deviance(y: Floats, mean: Floats) -> Floats:
        return 2 * (_y_log_ratio(y, mean) - (y + theta) * np.log((y + theta) / (mean + theta)))

    def tails(y: Floats, mean: Floats, _: Floats) -> tuple[Floats, Floats]:
        share = mean / (mean + theta)
        below = np.where(y > 0, scipy.special.betainc(theta, y, 1 - share), 0.0)
        return below, np.asarray(scipy.special.betainc(y + 1, theta, share), np.float64)

    return Distribution(
        lambda mean: mean + mean**2 / theta,
        lambda mean: 1 + 2 * mean / theta,
        unit_deviance,
        POISSON.start,
        tails,
        theta=theta,
        log_mass=lambda y, mean: negative_binomial_log_mass(y, mean, theta),
    )

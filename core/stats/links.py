"""Link functions: between the mean and the linear predictor."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from core.arrays import Floats

# Beyond these a probability cannot be told from 1, so the mean stands still there. The slope goes
# on falling, or a far-out row would keep enough weight to pull on the errors.
_PROBIT_RANGE, _CLOGLOG_RANGE = (-7.8, 7.8), (-36, 3.5)
_LEAST_SLOPE = float(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class Link:
    name: str
    of_mean: Callable[[Floats], Floats]
    mean: Callable[[Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]  # of the mean, given the predictor and the mean
    bend: Callable[[Floats, Floats], Floats]  # the slope of the slope's logarithm, given the same
    gives_ratios: bool = False  # whether exp(coefficient) is a ratio of odds or of means
    asymptotic: bool = True  # whether the mean reaches its bounds only at infinity
    reach: tuple[float, float] | None = None  # past which a row that defies its mean loses its pull


def _hazard(eta: Floats) -> Floats:
    return np.exp(np.clip(eta, *_CLOGLOG_RANGE))


def _exponential(eta: Floats) -> Floats:
    return np.exp(np.clip(eta, -300, 300))


def _logistic(eta: Floats) -> Floats:
    odds = np.exp(np.clip(eta, -36, 36))
    odds /= odds + 1
    return odds


IDENTITY = Link(
    "identity",
    lambda mean: mean,
    lambda eta: eta,
    lambda eta, _: np.ones_like(eta),
    lambda eta, _: np.zeros_like(eta),
    asymptotic=False,
)
INVERSE = Link(
    "inverse",
    np.reciprocal,
    np.reciprocal,
    lambda _, mean: -(mean**2),
    lambda _, mean: -2 * mean,
    asymptotic=False,
)
LOG = Link(
    "log",
    np.log,
    _exponential,
    lambda _, mean: mean,
    lambda eta, _: np.ones_like(eta),
    gives_ratios=True,
)
LOGIT = Link(
    "logit",
    lambda mean: np.log(mean / (1 - mean)),
    _logistic,
    lambda _, mean: mean * (1 - mean),
    lambda _, mean: 1 - 2 * mean,
    gives_ratios=True,
)
PROBIT = Link(
    "probit",
    lambda mean: scipy.special.ndtri(mean),
    lambda eta: scipy.special.ndtr(np.clip(eta, *_PROBIT_RANGE)),
    lambda eta, _: np.maximum(np.exp(-(eta**2) / 2) / np.sqrt(2 * np.pi), _LEAST_SLOPE),
    lambda eta, _: -np.clip(eta, *_PROBIT_RANGE),
    reach=_PROBIT_RANGE,
)
CLOGLOG = Link(
    "cloglog",
    lambda mean: np.log(-np.log1p(-mean)),
    lambda eta: -np.expm1(-_hazard(eta)),
    lambda eta, _: np.maximum((rate := _exponential(eta)) * np.exp(-rate), _LEAST_SLOPE),
    lambda eta, _: 1 - _hazard(eta),
    reach=(-np.inf, _CLOGLOG_RANGE[1]),
)
LINKS = {link.name: link for link in (IDENTITY, LOG, INVERSE, LOGIT, PROBIT, CLOGLOG)}

"""Link functions: between the mean and the linear predictor."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from core.arrays import Floats

_TINY = float(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class Link:
    name: str
    of_mean: Callable[[Floats], Floats]
    mean: Callable[[Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]  # of the mean, given the predictor and the mean
    gives_ratios: bool = False  # whether exp(coefficient) is a ratio of odds or of means


def _probability(values: Floats) -> Floats:
    return np.clip(values, _TINY, 1 - _TINY)


IDENTITY = Link("identity", lambda mean: mean, lambda eta: eta, lambda eta, _: np.ones_like(eta))
LOG = Link("log", np.log, lambda eta: np.exp(np.clip(eta, -300, 300)), lambda _, mean: mean, True)
INVERSE = Link("inverse", np.reciprocal, np.reciprocal, lambda _, mean: -(mean**2))
LOGIT = Link(
    "logit",
    lambda mean: np.log(mean / (1 - mean)),
    lambda eta: 1 / (1 + np.exp(-np.clip(eta, -36, 36))),
    lambda _, mean: mean * (1 - mean),
    True,
)
PROBIT = Link(
    "probit",
    lambda mean: scipy.special.ndtri(mean),
    lambda eta: _probability(scipy.special.ndtr(eta)),
    lambda eta, _: np.maximum(np.exp(-(eta**2) / 2) / np.sqrt(2 * np.pi), _TINY),
)
CLOGLOG = Link(
    "cloglog",
    lambda mean: np.log(-np.log1p(-mean)),
    lambda eta: _probability(-np.expm1(-LOG.mean(eta))),
    lambda eta, _: np.maximum(np.exp(eta - LOG.mean(eta)), _TINY),
)
LINKS = {link.name: link for link in (IDENTITY, LOG, INVERSE, LOGIT, PROBIT, CLOGLOG)}

"""Each row's log-likelihood, with its slopes and information in the linear predictors.

The predictors are those of `mixtures`. Without the third, the counts are Poisson.
"""

from typing import NamedTuple

import numpy as np
import scipy

from core.arrays import Floats
from core.stats.distributions import log_factorial
from core.stats.joint.problem import Rowwise
from core.stats.zeros.mixtures import FARTHEST, thetas

_MOST_TABULATED = 256
_LARGE_THETA = 100.0


class _Derivatives(NamedTuple):
    values: Floats  # (rows,)
    slopes: Floats  # (predictors, rows)
    information: Floats  # (predictors, predictors, rows): the second derivatives, negated


def inflated(linear: Floats, y: Floats) -> Rowwise:
    """A zero has two possible sources, and each pulls by its chance of being the real one."""
    logit, zero = np.clip(linear[1], -FARTHEST, FARTHEST), y == 0
    values, slopes, information = _plain(linear, y)
    odds = np.exp(logit)
    excess, mass = odds * zero, np.exp(np.maximum(values * zero, -3 * FARTHEST))
    either = excess + mass
    counted, from_excess = mass / either, excess / either
    doubt, kept = counted * from_excess, 1 / (1 + odds)
    slopes[1] = -1.0
    information *= counted
    information -= (doubt * slopes)[:, None] * slopes
    information[1, 1] += odds * kept**2
    slopes *= counted
    slopes[1] = from_excess - odds * kept
    return Rowwise(values * ~zero + np.log(either * kept), slopes, information)


def hurdle(linear: Floats, y: Floats) -> Rowwise:
    """A logistic model of whether there is a count, times the count given that it is not zero."""
    logit, above = np.clip(linear[1], -FARTHEST, FARTHEST), y > 0
    values, slopes, information = _plain(linear, y)
    at_zero = _kernel(linear, 0.0)
    positive = -np.expm1(at_zero.values)
    zero_odds = np.exp(at_zero.values) / positive
    pull = zero_odds * at_zero.slopes
    slopes += pull
    information += zero_odds * at_zero.information
    information -= (pull / positive)[:, None] * at_zero.slopes
    slopes *= above
    information *= above
    odds = np.exp(logit)
    against = 1 / (1 + odds)
    slopes[1], information[1, 1] = above - odds * against, odds * against**2
    values = above * (values - np.log(positive) + logit) + np.log(against)
    return Rowwise(values, slopes, information)


def _plain(linear: Floats, y: Floats) -> _Derivatives:
    """Of the Poisson or negative binomial alone, in which the zero part's predictor has no say."""
    values, slopes, information = _kernel(linear, y)
    # Gamma functions are slow, so they are found once for each count.
    if (largest := y.max()) < _MOST_TABULATED:
        distinct, codes = np.arange(largest + 1), y.astype(np.intp)
    else:
        distinct, codes = np.unique_inverse(y)
    values -= log_factorial(distinct)[codes]
    if len(linear) > 2:
        value, slope, curve = _rising(distinct, float(thetas(linear[:, 0]))).take(codes, axis=1)
        values += value
        slopes[2] += slope
        information[2, 2] -= curve
    return _Derivatives(values, slopes, information)


def _kernel(linear: Floats, y: Floats | float) -> _Derivatives:
    """The terms that hold the mean, which at zero are all that there are."""
    size, rows = linear.shape
    mean = np.exp(log_mean := np.clip(linear[0], -FARTHEST, FARTHEST))
    slopes, information = np.zeros((size, rows)), np.zeros((size, size, rows))
    if size == 2:
        slopes[0], information[0, 0] = y - mean, mean
        return _Derivatives(y * log_mean - mean, slopes, information)
    theta = thetas(linear[:, 0])
    ratio = mean / theta
    growth, rest = np.log1p(ratio), 1 / (1 + ratio)
    share = ratio * rest
    pull = (y + theta) * share
    slopes[0], slopes[2] = y - pull, pull - theta * growth
    information[0, 0] = pull * rest
    information[0, 2] = information[2, 0] = -share * slopes[0]
    information[2, 2] = information[0, 0] + theta * (growth - 2 * share)
    return _Derivatives(y * log_mean - (y + theta) * growth, slopes, information)


def _rising(y: Floats, theta: float) -> Floats:
    """log(Γ(y + theta) / Γ(theta) / theta^y), and its first two derivatives in log theta."""
    special, raised = scipy.special, y + theta
    if theta < _LARGE_THETA:
        slope = theta * (special.psi(raised) - special.psi(theta))
        curve = slope + theta**2 * (special.zeta(2, raised) - special.zeta(2, theta))
        value = special.gammaln(raised) - special.gammaln(theta) - y * np.log(theta)
        return np.array([value, slope - y, curve])
    # Stirling's series, in which the large terms cancel before they can cost any digits.
    growth, share, rest = np.log1p(y / theta), y / raised, theta / raised
    value, slope = (raised - 0.5) * growth - y, theta * growth - y + share / 2
    curve = theta * (growth - share) - share * rest / 2
    for power, factor in ((1, 1 / 12), (3, -1 / 360)):
        near, far = factor / theta**power, factor / raised**power
        value += far - near
        slope += power * (near - far * rest)
        curve += power * (far * rest * (power * rest - share) - power * near)
    return np.array([value, slope, curve])

"""Classical tests on the residuals of a linear model. Each gives a statistic and a p-value."""

import math
from functools import lru_cache

import numpy as np
import scipy

from core.arrays import Floats

MOST_SHAPIRO_ROWS = 5_000


def shapiro_wilk(values: Floats) -> tuple[float, float]:
    """Royston's 1995 approximation, for 3 to 5,000 values."""
    n = len(values)
    centred = np.sort(values) - values.mean()
    w = min(float(np.dot(_shapiro_weights(n), centred) ** 2 / np.dot(centred, centred)), 1 - 1e-16)
    if n == 3:
        return w, max(6 / math.pi * math.asin(math.sqrt(w)) - 2, 0.0)
    z = math.log1p(-w)
    if n <= 11:
        if z >= (bound := 0.459 * n - 2.273):
            return w, 0.0
        z = -math.log(bound - z)
        mean = _polynomial(n, 0.544, -0.39978, 0.025054, -6.714e-4)
        log_spread = _polynomial(n, 1.3822, -0.77857, 0.062767, -0.0020322)
    else:
        mean = _polynomial(math.log(n), -1.5861, -0.31082, -0.083751, 0.0038915)
        log_spread = _polynomial(math.log(n), -0.4803, -0.082676, 0.0030302)
    return w, float(scipy.special.ndtr((mean - z) / math.exp(log_spread)))


def durbin_watson(residuals: Floats) -> float:
    steps = np.diff(residuals)
    return float(np.dot(steps, steps) / np.dot(residuals, residuals))


def durbin_watson_p(statistic: float, basis: Floats) -> float:
    """Against positive autocorrelation. The rows of `basis` are an orthonormal basis of the design.

    Exact below 100 rows, and beyond from a normal curve with the exact mean and variance.
    """
    rank, n = basis.shape
    steps = np.diff(basis)
    if n < 100:
        differences = 2 * np.eye(n - 1) - np.eye(n - 1, k=1) - np.eye(n - 1, k=-1)
        roots = np.linalg.eigvalsh(differences - np.dot(steps.T, steps))
        return _below_zero(np.append(0.0, roots)[rank:] - statistic)
    inner = np.dot(steps, steps.T)
    second_steps = np.diff(np.pad(steps, ((0, 0), (1, 1))))
    total = 2 * (n - 1) - np.trace(inner)
    squares = 2 * (3 * n - 4) - 2 * np.sum(second_steps**2) + np.sum(inner**2)
    mean = total / (n - rank)
    variance = 2 * (squares - total * mean) / ((n - rank) * (n - rank + 2))
    return float(scipy.special.ndtr((statistic - mean) / math.sqrt(variance)))


def _below_zero(weights: Floats) -> float:
    """The chance that a weighted sum of squared normals is negative, by Imhof's integral."""
    step = 0.125
    scaled = np.outer(np.exp(np.arange(-34, 26, step)), weights)
    heights = np.sin(np.arctan(scaled).sum(axis=1) / 2) * np.exp(
        -np.log1p(scaled**2).sum(axis=1) / 4
    )
    return float(np.clip(0.5 - heights.sum() * step / math.pi, 0, 1))


@lru_cache(maxsize=4)
def _shapiro_weights(n: int) -> Floats:
    if n == 3:
        return np.array([-(0.5**0.5), 0.0, 0.5**0.5])
    scores: Floats = scipy.special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    corrections = [
        _polynomial(n**-0.5, 0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
        _polynomial(n**-0.5, 0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
    ][n <= 5 :]
    count = len(corrections)
    ends = scores[-count:] / np.linalg.norm(scores) + corrections
    middle = scores[count:-count]
    middle = middle * math.sqrt(1 - 2 * np.dot(ends, ends)) / np.linalg.norm(middle)
    return np.concatenate([-ends[::-1], middle, ends])


def _polynomial(x: float, *coefficients: float) -> float:
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))

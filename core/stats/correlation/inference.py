"""Tests and confidence limits for correlations."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from core.arrays import Floats
from core.options.correlation import Method
from core.stats.correlation.matrix import Matrix


@dataclass(frozen=True, eq=False)
class Inference:
    """Shaped like the matrix. A perfect correlation has no finite t, and no limits."""

    statistic: Floats
    p_value: Floats
    p_holm: Floats
    low: Floats
    high: Floats


def inferred(matrix: Matrix, method: Method, level: float) -> Inference:
    """Limits are formed on Fisher's z scale, with a variance that suits the method."""
    r, n = matrix.estimate, (matrix.n - matrix.controls).astype(np.float64)
    with np.errstate(all="ignore"):
        if method == "kendall":
            statistic = r / np.sqrt(matrix.null_variance)
            p_value = 2 * special.ndtr(-np.abs(statistic))
            # Fieller, Hartley and Pearson's variance, enlarged for ties as the test's is.
            ties = matrix.null_variance / ((4 * n + 10) / (9 * n * (n - 1)))
            variance = 0.437 * ties / (n - 4)
        else:
            statistic = r * np.sqrt((n - 2) / ((1 - r) * (1 + r)))
            p_value = 2 * special.stdtr(n - 2, -np.abs(statistic))
            variance = (1 + r * r / 2 if method == "spearman" else 1) / (n - 3)  # Bonett-Wright
        margin = special.ndtri((1 + level) / 2) * np.sqrt(variance)
        margin = np.where(np.isfinite(margin) & (np.abs(r) < 1), margin, np.nan)
        low, high = np.tanh(np.arctanh(r) - margin), np.tanh(np.arctanh(r) + margin)
    upper = np.triu_indices(len(r), 1)
    p_holm = np.full_like(r, np.nan)
    p_holm[upper] = p_holm.T[upper] = holm(p_value[upper])
    return Inference(np.where(np.isinf(statistic), np.nan, statistic), p_value, p_holm, low, high)


def holm(p_values: Floats) -> Floats:
    """Holm's step-down adjustment. Tests that do not exist (NaN) do not count."""
    count = int(np.count_nonzero(~np.isnan(p_values)))
    order = np.argsort(p_values)[:count]
    adjusted = np.full_like(p_values, np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(count, 0, -1))
    return np.minimum(adjusted, 1)

"""Whether counts vary, and are zero, as often as their model expects. A weight repeats its row."""

import math
from collections.abc import Callable
from functools import singledispatch
from typing import NamedTuple

import numpy as np
import scipy

from core.arrays import Floats
from core.cache import remembered
from core.models.fit import Fit
from core.models.residuals import fitted, root_working_weights
from core.stats.sweep import summed, sweep

_MOST_COUNTS = 60
_MEAN_BINS = 4096


class Spread(NamedTuple):
    ratio: float  # Pearson's dispersion: the variance about the fit, over the one assumed
    p_value: float  # for a ratio above 1


class Zeros(NamedTuple):
    observed: float
    expected: float
    p_value: float  # for more than expected


class Frequencies(NamedTuple):
    counts: Floats  # 0, 1, 2 and so on
    observed: Floats
    expected: Floats


@singledispatch
@remembered
def spread(fit: Fit) -> Spread | None:
    """For counts, and for events out of several trials.

    The test is Dean's score test, since Pearson's statistic is not chi-square for small means.
    """
    trials, y, mean = fit.design.outcome.trials, fit.design.y, fitted(fit)
    informative = np.ones(fit.n, dtype=np.bool_) if fit.separation is None else ~fit.separation.rows
    df = np.count_nonzero(informative) - fit.df_model
    if df < 1 or not (fit.family.for_counts or (trials is not None and trials.max() > 1)):
        return None
    rows = slice(None) if fit.separation is None else informative
    y, mean, repeats = y[rows], mean[rows], row_repeats(fit)[rows]
    variance = fit.distribution.variance(mean)
    size = 1.0 if trials is None else trials[rows]
    squares = size * (y - mean) ** 2 / variance
    ratio = np.dot(repeats, squares) / repeats.mean() / df
    # Less the part that follows the residual itself, a square has a variance close to 2.
    excess = squares - 1 - (y - mean) * fit.distribution.variance_slope(mean) / variance
    variances = np.broadcast_to(2.0 if trials is None else 2 * (1 - 1 / size), excess.shape)
    lost = fit.df_model * repeats.mean()
    z = (np.dot(repeats, excess) + lost) / math.sqrt(np.dot(repeats**2, variances) or math.inf)
    return Spread(float(ratio), float(scipy.special.ndtr(-z)))


@singledispatch
@remembered
def zeros(fit: Fit) -> Zeros | None:
    """The test allows for the coefficients having been fitted to the same rows."""
    if fit.family.log_likelihood is None or fit.distribution.log_mass is None:
        return None
    mean, repeats = fitted(fit), row_repeats(fit)
    chance = np.exp(fit.distribution.log_mass(np.zeros(1), mean))
    observed, expected = float(np.dot(repeats, fit.design.y == 0)), float(np.dot(repeats, chance))
    pull = chance * mean * np.sqrt(repeats / np.maximum(fit.distribution.variance(mean), 1e-300))
    shared = np.dot(fit.design.matrix.cross(pull * root_working_weights(fit)), fit.solution.root)
    variance = np.dot(repeats, chance * (1 - chance)) - np.dot(shared, shared)
    variance *= np.dot(repeats, repeats) / repeats.sum()  # the rows are what was sampled
    z = (observed - expected) / math.sqrt(variance) if variance > 1e-12 else 0.0
    return Zeros(observed, expected, float(scipy.special.ndtr(-z)))


@singledispatch
@remembered
def frequencies(fit: Fit) -> Frequencies | None:
    """Of each count from zero, for a rootogram."""
    if fit.family.log_likelihood is None or (log_mass := fit.distribution.log_mass) is None:
        return None
    return tallied(fit, fitted(fit), row_repeats(fit), log_mass)


def tallied(
    fit: Fit, means: Floats, repeats: Floats, log_mass: Callable[[Floats, Floats], Floats]
) -> Frequencies:
    """The fit's counts, beside those expected of rows with these means, each so many times."""
    counts = np.arange(min(fit.design.y.max() + 1, _MOST_COUNTS))
    codes = np.minimum(fit.design.y, len(counts)).astype(np.intp)
    observed = np.bincount(codes, row_repeats(fit), len(counts))[: len(counts)].astype(np.float64)
    if fit.n > 4 * _MEAN_BINS:
        means, repeats = _pooled(means, repeats)

    def visit(span: slice) -> tuple[Floats]:
        return (np.dot(np.exp(log_mass(counts[:, None], means[span])), repeats[span]),)

    return Frequencies(counts, observed, *summed(sweep(len(means), len(counts), visit)))


def _pooled(means: Floats, repeats: Floats) -> tuple[Floats, Floats]:
    """Rows whose means agree to about half a percent count as one, at their average."""
    bins = (np.log1p(means) * _MEAN_BINS / 8).astype(np.intp)
    totals = np.bincount(bins, repeats).astype(np.float64)
    return np.bincount(bins, repeats * means)[totals > 0] / totals[totals > 0], totals[totals > 0]


def row_repeats(fit: Fit) -> Floats:
    name = fit.spec.weights
    return np.ones(fit.n) if name is None else fit.design.in_rows(name).astype(np.float64)

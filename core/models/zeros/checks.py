"""The checks of counts, for a model with a part for zeros."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from core.arrays import Floats
from core.cache import remembered
from core.data.banding import equal_cuts
from core.models.assumptions import counts
from core.models.assumptions.counts import row_repeats
from core.models.zeros.fit import ZerosFit
from core.stats.tails import chi_square_p
from core.stats.zeros.mixtures import Plain, truncated_poisson_shape

_SURE = 1e-6  # a variance so small belongs to a row that is predicted perfectly
_LEAST_EXPECTED = 5
_MOST_GROUPS = 20


class Misfit(NamedTuple):
    share: float  # of the rows, whose counts would have to change to give the expected frequencies
    p_value: float
    worst: float  # the count that fits least well
    excess: float  # its rows, less those expected


@counts.spread.register
@remembered
def _spread(fit: ZerosFit) -> counts.Spread | None:
    """Of the counts above zero, given that they are: the zero part has no say in those."""
    plain = Plain.of(fit.linear)
    mean, variance = plain.moments(1 / plain.positive)
    rows = (fit.design.y > 0) & (variance > _SURE)
    if (df := np.count_nonzero(rows) - fit.rank) < 1:
        return None
    scores, repeats = (fit.design.y - mean)[rows] / np.sqrt(variance[rows]), row_repeats(fit)[rows]
    ratio = float(np.dot(repeats, scores**2) / repeats.mean() / df)
    if fit.distribution.theta is not None:  # which is fitted to match the spread
        return counts.Spread(ratio, math.nan)
    # As in Dean's test, each square goes without the part that follows the residual itself.
    skewness, kurtosis = truncated_poisson_shape(plain.mean[rows])
    excess = np.dot(repeats, scores**2 - 1 - skewness * scores) + fit.rank * repeats.mean()
    error = math.sqrt(np.dot(repeats**2, np.maximum(kurtosis - 1 - skewness**2, _SURE)))
    return counts.Spread(ratio, float(scipy.special.ndtr(-excess / error)))


@counts.zeros.register
@remembered
def _zeros(fit: ZerosFit) -> counts.Zeros:
    """There is no test, since the zero part is fitted to match them."""
    both = (fit.design.y == 0, fit.response.zero_chances(fit.linear))
    observed, expected = (float(np.dot(row_repeats(fit), each)) for each in both)
    return counts.Zeros(observed, expected, math.nan)


@counts.frequencies.register
@remembered
def _frequencies(fit: ZerosFit) -> counts.Frequencies:
    assert fit.distribution.log_mass is not None
    repeats = row_repeats(fit) * fit.response.share(fit.linear)
    found = counts.tallied(fit, Plain.of(fit.linear).mean, repeats, fit.distribution.log_mass)
    found.expected[0] = _zeros(fit).expected
    return found


def misfit(fit: ZerosFit) -> Misfit | None:
    """Pearson's test of the rootogram, with the rare counts pooled. It errs on the safe side."""
    repeats, found = row_repeats(fit), _frequencies(fit)
    unit, total = np.dot(repeats, repeats) / repeats.sum(), repeats.sum()
    common = found.expected >= _LEAST_EXPECTED * unit
    if (df := int(common.sum()) - 1) < 2:
        return None
    excess, expected = (found.observed - found.expected)[common], found.expected[common]
    squares, rest = excess**2 / expected, excess.sum()
    statistic = squares.sum() + rest**2 / max(total - expected.sum(), _LEAST_EXPECTED * unit)
    share, worst = (abs(excess).sum() + abs(rest)) / (2 * total), squares.argmax()
    p_value = chi_square_p(statistic / unit, df)
    return Misfit(share, p_value, found.counts[common][worst], excess[worst])


def zeros_by_chance(fit: ZerosFit) -> tuple[Floats, Floats, Floats]:
    """In groups of rows: the share of zeros expected, that observed, and its standard error."""
    chances, repeats = fit.response.zero_chances(fit.linear), row_repeats(fit)
    count = int(np.clip(math.isqrt(fit.n) // 2, 2, _MOST_GROUPS))
    # Rows with the same chance stay together, as their order in the file may follow the outcome.
    codes = np.searchsorted(equal_cuts(chances, count), chances)
    sizes = np.bincount(codes, repeats)
    expected, observed, variances = (
        np.bincount(codes, repeats * each)[sizes > 0] / sizes[sizes > 0]
        for each in (chances, fit.design.y == 0, repeats * chances * (1 - chances))
    )
    return expected, observed, np.sqrt(np.maximum(variances, 0) / sizes[sizes > 0])

"""What a fit's Gram matrix tells of one curve."""

import math

import numpy as np

from core.arrays import Floats, Ints
from core.stats.large_products import multiplied
from core.stats.triangular import inverse_root, square_root


def curve_chi_squares(coefficients: Floats, root: Floats, gram: Floats, df: float) -> list[float]:
    """Wood's (2013) statistic, in its two equally good versions; `root` is of the covariance.

    It looks only along the `df` directions in which the curve's values vary most, since the penalty
    has flattened the rest. The last two are mixed so that a fractional df keeps the mean and the
    variance of a chi-square.
    """
    values = square_root(gram).T
    axes, spreads, _ = np.linalg.svd(np.dot(values, root), full_matrices=False)
    count = min(max(math.ceil(df - 1e-9), 1), int(np.count_nonzero(spreads > 1e-7 * spreads[0])))
    z = np.dot(np.dot(values, coefficients), axes[:, :count]) / spreads[:count]
    if count < 2 or (part := df - (count - 1)) >= 1:
        return [float(np.dot(z, z))] * 2
    squares = float(np.dot(z[:-1], z[:-1]) + part * z[-1] ** 2)
    mixed = float(math.sqrt(2 * part * (1 - part)) * z[-2] * z[-1])
    return [squares + mixed, squares - mixed]


def concurvity(gram: Floats, own: Ints, others: Ints, coefficients: Floats) -> tuple[float, float]:
    """The share of the fitted curve that the other columns could reproduce, and the largest share
    of any curve in its basis."""

    def whitener(columns: Ints) -> Floats:
        return inverse_root(gram[np.ix_(columns, columns)], 1e-11 * gram.diagonal()[columns])

    shared, curve = multiplied(whitener(others).T, gram[np.ix_(others, own)]), coefficients[own]
    size = float(curve @ gram[np.ix_(own, own)] @ curve)
    observed = float((np.dot(shared, curve) ** 2).sum()) / size if size > 0 else math.nan
    worst = float(np.linalg.norm(np.dot(shared, whitener(own)), 2)) ** 2
    return min(observed, 1.0), min(worst, 1.0)

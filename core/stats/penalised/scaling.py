"""Centres and scales, which each training set learns for itself."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.stats.least_squares import NotFinite

_CONSTANT = 1e-13  # of a column's mean square, below which its variance is only rounding


class Scaling(NamedTuple):
    """Of one set, or of one in each row. Column 0 is the intercept, and stays as it is."""

    means: Floats
    factors: Floats  # 1 / standard deviation, and 0 for a constant column

    @classmethod
    def of(cls, means: Floats, mean_squares: Floats, origin: Floats) -> Scaling:
        """From the moments of columns that are measured from `origin`."""
        if not (mean_squares < 1e250).all():
            raise NotFinite
        variances = mean_squares - means**2
        varies = variances > _CONSTANT * mean_squares + (1e-15 * origin) ** 2
        means, factors = means.copy(), np.where(varies, variances, np.inf) ** -0.5
        means[..., 0], factors[..., 0] = 0.0, 1.0
        return cls(means, factors)

    def at(self, sets: Ints | int) -> Scaling:
        return Scaling(self.means[sets], self.factors[sets])

    def coefficients(self, standardised: Floats) -> Floats:
        """For the columns as they are."""
        raw = standardised * self.factors
        raw[..., 0] -= np.vecdot(raw, self.means)
        return raw

    def products(self, raw: Floats) -> Floats:
        """From X'v to the same for standardised columns."""
        return (raw - raw[..., :1] * self.means) * self.factors

    def gram(self, raw: Floats) -> Floats:
        return np.ascontiguousarray(self.products(self.products(raw).T))

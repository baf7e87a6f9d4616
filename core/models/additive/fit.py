"""A fitted additive model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Mask
from core.models.additive.curves import Curve
from core.models.fit import Fit
from core.stats.large_products import multiplied

_STRAIGHT = 0.05  # effective df beyond those of the line


@dataclass(frozen=True, eq=False, kw_only=True)
class AdditiveFit(Fit):
    """Its solution's Gram matrix includes the penalty, so the covariance is the Bayesian one."""

    curves: list[Curve]
    penalties: Floats  # for each column
    information: Floats  # X'WX, without them

    @cached_property
    def shares(self) -> Floats:
        """How much of a degree of freedom each coefficient uses."""
        root = self.solution.root
        shares: Floats = ~self.solution.aliased - np.vecdot(root, root) * self.penalties
        return shares

    def edf(self, curve: Curve) -> float:
        return max(float(self.shares[curve.columns].sum()), 0.0)

    def reference_df(self, curve: Curve) -> float:
        """The trace of 2F - F², where F shrinks the unpenalised coefficients to the fitted ones."""
        root = self.solution.root * np.sqrt(self.penalties)[:, None]
        shrinking = multiplied(root[curve.columns], root[self.penalties > 0].T)
        return float(np.count_nonzero(~self.aliased[curve.columns]) - (shrinking**2).sum())

    def is_empty(self, curve: Curve) -> bool:
        """Other terms hold its line, and it has no bend."""
        return self.is_straight(curve) and bool(self.aliased[curve.columns[0]])

    def is_straight(self, curve: Curve) -> bool:
        return bool(self.shares[curve.columns[1:]].sum() < _STRAIGHT)

    @property
    def df_model(self) -> float:
        return float(self.shares.sum())

    @property
    def df_residual(self) -> float:
        return self.n - self.df_model

    @property
    def readable(self) -> Mask:
        columns = np.concatenate([curve.columns for curve in self.curves])
        return ~np.isin(np.arange(len(self.penalties)), columns)


def additive_fit(fit: Fit) -> AdditiveFit:
    assert isinstance(fit, AdditiveFit)
    return fit

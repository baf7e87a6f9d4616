"""A fitted mixed model. Its solution holds the fixed effects, by generalised least squares."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.models.fit import Fit
from core.models.mixed.groups import Groups
from core.stats.mixed.likelihood import Point
from core.stats.mixed.satterthwaite import Satterthwaite
from core.stats.mixed.search import BOUNDARY, lengths


@dataclass(frozen=True, eq=False)
class RandomEffects:
    """Those of one grouping, as coefficients of the columns of `groups.matrix`."""

    groups: Groups
    point: Point
    level: int  # its place in the point
    basis: Floats  # turns the point's standardised effects into these

    @cached_property
    def factor(self) -> Floats:
        """Times its transpose, the covariance of one group's effects."""
        own = self.point.factors[self.level]
        kept: Floats = np.dot(self.basis, own * (lengths(own) > BOUNDARY))
        return kept * math.sqrt(self.point.variance)

    @property
    def covariance(self) -> Floats:
        found: Floats = np.dot(self.factor, self.factor.T)
        return found

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.factor.any(axis=0)))

    @property
    def on_boundary(self) -> bool:
        return self.rank < len(self.factor)

    @property
    def to_zero(self) -> Floats:
        """Turns effects into those that are reported, whose intercept is where all slopes are 0."""
        found = np.eye(len(self.basis))
        found[0] -= self.groups.matrix.origin
        return found

    @cached_property
    def modes(self) -> Floats:
        """(group, effect): the best prediction of each, which is shrunk towards zero."""
        return self._own(self.point.effects)[:, :, 0]

    @cached_property
    def uncertainty(self) -> Floats:
        """(group, effect, effect): the covariance about the modes, were the coefficients known."""
        own = self.point.posterior.own(self.level)
        found: Floats = self._live @ own @ self._live.T * self.point.variance
        return found

    @cached_property
    def leaning(self) -> Floats:
        """(group, effect, coefficient): the derivative of the modes by the fixed effects."""
        found: Floats = -self._own(np.dot(self.point.shrunk, self.point.sums.inverse_basis))
        return found

    def shared(self, groups: Ints, later: "RandomEffects", partners: Ints) -> Floats:
        """As `uncertainty`, between these groups and their partners in a later grouping."""
        blocks = self.point.posterior.shared(self.level, groups, later.level, partners)
        found: Floats = self._live @ blocks @ later._live.T * self.point.variance
        return found

    @property
    def _live(self) -> Floats:
        """The basis, with exact zeros for an effect that has no variance."""
        found: Floats = self.basis * self.factor.any(axis=1, keepdims=True)
        return found

    def _own(self, vectors: Floats) -> Floats:
        return self._live @ self.point.sums.by_group(vectors)[self.level]


@dataclass(frozen=True, eq=False, kw_only=True)
class MixedFit(Fit):
    plain: Fit  # the same terms without any random effects
    point: Point
    random: tuple[RandomEffects, ...]  # the grouping with the most effects first
    satterthwaite: Satterthwaite

    @property
    def variance_count(self) -> int:
        """The variances and correlations that are estimated, besides the residual variance."""
        return len(self.satterthwaite.changes)


def mixed_fit(fit: Fit) -> MixedFit:
    assert isinstance(fit, MixedFit)
    return fit

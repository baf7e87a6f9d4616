"""Wald's tests and limits, which rest on the covariance alone."""

import math
from dataclasses import dataclass
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.models.fit import Fit
from core.models.inference.blind_spots import blind_root, too_small
from core.models.inference.covariance import covariance
from core.stats.large_products import multiplied
from core.stats.tails import critical_values, two_sided_p
from core.stats.triangular import whitener


@dataclass(frozen=True, eq=False)
class Estimates:
    """Any quantities with standard errors. NaN marks what does not exist."""

    values: Floats
    errors: Floats
    df: float | Floats  # one for all, or one for each

    @property
    def symbol(self) -> str:
        return "z" if np.isinf(self.df).all() else "t"

    def __getitem__(self, places: Ints | list[int]) -> "Estimates":
        df = self.df[places] if isinstance(self.df, np.ndarray) else self.df
        return Estimates(self.values[places], self.errors[places], df)

    def statistics(self, against: float = 0.0) -> Floats:
        return (self.values - against) / np.where(self.errors > 0, self.errors, np.nan)

    def p_values(self, against: float = 0.0) -> Floats:
        return two_sided_p(self.statistics(against), self.df)

    def limits(self, level: float) -> tuple[Floats, Floats]:
        margin = critical_values(level, self.df) * self.errors
        return self.values - margin, self.values + margin


class Test(NamedTuple):
    df: float  # a whole number, except for a smooth curve
    statistic: float  # F, or chi-square where the covariance's df are infinite; NaN if absent
    p_value: float
    own_df: float | None = None  # of F's denominator, where they are not the covariance's


@singledispatch
@remembered
def coefficients(fit: Fit) -> Estimates:
    variances = _variances(fit, covariance(fit).root)
    absent = np.isnan(fit.estimates) | too_small(variances, _variances(fit, blind_root(fit)))
    errors = np.where(absent, np.nan, np.sqrt(variances))
    return Estimates(fit.estimates, errors, covariance(fit).df)


def _variances(fit: Fit, root: Floats) -> Floats:
    variances: Floats = np.einsum("ij,ij->i", root, root)
    if fit.design.matrix.intercept:
        at_zero = root[0] - np.dot(fit.design.matrix.origin, root)
        variances[0] = np.dot(at_zero, at_zero)
    return variances


def sees_too_little(blind: Floats, whitening: Floats) -> bool:
    """For a joint test, given its contrasts times the blind root, and their whitener."""
    return bool(too_small(np.ones(1), np.square(multiplied(whitening.T, blind)).sum())[0])


def lost_directions(fit: Fit, root: Floats, columns: Ints) -> tuple[Ints, Floats, int]:
    """What the model loses with these columns, given a root of the covariance.

    Returns the estimated ones, the combinations of their coefficients whose squares add up to
    Wald's chi-square (NaN if the covariance is too poor for that), and its df.
    """
    aliased = fit.solution.aliased
    tested = columns[~aliased[columns]]
    if not len(tested):
        return tested, np.zeros((0, 0)), 0
    lost, df = whitener(root[tested]), len(tested)
    if not lost.diagonal().all():
        return tested, lost * np.nan, df
    if aliased.any():  # the aliased columns that remain can stand in for some of those lost
        stand_ins = fit.solution.dependencies[tested][:, ~np.isin(np.flatnonzero(aliased), columns)]
        free = multiplied(stand_ins[:, stand_ins.any(axis=0)].T, lost)
        directions = multiplied(whitener(free).T, free)
        lost -= multiplied(multiplied(lost, directions.T), directions)
        df -= int(directions.any(axis=1).sum())
    return tested, lost, df


def wald(fit: Fit, root: Floats, columns: Ints, blind: Floats | None = None) -> tuple[float, int]:
    """Chi-square and df for the model's loss of these columns. `blind` is what `root` misses."""
    if fit.unsettled[columns].any():
        return math.nan, int(np.count_nonzero(~fit.aliased[columns]))
    tested, lost, df = lost_directions(fit, root, columns)
    if blind is not None and sees_too_little(blind[tested], lost):
        return math.nan, df
    distance = np.dot(fit.solution.coefficients[tested], lost)
    return float(np.dot(distance, distance)), df

"""Degrees of freedom that allow for the variances having been estimated.

An estimate's variance v is taken to be a multiple of a chi-square, whose df are 2 / var(log v).
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.stats.large_products import multiplied
from core.stats.mixed.likelihood import Point
from core.stats.mixed.search import FLAT, NoResidual, curvature, directions, spectrum

_MOST_ERROR = 100.0  # in log σ²: beyond it, the search has only stopped on its way to zero


class NotIdentified(ArithmeticError):
    """Different variances fit equally well."""


@dataclass(frozen=True, eq=False)
class Satterthwaite:
    """A contrast is given as its product with the root of the coefficients' covariance."""

    residual_df: int
    changes: Floats  # the covariance's relative change along each independent error in F
    shifts: list[Floats]  # for each level, the change in FF'σ², over σ², along the same errors

    @classmethod
    def at(cls, point: Point) -> "Satterthwaite":
        values, vectors = spectrum(curvature(point))
        if values[0] < FLAT:
            raise NotIdentified
        ways, errors = directions(point), (vectors / np.sqrt(values)).T
        pulls = [np.dot(point.pull, point.stretched(way, point.pull)) for way in ways]
        in_variance = -np.array(pulls)[:, None, None] / point.squares
        if np.linalg.norm(np.tensordot(errors, in_variance, 1)) > _MOST_ERROR:
            raise NoResidual
        changes = [multiplied(point.taken.T, point.stretched(way, point.taken)) for way in ways]
        shifts = []
        for level, factor in enumerate(point.factors):
            half = np.array(
                [np.dot(way.change, factor.T) if way.level == level else 0 * factor for way in ways]
            )
            shifts.append(half + half.mT + in_variance * np.dot(factor, factor.T))
        return cls(
            point.df,
            np.tensordot(errors, changes + in_variance * np.eye(len(point.root)), 1),
            [np.tensordot(errors, shift, 1) for shift in shifts],
        )

    def df(self, contrasts: Floats) -> Floats:
        """For each row. NaN for one that is zero."""
        with np.errstate(all="ignore"):
            units = contrasts / np.linalg.norm(contrasts, axis=1, keepdims=True)
        shifts = (np.einsum("ij,ij->i", multiplied(units, each), units) for each in self.changes)
        found: Floats = 1 / sum(
            (shift**2 for shift in shifts), np.full(len(units), 1 / self.residual_df)
        )
        return found

    def joint_df(self, independent: Floats) -> float:
        """Those of the F distribution that has the mean of these contrasts' average t²."""
        each = self.df(independent)
        if np.ptp(each) < 1e-8:
            return float(each.mean())
        if each.min() <= 2:  # that mean does not exist
            return 2.0
        return float(2 + 1 / np.mean(1 / (each - 2)))

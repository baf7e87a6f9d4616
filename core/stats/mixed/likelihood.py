"""The deviance at given variances, with the coefficients and σ² at their best for those."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.progress import checkpoint
from core.stats.large_products import multiplied
from core.stats.mixed.posterior import Posterior
from core.stats.mixed.sums import Sums
from core.stats.triangular import inverse_root

_ROUNDING = 1e-15
_NARROW = 64


class Direction(NamedTuple):
    """A way in which one level's F can change."""

    level: int
    change: Floats


class Point:
    """σ²V is the covariance of the rows, and P is V⁻¹ less what the coefficients take up."""

    def __init__(self, sums: Sums, factors: Sequence[Floats], restricted: bool) -> None:
        checkpoint()
        self.sums, self.factors, self.restricted = sums, factors, restricted
        self.posterior = Posterior(sums, factors)
        shrunk = self.posterior.times(sums.fixed)
        self.gram = sums.gram - multiplied(sums.fixed.T, shrunk)  # [X y]'V⁻¹[X y]
        self.root = inverse_root(self.gram[:-1, :-1], np.zeros(len(self.gram) - 1))
        explained = np.dot(self.gram[-1, :-1], self.root)
        self.coefficients = np.dot(self.root, explained)
        self.squares = float(self.gram[-1, -1] - np.dot(explained, explained))
        self.df = sums.rows - restricted * len(self.root)
        self.deviance = float(
            self.posterior.log_determinant
            - (2 * np.log(self.root.diagonal()).sum() if restricted else 0.0)
            + self.df * (1 + np.log(2 * math.pi * self.squares / self.df))
        )
        to_residual = np.append(-self.coefficients, 1.0)
        left = sums.fixed - sums.times(shrunk)
        self.effects = np.dot(shrunk, to_residual)
        self.shrunk = shrunk[:, :-1]  # by how much the effects fall as the coefficients rise
        self.pull = np.dot(left, to_residual)  # Z'Py
        self.taken = multiplied(left[:, :-1], self.root)  # Z'V⁻¹X, for X made orthonormal by V

    @property
    def variance(self) -> float:
        return self.squares / self.df

    @property
    def unexplained(self) -> float:
        """The share of the least-squares residual that the groups leave."""
        return self.squares / float(self.sums.gram[-1, -1])

    @property
    def noise(self) -> float:
        """About how much of the deviance is rounding."""
        return _ROUNDING * (abs(self.deviance) + self.df / self.unexplained)

    def moved(self, directions: Sequence[Direction], steps: Floats) -> list[Floats]:
        factors = [factor.copy() for factor in self.factors]
        for (level, change), step in zip(directions, steps, strict=True):
            factors[level] += step * change
        return factors

    def balance(self) -> list[tuple[Floats, Floats]]:
        """For each level, the scatter of Z'Py that is expected and that is seen, each times F.

        Twice their difference is the deviance's derivative by F.
        """
        pulls, taken = self.sums.by_group(self.pull), self.sums.by_group(self.taken)
        return [
            (
                slope - np.dot(_scatter(part), factor) if self.restricted else slope,
                np.dot(_scatter(pull), factor) / self.variance,
            )
            for slope, factor, pull, part in zip(
                self.posterior.slopes, self.factors, pulls, taken, strict=True
            )
        ]

    def gradient(self, directions: Sequence[Direction]) -> Floats:
        slopes = [2 * (expected - seen) for expected, seen in self.balance()]
        return np.array([np.vdot(slopes[level], change) for level, change in directions])

    def stretched(self, direction: Direction, vectors: Floats) -> Floats:
        """The change in the covariance of all effects, times these columns."""
        half = np.dot(direction.change, self.factors[direction.level].T)
        found = np.zeros_like(vectors)
        own = self.sums.by_group(vectors)[direction.level]
        self.sums.by_group(found)[direction.level][:] = (half + half.T) @ own
        return found

    def information(self, directions: Sequence[Direction]) -> Floats:
        """The average of the observed and the expected information, which needs no traces."""
        vectors = np.column_stack([self.stretched(each, self.pull) for each in directions])
        spread, taken = self.sums.times(vectors), np.dot(self.taken.T, vectors)
        along = np.dot(self.pull, vectors)
        found: Floats = (
            np.dot(vectors.T, spread)
            - np.dot(spread.T, self.posterior.times(spread))
            - np.dot(taken.T, taken)
            - np.outer(along, along) / self.squares
        )
        return found / self.variance


def _scatter(by_group: Floats) -> Floats:
    count, size, depth = by_group.shape
    if size * depth > _NARROW:
        return np.tensordot(by_group, by_group, ((0, 2), (0, 2)))
    flat = by_group.reshape(count, -1)  # which spares a copy
    found: Floats = np.dot(flat.T, flat).reshape(size, depth, size, depth).trace(axis1=1, axis2=3)
    return found

"""The coefficients of every pair in a set of columns."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, Mask

LEAST_ROWS = 3


@dataclass(frozen=True, eq=False)
class Matrix:
    """Square arrays, whose diagonals mean nothing. NaN stands where a number does not exist."""

    n: Ints
    estimate: Floats
    flat: Mask  # [i, j]: column i does not vary in the rows that it shares with column j
    controls: Ints  # degrees of freedom that the controls took
    covariance: Floats  # Pearson's only
    null_variance: Floats  # Kendall's only: the variance of tau-b if the two are independent

    @classmethod
    def blank(cls, size: int) -> Self:
        shape = (size, size)
        n, controls = np.zeros((2, *shape), np.int64)
        estimate, covariance, null_variance = np.full((3, *shape), np.nan)
        return cls(n, estimate, np.zeros(shape, np.bool_), controls, covariance, null_variance)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.n)), 2))

    def put(self, positions: tuple[int, ...], part: "Matrix") -> None:
        """Fills in the rows and columns at these positions."""
        for name, values in vars(part).items():
            getattr(self, name)[np.ix_(positions, positions)] = values

    def put_sums(self, pair: tuple[int, int], n: int, xx: float, yy: float, xy: float) -> None:
        """Fills in a pair from its centred sums of squares and products."""
        both = (pair, pair[::-1])
        self.n[both], self.flat[both] = n, (xx == 0, yy == 0)
        exists = n >= LEAST_ROWS and xx > 0 and yy > 0
        self.estimate[both] = bounded(xy / np.sqrt(xx * yy)) if exists else np.nan


def bounded(r: Floats | float) -> Floats:
    """A correlation that differs from ±1 by rounding alone is perfect."""
    return np.where(np.abs(r) > 1 - 4e-15, np.sign(r), r)

"""The exact likelihood: least squares for the coefficients and a root for rho, turn by turn.

Rho is sought on the free scale of `Chain.rho`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from core.arrays import Floats, Ints, Mask
from core.stats.autoregressive.whitening import Chain, Whitening
from core.stats.convergence import NotConverged
from core.stats.least_squares import Solution, fixed_target, least_squares
from core.stats.matrix import Matrix

BOUND = 25.0  # within 3e-11 of an end of rho's range
_TOLERANCE = 1e-8
_MOST_TURNS = 100
_OTHER_STARTS = (-2.5, -1.0, 0.0, 1.0, 2.0, 3.5, 6.0)
_SCOUTED_ROWS, _SCOUTED_WIDTH = 2000, 200


@dataclass(frozen=True, eq=False)
class Trial:
    """The best coefficients for one rho."""

    free: float
    whitening: Whitening
    solution: Solution

    @property
    def loss(self) -> float:
        """-2 log-likelihood, less a constant."""
        rows, squares = len(self.whitening.chain.previous), self.solution.residual_ss
        return rows * math.log(squares) + self.whitening.log_determinant if squares else math.inf


@dataclass(frozen=True, eq=False)
class SerialProblem:
    matrix: Matrix
    y: Floats  # near zero on average, if there is an intercept
    chain: Chain
    aliased: Mask | None

    def at(self, free: float, spare_digits: float = 6) -> Trial:
        whitening = Whitening(self.chain, self.chain.rho(free))
        matrix, target = whitening.of_matrix(self.matrix), fixed_target(whitening.of(self.y))
        solution = least_squares(matrix, target, spare_digits=spare_digits, aliased=self.aliased)
        return Trial(free, whitening, solution)

    def maximised(self, residuals: Floats, order: Ints) -> Trial:
        """From the residuals of ordinary least squares, and the rows' order in time."""
        free = self._scouted(_best_for(residuals, self.chain, 0.0), order)
        low, high, last = -BOUND, BOUND, None
        for _ in range(_MOST_TURNS):
            trial = self.at(free)
            if not trial.solution.residual_ss:
                break
            residuals = self.y - self.matrix.times(trial.solution.coefficients)
            move = _best_for(residuals, self.chain, free) - free
            if min(abs(move), high - low) < _TOLERANCE:
                return trial
            low, high = (free, high) if move > 0 else (low, free)
            # Turns alone creep where rho and a coefficient trade off, so aim where they would end.
            slope = (move - last[1]) / (free - last[0]) if last else -1.0
            last, free = (free, move), free + move / (max(-slope, 0.01) if slope < 0 else 0.25)
            free = min(max(free, -BOUND), BOUND)
            if not low <= free <= high or free == last[0]:
                free = (low + high) / 2
        raise NotConverged

    def error_of(self, best: Trial) -> float:
        """The standard error on the free scale, from the curve of the profile likelihood."""
        step = 0.002
        curvature = (self.at(best.free + step).loss - best.loss) / step**2
        inside = abs(best.free) < BOUND and 1e-4 < curvature < math.inf
        return curvature**-0.5 if inside else math.nan

    def _scouted(self, usual: float, order: Ints) -> float:
        """With a trend or a lagged outcome among the columns, there can be a second peak."""
        if self.matrix.width > _SCOUTED_WIDTH:
            return usual
        rows = order[:_SCOUTED_ROWS]
        matrix, chain = self.matrix.subset(rows).held(), self.chain.restricted(rows)
        first = SerialProblem(matrix, self.y[rows], chain, self.aliased)
        return min((usual, *_OTHER_STARTS), key=lambda free: first.at(free, 10).loss)


def _best_for(residuals: Floats, chain: Chain, start: float) -> float:
    """The peak uphill of `start`, were these the errors."""
    rise = _rise(residuals, chain)
    direction, reach = math.copysign(1.0, rise(start)), 0.01
    while True:
        end = min(max(start + direction * reach, -BOUND), BOUND)
        if rise(end) * direction <= 0:
            return float(scipy.optimize.brentq(rise, start, end, xtol=_TOLERANCE / 100))
        if abs(end) == BOUND:
            return end
        start, reach = end, 4 * reach


def _rise(residuals: Floats, chain: Chain) -> Callable[[float], float]:
    """The slope of the log-likelihood in rho, from three sums for each length of gap."""
    before = residuals[chain.previous]
    change = residuals - before  # whose sums keep their digits as rho nears 1
    changes, mixed, befores = (
        np.bincount(chain.gap_of, one * other)
        for one, other in ((change, change), (change, before), (before, before))
    )

    def rise(free: float) -> float:
        rho = chain.rho(free) or 1e-100
        carried, new = chain.decay(rho)
        overlap = mixed + (1 - carried) * befores
        squares = (changes + (1 - carried) * (mixed + overlap)) / new
        precision = len(residuals) / squares.sum()
        by_gap = (precision * (overlap - carried * squares) + chain.counts * carried) / new
        return float(np.dot((by_gap * carried)[:-1], chain.gaps[:-1])) / rho

    return rise

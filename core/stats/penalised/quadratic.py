"""The exact minimum of a quadratic with an elastic-net penalty, by an active set.

Coefficient 0 is the intercept.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import scipy

from core.arrays import Floats, Ints
from core.progress import checkpoint
from core.stats.convergence import NotConverged
from core.stats.sweep import pin_blas
from core.stats.triangular import inverse_root

# Steps, not coefficients, are damped: duplicate columns become harmless, and nothing is biased.
_DAMPING = 1e-11
_LARGEST_DIRECT = 1000  # LAPACK holds the GIL


class Cost(NamedTuple):
    """The penalty: l1 |b| + l2 b² / 2, for each coefficient."""

    l1: Floats
    l2: Floats

    def of(self, coefficients: Floats) -> Floats:
        total: Floats = np.dot(abs(coefficients), self.l1) + np.dot(coefficients**2, self.l2) / 2
        return total

    def violation(self, coefficients: Floats, gradients: Floats) -> Floats:
        """How far each row of coefficients is from the conditions for a minimum."""
        missed, used = abs(gradients) - self.l1, np.flatnonzero(coefficients.any(axis=0))
        b, l1 = coefficients[:, used], self.l1[used]
        pull = gradients[:, used] + self.l2[used] * b + l1 * np.sign(b)
        missed[:, used] = abs(pull) - l1 * (b == 0)
        worst: Floats = missed.max(axis=-1)
        return worst


@cache
def _lapack() -> Any:
    routines = scipy.linalg.lapack
    pin_blas()
    return routines


class _Factor:
    """Of a positive semi-definite matrix plus a diagonal. It overwrites the matrix."""

    def __init__(self, matrix: Floats, diagonal: Floats | float) -> None:
        size = len(matrix)
        matrix.reshape(-1)[:: size + 1] += diagonal + _DAMPING * matrix[0, 0]
        self._root: Floats | None = None
        failed = size > _LARGEST_DIRECT
        if not failed:
            self._factor, failed = _lapack().dpotrf(matrix.T, lower=True, clean=False)
        if failed:
            self._root = inverse_root(matrix, 1e-14 * matrix.diagonal())

    def solve(self, right: Floats) -> Floats:
        if self._root is None:
            found: Floats = _lapack().dpotrs(self._factor, right, lower=True)[0]
        else:
            found = np.dot(self._root, np.dot(self._root.T, right))
        return found


class Gram:
    """Second derivatives, held in full."""

    def __init__(self, values: Floats) -> None:
        self._values = values
        self._last: tuple[bytes, _Factor] | None = None

    def times(self, move: Floats) -> Floats:
        product: Floats = np.dot(self._values, move)
        return product

    def solve(self, active: Ints, l2: Floats, right: Floats) -> Floats:
        key = active.tobytes() + l2.tobytes()
        if self._last is None or self._last[0] != key:
            self._last = key, _Factor(self._values.take(active, 0).take(active, 1), l2)
        return self._last[1].solve(right)

    def corrected(self, move: Floats, change: Floats) -> "Gram":
        """To agree with the change in gradient that a move brought (the BFGS update)."""
        expected = self.times(move)
        seen, foreseen = np.dot(move, change), np.dot(move, expected)
        if not 0 < foreseen / 4 < seen < 4 * foreseen:
            return self
        gained, lost = change / np.sqrt(seen), expected / np.sqrt(foreseen)
        return Gram(self._values + np.outer(gained, gained) - np.outer(lost, lost))


class Root:
    """Second derivatives as ZZ', for more coefficients than the data have rows."""

    def __init__(self, values: Floats) -> None:
        self._values = values
        self._last: tuple[bytes, Floats, Floats] | None = None

    def times(self, move: Floats) -> Floats:
        product: Floats = np.dot(self._values, np.dot(move, self._values))
        return product

    def solve(self, active: Ints, l2: Floats, right: Floats) -> Floats:
        """By Woodbury's identity, once the active coefficients outnumber the rows."""
        held, ridge = l2 > 0, l2.max()
        if np.count_nonzero(held) <= self._values.shape[1]:
            part = self._values[active]
            return _Factor(np.dot(part, part.T), l2).solve(right)
        if self._last is None or self._last[0] != active.tobytes():
            part = self._values if len(active) == len(self._values) else self._values[active]
            self._last = active.tobytes(), part, np.dot(part[held].T, part[held])
        _, part, kernel = self._last
        factor, free = _Factor(kernel.copy(), ridge), part[~held]
        fitted, through = factor.solve(np.dot(right * held, part)), ridge * factor.solve(free.T)
        free_step = _Factor(np.dot(free, through), 0.0).solve(right[~held] - np.dot(free, fitted))
        step: Floats = (right - np.dot(part, fitted + np.dot(through, free_step))) / ridge
        step[~held] = free_step
        return step


def minimise(
    curvature: Gram | Root, start: Floats, gradient: Floats, cost: Cost, tolerance: float
) -> tuple[Floats, Floats]:
    """The minimum, and the quadratic's gradient there, from its gradient at the start.

    Each step solves for the coefficients that are not zero, with their signs fixed, and stops
    where the first would change sign. So the objective only ever falls.
    """
    (l1, l2), found = cost, start.copy()
    smooth, signs = l1 == 0, np.sign(start)
    signs[smooth] = 0.0
    for _ in range(20 * len(start) + 100):
        before = found.copy()
        pull = gradient + l2 * found + l1 * signs
        while True:
            active = (smooth | (signs != 0)).nonzero()[0]
            now, step = found[active], curvature.solve(active, l2[active], -pull[active])
            crossing = ((now + step) * signs[active] < 0).nonzero()[0]
            if not len(crossing):
                found[active] = now + step
                break
            checkpoint()
            shares = -now[crossing] / step[crossing]
            share = shares.min()
            leaving = active[crossing[shares <= share]]
            found[active] = now + share * step
            found[leaving] = signs[leaving] = 0.0
            pull *= 1 - share
        gradient = gradient + curvature.times(found - before)
        entering = (abs(gradient) > l1 + tolerance) & (found == 0) & ~smooth
        if not entering.any():
            return found, gradient
        signs[entering] = -np.sign(gradient[entering])
    raise NotConverged

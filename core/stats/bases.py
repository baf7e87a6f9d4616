"""Polynomial and spline bases, as R's poly, ns and bs build them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import scipy
from msgspec import Struct

from core.arrays import Floats
from core.stats.additive.basis import Smooth

Evaluator = Callable[[Floats], Floats]
"""From n values to one row of n for each basis function."""


class Polynomial(Struct, frozen=True, tag="polynomial"):
    """Orthonormal on the training rows, by the three-term recurrence."""

    centres: tuple[float, ...]
    norms: tuple[float, ...]

    @classmethod
    def learn(cls, x: Floats, degree: int) -> Polynomial:
        centres, norms = [], [float(np.sqrt(len(x)))]
        before, current = np.zeros_like(x), np.full_like(x, 1 / norms[0])
        for _ in range(degree):
            centres.append(float(np.dot(x * current, current)))
            following = (x - centres[-1]) * current - norms[-1] * before
            norms.append(float(np.linalg.norm(following)))
            before, current = current, following / norms[-1]
        return cls(tuple(centres), tuple(norms))

    @property
    def size(self) -> int:
        return len(self.centres)

    def evaluator(self) -> Evaluator:
        def evaluate(x: Floats) -> Floats:
            rows = np.zeros((self.size + 2, len(x)))
            rows[1] = 1 / self.norms[0]
            for k, centre in enumerate(self.centres):
                following = (x - centre) * rows[k + 1] - self.norms[k] * rows[k]
                rows[k + 2] = following / self.norms[k + 1]
            return rows[2:]

        return evaluate


class Spline(Struct, frozen=True, tag="spline"):
    """Cubic, and zero at the first knot. A natural one is straight beyond the outer knots."""

    knots: tuple[float, ...]
    natural: bool

    @classmethod
    def learn(cls, x: Floats, size: int, *, natural: bool) -> Spline:
        shares = np.linspace(0, 1, size + 1 if natural else size - 1)
        knots = np.quantile(x, shares)
        if knots[1] == knots[0] or knots[-2] == knots[-1]:  # a heap of ties at one end
            knots = np.quantile(np.unique(x), shares)
        return cls(tuple(knots.tolist()), natural)

    @property
    def size(self) -> int:
        return len(self.knots) + (-1 if self.natural else 1)

    def evaluator(self) -> Evaluator:
        low, high = self.knots[0], self.knots[-1]
        knots = [low] * 3 + list(self.knots) + [high] * 3
        weights = np.eye(len(knots) - 4)[:, 1:]
        curves = scipy.interpolate.BSpline(knots, weights, 3)
        if not self.natural:
            return lambda x: curves(x).T
        straight_ends = np.linalg.qr(curves([low, high], 2).T, mode="complete").Q[:, 2:]
        curves = scipy.interpolate.BSpline(knots, weights @ straight_ends, 3)

        def evaluate(x: Floats) -> Floats:
            inside = np.clip(x, low, high)
            values: Floats = curves(inside).T
            beyond = np.flatnonzero(x != inside)
            values[:, beyond] += curves(inside[beyond], 1).T * (x - inside)[beyond]
            return values

        return evaluate


Basis = Polynomial | Spline | Smooth

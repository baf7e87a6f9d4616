"""Fits along a falling lambda, each starting from the one before.

They minimise deviance / (2 × total weight) + lambda × [(1 − a) b² / 2 + a |b|], where b are the
coefficients of standardised columns, and a is the lasso's share.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Mask
from core.progress import stage
from core.stats.glm.problem import Problem
from core.stats.penalised.linear import FromSums
from core.stats.penalised.newton import Newton
from core.stats.penalised.quadratic import Cost
from core.stats.penalised.sets import Sets
from core.stats.penalised.surfaces import Tall, Wide

STRENGTHS = 100
# How far the conditions for a minimum may be missed, as a share of lambda.
ON_A_PATH, FINAL = 1e-4, 1e-10
_LEAST_SHARE = 1e-3  # no lambda brings ridge to zero, so its path starts as this mixture's would
_APPROACH, _FEW = 0.7, 100
_HELD_CELLS = 1_000_000  # of coefficients that wait for their test errors


class Mixture(NamedTuple):
    lasso_share: float
    penalised: Mask  # for each column

    def cost(self, strength: float) -> Cost:
        each = strength * self.penalised
        return Cost(each * self.lasso_share, each * (1 - self.lasso_share))


class Point(NamedTuple):
    """One row for each set."""

    coefficients: Floats  # of the matrix's columns
    standardised: Floats
    test_errors: Floats


class Path:
    """Starts with every penalised coefficient at zero."""

    def __init__(self, sets: Sets, mixture: Mixture) -> None:
        problem, self._mixture, self._level = sets.problem, mixture, 0.0
        if sets.is_linear:
            y = problem.y if problem.offset is None else problem.y - problem.offset
            self._level = float(y.mean())
            problem = replace(problem, y=y - self._level, offset=None)
            sets = replace(sets, problem=problem)
        self._wide = problem.matrix.width > problem.matrix.row_count
        self._solver: FromSums | Newton
        if self._wide:
            self._solver = Newton(Wide(sets))
        else:
            self._solver = FromSums(sets) if sets.is_linear else Newton(Tall(sets))
        self._rounding = 1e-12 * (float(abs(problem.y).mean()) or 1.0)
        barred = Cost(np.where(mixture.penalised, 1e200, 0.0), np.zeros(problem.matrix.width))
        self._solver.solve(barred, 1e3 * self._rounding)
        slopes = abs(self._solver.gradients[0, mixture.penalised])
        self._steepest = max(float(slopes.max(initial=0.0)), 1e4 * self._rounding)
        self._largest = self._steepest / max(mixture.lasso_share, _LEAST_SHARE) * (1 + 1e-9)

    def strengths(self) -> Floats:
        """From the least lambda that leaves the first set without a penalised term."""
        smallest = self._steepest * (1e-2 if self._wide else 1e-4)
        return np.geomspace(self._largest, smallest, STRENGTHS)

    def at(self, strength: float, precision: float = ON_A_PATH) -> Point:
        standardised = self._solver.solve(*self._goal(strength, precision))
        return Point(*(part[0] for part in self._points(standardised[None])))

    def along(self, strengths: Floats) -> Point:
        """The first set's coefficients and every set's test error, in a row for each lambda."""
        # A wide step sees only some of the columns, so it cannot be taken on trust.
        solve = self._solver.solve if self._wide else self._solver.follow
        found, waiting = [], []
        for done, strength in enumerate(strengths.tolist(), start=1):
            with stage((done - 1) / len(strengths), done / len(strengths)):
                waiting.append(solve(*self._goal(strength, ON_A_PATH)))
                if done == len(strengths) or len(waiting) * waiting[0].size > _HELD_CELLS:
                    raw, standardised, errors = self._points(np.array(waiting))
                    found.append((raw[:, 0].copy(), standardised[:, 0].copy(), errors))
                    waiting.clear()
        return Point(*map(np.concatenate, zip(*found, strict=True)))

    def _goal(self, strength: float, precision: float) -> tuple[Cost, float]:
        tolerance = precision * min(strength, self._steepest) + self._rounding
        return self._mixture.cost(strength), tolerance

    def _points(self, standardised: Floats) -> Point:
        coefficients = self._solver.scaling.coefficients(standardised)
        errors = self._solver.test_errors(coefficients)
        coefficients[..., 0] += self._level
        return Point(coefficients, standardised, errors)

    def down_to(self, strength: float, precision: float = FINAL) -> Point:
        """Among many coefficients, one leap would bring in far more than stay."""
        many = self._wide or len(self._mixture.penalised) > _FEW
        if many and self._mixture.lasso_share and strength < self._largest:
            steps = min(math.ceil(math.log(strength / self._largest, _APPROACH)), STRENGTHS)
            self.along(np.geomspace(self._largest, strength, steps + 1)[1:])
        self.at(strength, precision)
        return self.at(strength, precision)  # for sums, a second step undoes the damping


def fit_at(problem: Problem, mixture: Mixture, strength: float, precision: float = FINAL) -> Point:
    point = Path(Sets.whole(problem), mixture).down_to(strength, precision)
    return Point(*(part[0] for part in point))

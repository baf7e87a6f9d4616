"""Profiles of the deviance: one coefficient is moved, and the others are fitted again."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.progress import stage
from core.stats.glm.firth import penalised_fit
from core.stats.glm.irls import maximum_likelihood
from core.stats.glm.problem import NotConverged, Problem
from core.stats.glm.restricted import Restriction, restricted_deviances
from core.stats.least_squares import Solution

_MOST_ROUNDS = 40


@dataclass(frozen=True, eq=False)
class Profile:
    problem: Problem
    full: Solution
    penalised: float | None  # the lowest penalised deviance, under Firth's method

    @cached_property
    def _reported_root(self) -> Floats:
        root = self.full.root.copy()
        root[0] -= np.dot(self.problem.matrix.origin, self.full.root)
        return root

    def limits(self, columns: Ints, reach: float) -> Floats:
        """Where the height is `reach`, below and above each estimate; NaN if it cannot be found.

        The height is nearly straight in the distance, so secants find it in a few rounds.
        """
        both, signs = np.tile(columns, 2), np.repeat([-1.0, 1.0], len(columns))
        distances = reach * np.linalg.norm(self._reported_root[both], axis=1)
        near, last, last_heights = np.zeros((3, len(both)))
        far, found = np.full(len(both), np.inf), np.full(len(both), np.nan)
        for turn in range(_MOST_ROUNDS):
            if not (going := np.isnan(found)).any():
                break
            heights = np.full(len(both), np.nan)
            with stage(1 - 0.6**turn, 1 - 0.6 ** (turn + 1)):
                heights[going] = self.heights(both[going], (signs * distances)[going])
            with np.errstate(all="ignore"):
                secant = distances + (reach - heights) * (distances - last) / (
                    heights - last_heights
                )
            error = abs(heights - reach) * np.minimum(abs(last_heights - reach), reach)
            found = np.where(error < 1e-8 * reach**2, secant, found)
            near = np.where(heights < reach, distances, near)
            far = np.where(heights < reach, far, distances)
            known = np.isfinite(heights)
            last, last_heights = np.where(known, (distances, heights), (last, last_heights))
            inside = (near < secant) & (secant < np.minimum(far, 4 * distances))
            distances = np.where(inside, secant, np.minimum((near + far) / 2, 4 * distances))
        limits: Floats = self.full.uncentred[both] + signs * found
        return limits.reshape(2, -1)

    def heights(self, columns: Ints, shifts: Floats) -> Floats:
        """The root of the rise in deviance when each coefficient is shifted from its estimate."""
        restrictions = [self._shifted(*pair) for pair in zip(columns, shifts, strict=True)]
        rises = np.full(len(columns), np.nan)
        if self.penalised is None:
            rises = restricted_deviances(self.problem, self.full, restrictions) - self.full.loss
        for done, place in enumerate(left := np.flatnonzero(np.isnan(rises))):
            with stage(done / len(left), (done + 1) / len(left)):
                rises[place] = self._refitted(columns[place], restrictions[place].start)
        return np.sqrt(np.maximum(rises, 0))

    def _shifted(self, column: int, shift: float) -> Restriction:
        along = self._reported_root[column]
        length = np.linalg.norm(along)
        start = self.full.coefficients + np.dot(self.full.root, along) * (shift / length**2)
        return Restriction(start, along[:, None] / length, 1)

    def _refitted(self, column: int, start: Floats) -> float:
        problem, aliased, start = self.problem, self.full.aliased, start.copy()
        held = aliased | (np.arange(len(start)) == column)
        if column == 0:  # the intercept is reported at zero, so it is held there
            start[0] -= np.dot(problem.matrix.origin, start)
            problem = replace(problem, matrix=problem.matrix.uncentred())
        with suppress(NotConverged):
            if self.penalised is not None:
                return penalised_fit(problem, start, aliased, held).deviance - self.penalised
            return maximum_likelihood(problem, start, held, 1e-10).solution.loss - self.full.loss
        return math.nan

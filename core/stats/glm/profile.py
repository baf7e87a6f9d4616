"""Profiles of the deviance: one coefficient is moved, and the others are fitted again."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.progress import stage
from core.stats.convergence import NotConverged
from core.stats.glm.firth import firth_from
from core.stats.glm.irls import maximum_likelihood
from core.stats.glm.problem import Problem
from core.stats.glm.restricted import restricted_deviances
from core.stats.least_squares import Solution
from core.stats.restrictions import Restriction

_MOST_ROUNDS = 50


@dataclass(frozen=True, eq=False)
class Profile:
    problem: Problem
    full: Solution
    penalised: float | None  # the lowest penalised deviance, under Firth's method

    @cached_property
    def _reported_root(self) -> Floats:
        return self.problem.matrix.at_zero(self.full.root)

    def limits(self, columns: Ints, reach: float) -> Floats:
        """Where the height is `reach`, below and above each estimate; NaN if it cannot be found.

        The height is nearly straight in the distance, so secants find it in a few rounds.
        """
        both, signs = np.tile(columns, 2), np.repeat([-1.0, 1.0], len(columns))
        distances = reach * np.linalg.norm(self._reported_root[both], axis=1)
        near, last, last_heights = np.zeros((3, len(both)))
        far, found = np.full(len(both), np.inf), np.full(len(both), np.nan)
        paths, going = self._tangents(both), np.ones(len(both), dtype=np.bool_)
        crossed = ~going
        for turn in range(_MOST_ROUNDS):
            if not going.any():
                break
            heights, taken = np.full(len(both), np.nan), paths[going]
            with stage(1 - 0.6**turn, 1 - 0.6 ** (turn + 1)):
                heights[going] = self._along(both[going], (signs * distances)[going], taken)
            inner = heights < 1.02 * reach  # later fits set out the way that these went
            paths[inner] = taken[inner[going]]
            with np.errstate(all="ignore"):
                slopes = (heights - last_heights) / (distances - last)
                secant = distances + (reach - heights) / slopes
            error = abs(heights - reach) * np.minimum(abs(last_heights - reach), reach)
            near = np.where(heights < reach, distances, near)
            far = np.where(heights < reach, far, distances)
            crossed = np.where(heights < reach, crossed, heights >= reach)
            # A penalised likelihood can have several peaks, and its profile may jump between them.
            closed = going & (near > (1 - 1e-4) * far)
            found = np.where(closed & crossed, far, found)
            found = np.where(error < 1e-8 * reach**2, secant, found)
            going &= np.isnan(found) & ~closed
            known = np.isfinite(heights)
            last, last_heights = np.where(known, (distances, heights), (last, last_heights))
            inside = (near < secant) & (secant < far) & (turn < 8 or turn % 2 == 0)
            distances = np.minimum(np.where(inside, secant, (near + far) / 2), 2 * distances)
        limits: Floats = self.full.uncentred[both] + signs * found
        return limits.reshape(2, -1)

    def heights(self, columns: Ints, shifts: Floats) -> Floats:
        """The root of the rise in deviance when each coefficient is shifted from its estimate."""
        return self._along(columns, shifts, self._tangents(columns))

    def _tangents(self, columns: Ints) -> Floats:
        """How all coefficients first move, as each of these moves by one."""
        along = self._reported_root[columns]
        tangents: Floats = np.dot(along, self.full.root.T) / (along**2).sum(axis=1, keepdims=True)
        return tangents

    def _along(self, columns: Ints, shifts: Floats, paths: Floats) -> Floats:
        """Heights, from fits that start along `paths`. Those that stray far correct their path."""
        starts = self.full.coefficients + shifts[:, None] * paths
        rises = np.full(len(columns), np.nan)
        if self.penalised is None:
            barred = self._reported_root[columns]
            barred /= np.linalg.norm(barred, axis=1, keepdims=True)
            held = [Restriction(s, b[:, None], 1) for s, b in zip(starts, barred, strict=True)]
            rises = restricted_deviances(self.problem, self.full, held) - self.full.loss
        for done, k in enumerate(left := np.flatnonzero(np.isnan(rises))):
            with stage(done / len(left), (done + 1) / len(left)), suppress(NotConverged):
                rises[k], end = self._refitted(columns[k], starts[k])
                paths[k] = (end - self.full.coefficients) / (shifts[k] or 1.0)
        heights: Floats = np.sqrt(np.maximum(rises, 0))
        return heights

    def _refitted(self, column: int, start: Floats) -> tuple[float, Floats]:
        problem, aliased = self.problem, self.full.aliased
        held, moved = aliased | (np.arange(len(start)) == column), np.zeros(len(start))
        if column == 0:  # the intercept is reported at zero, so it is held there
            moved, problem = (
                problem.matrix.origin,
                replace(problem, matrix=problem.matrix.uncentred()),
            )
        start = np.append(start[0] - np.dot(moved, start), start[1:])
        if self.penalised is None:
            solution = maximum_likelihood(problem, start, held, 1e-10).solution
            rise = solution.loss - self.full.loss
        else:
            solution, deviance, _ = firth_from(problem, start, aliased, held)
            rise = deviance - self.penalised
        end = solution.coefficients
        return rise, np.append(end[0] + np.dot(moved, end), end[1:])

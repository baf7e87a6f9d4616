"""Newton's method with a penalty, advancing all training sets together."""

import numpy as np

from core.arrays import Floats, Ints
from core.progress import checkpoint
from core.stats.glm.problem import NotConverged
from core.stats.penalised.quadratic import Cost, Gram, Root, minimise
from core.stats.penalised.surfaces import Tall

_MOST_STEPS, _MOST_HALVINGS = 200, 40
_SLOW = 0.3  # a step that leaves this much of the violation calls for fresh curvature


class Newton:
    """Curvature is dear, so it is kept from step to step and lambda to lambda while it serves."""

    def __init__(self, surface: Tall) -> None:
        self._surface, self.scaling = surface, surface.scaling
        sets, problem = surface.sets, surface.sets.problem
        self.standardised = np.zeros_like(self.scaling.means)
        level = problem.link.of_mean(np.average(problem.y, weights=problem.weights, keepdims=True))
        offset = 0.0 if problem.offset is None else problem.offset.mean()
        self.standardised[:, 0] = level - offset
        reading = surface.read(np.arange(len(sets)), self.standardised)
        self.gradients, self._losses, self.test_errors = reading
        self._kept: dict[int, tuple[Ints, Gram | Root]] = {}

    def solve(self, cost: Cost, tolerance: float) -> None:
        before = np.full(len(self.standardised), np.inf)
        for _ in range(_MOST_STEPS):
            checkpoint()
            violations = cost.violation(self.standardised, self.gradients)
            if not np.isfinite(violations).all():
                break
            if not len(pending := np.flatnonzero(violations > tolerance)):
                return
            for place in pending[(violations > _SLOW * before)[pending]].tolist():
                self._kept.pop(place, None)
            before = violations
            aims = np.array([self._aim(place, cost, tolerance) for place in pending.tolist()])
            self._move(pending, aims, cost)
        raise NotConverged

    def _aim(self, place: int, cost: Cost, tolerance: float) -> Floats:
        now, gradient = self.standardised[place], self.gradients[place]
        columns = self._surface.candidates(now, gradient, cost)
        if place not in self._kept or not np.array_equal(self._kept[place][0], columns):
            self._kept[place] = columns, self._surface.curvature(place, now, columns)
        aim: Floats = now.copy()
        part = Cost(cost.l1[columns], cost.l2[columns])
        curvature = self._kept[place][1]
        aim[columns] = minimise(curvature, now[columns], gradient[columns], part, tolerance / 2)[0]
        return aim

    def _move(self, pending: Ints, aims: Floats, cost: Cost) -> None:
        """Goes half as far for as long as the objective would rise."""
        for _ in range(_MOST_HALVINGS):
            reading = self._surface.read(pending, aims)
            now = self._losses[pending] + cost.of(self.standardised[pending])
            better = reading.losses + cost.of(aims) <= now + 1e-10 * (abs(now) + 1e-3)
            for row, place in zip(np.flatnonzero(better), pending[better].tolist(), strict=True):
                self._learn(place, aims[row], reading.gradients[row])
                self.standardised[place], self.gradients[place] = aims[row], reading.gradients[row]
                self._losses[place] = reading.losses[row]
                self.test_errors[place] = reading.test_errors[row]
            if better.all():
                return
            pending = pending[~better]
            aims = (aims[~better] + self.standardised[pending]) / 2
        raise NotConverged

    def _learn(self, place: int, reached: Floats, gradient: Floats) -> None:
        columns, curvature = self._kept[place]
        if isinstance(curvature, Gram) and len(columns) == len(reached):
            move, change = reached - self.standardised[place], gradient - self.gradients[place]
            self._kept[place] = columns, curvature.corrected(move, change)

"""Newton's method with a penalty, advancing all training sets together."""

from collections import deque

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.progress import checkpoint
from core.stats.convergence import NotConverged
from core.stats.penalised.quadratic import Cost, Gram, Root, minimise
from core.stats.penalised.surfaces import Tall

_MOST_STEPS, _MOST_HALVINGS = 200, 40
_SLOW = 0.3  # a step that leaves this much of the violation calls for fresh curvature
# A step that changes the loss by this share lands so near the minimum that it needs no check.
_SHORT = 3e-6
_AMPLE = 1500  # rows for each coefficient. With fewer, old curvature deserves less trust
_AHEAD = np.array([1.0, -3.0, 3.0])  # continues a parabola through equally spaced points


class Newton:
    """Curvature is dear, so it is kept from step to step and lambda to lambda while it serves."""

    def __init__(self, surface: Tall) -> None:
        self._surface, self.scaling = surface, surface.scaling
        sets, problem = surface.sets, surface.sets.problem
        self.standardised = np.zeros_like(self.scaling.means)
        level = problem.link.of_mean(np.average(problem.y, weights=problem.weights, keepdims=True))
        offset = 0.0 if problem.offset is None else problem.offset.mean()
        self.standardised[:, 0] = level - offset
        self.test_errors, self._places = surface.test_errors, np.arange(len(sets))
        self.gradients, self._losses = surface.read(self._places, self.standardised)
        self._kept: dict[int, tuple[Ints, Gram | Root]] = {}
        self._trail: deque[Floats] = deque(maxlen=len(_AHEAD))
        plenty = len(problem.y) / problem.matrix.width / _AMPLE
        self._short = _SHORT * min(plenty, 1.0) ** 2
        if plenty >= 1 and self.scaling.factors.all():  # the sets then start much alike
            columns = np.arange(problem.matrix.width)
            shared = columns, surface.curvature(0, self.standardised[0], columns)
            self._kept = dict.fromkeys(range(len(sets)), shared)

    def solve(self, cost: Cost, tolerance: float, trusting: bool = False) -> Floats:
        """If `trusting`, a last short step is taken without reading the rows again."""
        before = np.full(len(self._places), np.inf)
        found, unsettled = self.standardised.copy(), np.ones(len(self._places), np.bool_)
        for steps in range(_MOST_STEPS):
            checkpoint()
            violations = cost.violation(self.standardised, self.gradients)
            if not np.isfinite(violations).all():
                break
            pending = np.flatnonzero(unsettled & (violations > tolerance))
            for place in pending.tolist():
                if violations[place] > _SLOW * before[place]:
                    self._kept.pop(place, None)
                found[place] = self._aim(place, cost, tolerance)
                unsettled[place] = not (trusting and self._is_near(place, found[place]))
            if not len(pending := pending[unsettled[pending]]):
                return found
            before = violations
            self._move(pending, found[pending], cost, rough=trusting and not steps)
            found[pending] = self.standardised[pending]
        raise NotConverged

    def follow(self, cost: Cost, tolerance: float) -> Floats:
        """For the next of evenly falling lambdas, mostly in one reading of the rows or none."""
        if len(self._trail) == len(_AHEAD):
            guesses = np.tensordot(_AHEAD, np.array(self._trail), 1)
            if not all(map(self._is_near, self._places.tolist(), guesses)):
                self._try(self._places, guesses, cost, rough=True)
        self._trail.append(self.solve(cost, tolerance, trusting=True))
        return self._trail[-1]

    def _is_near(self, place: int, aim: Floats) -> bool:
        if place not in self._kept:
            return False
        move, curvature = aim - self.standardised[place], self._kept[place][1]
        return bool(np.dot(move, curvature.times(move)) <= self._short * self._losses[place])

    def _aim(self, place: int, cost: Cost, tolerance: float) -> Floats:
        now, gradient = self.standardised[place], self.gradients[place]
        last = self._kept[place][0] if place in self._kept else np.arange(0)
        columns = self._surface.candidates(now, gradient, cost, last)
        if not np.array_equal(last, columns):
            self._kept[place] = columns, self._surface.curvature(place, now, columns)
        aim: Floats = now.copy()
        part = Cost(cost.l1[columns], cost.l2[columns])
        curvature = self._kept[place][1]
        aim[columns] = minimise(curvature, now[columns], gradient[columns], part, tolerance / 2)[0]
        return aim

    def _move(self, pending: Ints, aims: Floats, cost: Cost, rough: bool) -> None:
        """Goes half as far for as long as the objective would rise."""
        for halvings in range(_MOST_HALVINGS):
            if (better := self._try(pending, aims, cost, rough and not halvings)).all():
                return
            pending = pending[~better]
            start = self.standardised[pending]
            if not halvings:  # it may have been read roughly
                self.gradients[pending], self._losses[pending] = self._surface.read(pending, start)
            aims = (aims[~better] + start) / 2
        raise NotConverged

    def _try(self, places: Ints, aims: Floats, cost: Cost, rough: bool) -> Mask:
        """Moves the sets whose objective would not rise, and says which they are."""
        gradients, losses = self._surface.read(places, aims, rough)
        now = self._losses[places] + cost.of(self.standardised[places])
        better: Mask = losses + cost.of(aims) <= now + 1e-10 * (abs(now) + 1e-3)
        for row, place in zip(np.flatnonzero(better), places[better].tolist(), strict=True):
            self._learn(place, aims[row], gradients[row])
            self.standardised[place], self.gradients[place] = aims[row], gradients[row]
            self._losses[place] = losses[row]
        return better

    def _learn(self, place: int, reached: Floats, gradient: Floats) -> None:
        columns, curvature = self._kept.get(place, (np.arange(0), None))
        if isinstance(curvature, Gram) and len(columns) == len(reached):
            move, change = reached - self.standardised[place], gradient - self.gradients[place]
            self._kept[place] = columns, curvature.corrected(move, change)

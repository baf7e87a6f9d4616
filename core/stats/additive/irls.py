"""Penalised IRLS at given strengths, and Laplace's approximation to the restricted likelihood."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Mask
from core.stats.additive.smoothness import EXACT, Bends, NoNoise, Roughness, Trial
from core.stats.additive.solving import Quadratic, Smoothed
from core.stats.additive.theta import Counts, best_log_likelihood, with_better_theta
from core.stats.convergence import NotConverged
from core.stats.glm.problem import Problem, Step, step_from
from core.stats.gram import Response
from core.stats.least_squares import NotFinite, Solution, least_squares
from core.stats.matrix import Block, quadratic_form
from core.stats.sweep import blocks
from core.stats.triangular import inverse_root

_MOST_STEPS, _MOST_HALVINGS = 12, 30
_NUDGE = 1e-6
_HARMLESS = 1e-3  # a distance so short that rounding, or a new theta, could hide its gain


@dataclass(frozen=True, eq=False)
class Place:
    """Some coefficients and strengths, with what one pass over the rows found there."""

    problem: Problem
    roughness: Roughness
    free_dispersion: bool
    counts: Counts | None  # where there is a theta to estimate
    step: Step  # with the penalised columns held
    log_strengths: Floats | None = None  # by default middling
    tilt: Floats | None = None  # the slope of the log determinant in the coefficients

    @cached_property
    def dispersion(self) -> float:
        if not self.free_dispersion:
            return 1.0
        loss = self.step.solution.loss
        if self.log_strengths is not None:
            loss = self._penalised_loss(self.step, self.log_strengths)
        if not (dispersion := loss / self._df) > EXACT * self.problem.mean_weight:
            raise NoNoise
        return dispersion

    @cached_property
    def bends(self) -> Bends:
        return self._quadratic.bends(len(self.problem.y), self.dispersion, self.tilt)

    @cached_property
    def trial(self) -> Trial:
        logs = self.log_strengths
        return self.bends.at(self.bends.middling if logs is None else logs)

    @cached_property
    def goal(self) -> Smoothed:
        """Where Newton's step leads if the strengths stay."""
        return self.solved(self.trial)

    @cached_property
    def criterion(self) -> float:
        """Minus twice the restricted log-likelihood at the goal, if that is near."""
        held, loss = self.step.solution, self.trial.loss
        misfit = self._df * math.log(max(loss, 1e-300)) if self.free_dispersion else loss
        if self.counts:
            misfit -= 2 * best_log_likelihood(self.problem, self.counts)
        volume = np.linalg.slogdet(held.gram[np.ix_(~held.aliased, ~held.aliased)]).logabsdet
        if self.tilt is not None:
            volume += np.dot(self.tilt, self.goal.solution.coefficients - self.step.origin)
        return float(misfit + volume + self.trial.volume)

    def solved(self, trial: Trial) -> Smoothed:
        return self._quadratic.solved(trial, self.problem.matrix)

    def distance(self, goal: Smoothed) -> float:
        """Squared, in standard errors."""
        move = goal.solution.coefficients - self.step.origin
        return float(move @ goal.solution.gram @ move) / self.dispersion

    def towards(self, goal: Smoothed) -> Place:
        """As much of the way as lowers the penalised deviance."""
        problem, origin, held = self.problem, self.step.origin, self.step.solution.aliased
        loss = self._penalised_loss(self.step, goal.log_strengths)
        distance = self.distance(goal)
        if self.counts and distance < 0.1 * len(problem.y):  # else the goal is a guess
            problem = with_better_theta(problem, goal.solution, self.tilt, self.counts)
            if distance > _HARMLESS:
                loss += problem.deviance_at(origin) - self.step.solution.loss
        for halvings in range(_MOST_HALVINGS):
            with suppress(NotFinite):
                there = origin + (goal.solution.coefficients - origin) / 2**halvings
                step, tilt = measured(problem, there, held, goal)
                logs, harmless = goal.log_strengths, distance / 4**halvings <= _HARMLESS
                lower = self._penalised_loss(step, logs) < (math.inf if harmless else loss)
                if lower and np.array_equal(step.solution.aliased, held):
                    return replace(self, problem=problem, step=step, log_strengths=logs, tilt=tilt)
        raise NotConverged

    @property
    def _df(self) -> int:
        return len(self.problem.y) - self.step.solution.rank

    @cached_property
    def _quadratic(self) -> Quadratic:
        step = self.step
        return Quadratic(self.roughness, step.origin, step.solution, step.solution.loss - step.gain)

    def _penalised_loss(self, step: Step, log_strengths: Floats) -> float:
        squares = step.origin[self.roughness.bent] ** 2
        return step.solution.loss + float(np.dot(self.roughness.penalties(log_strengths), squares))


def at_penalties(problem: Problem, near: Solution, penalties: Floats) -> Floats | None:
    """The coefficients for a problem much like one that is solved; None if some do not exist."""
    coefficients, free = near.coefficients.copy(), ~near.aliased
    for _ in range(_MOST_STEPS):
        try:
            found = step_from(problem, coefficients, near.aliased | (penalties > 0)).solution
        except NotFinite:  # the last step gave some row a mean that it cannot have
            break
        gram = found.gram + np.diag(penalties)
        root = inverse_root(gram, np.where(free, 1e-13 * gram.diagonal(), np.inf))
        if not root.diagonal()[free].all():
            break
        whitened = np.dot(found.score - penalties * coefficients, root)
        coefficients += np.dot(root, whitened)
        if np.dot(whitened, whitened) < 1e-9 * near.loss / len(problem.y):
            return coefficients
    return None


def measured(
    problem: Problem, coefficients: Floats, held: Mask, near: Smoothed
) -> tuple[Step, Floats]:
    """The step with the observed information, and the slope of the penalised information's log
    determinant in the coefficients."""
    variances, at_edge = quadratic_form(problem.matrix, near.solution.root), problem.at_edge
    tilts: dict[int, Floats] = {}
    nearest, block_count = [], len(blocks(len(problem.y), len(problem.matrix.dense_columns)))

    def target(block: Block) -> Response:
        span, eta = block.span, problem.predictor(block, coefficients)
        mean = problem.link.mean(eta)
        residuals, weights = problem.observed(eta, mean, span)
        nearest.append(np.fmin.reduce(weights * residuals**2 / at_edge[span], initial=np.inf))
        if len(tilts) < block_count:  # least squares may take a second, exact pass
            nudge = _NUDGE if problem.link.asymptotic else _NUDGE * eta
            nudged = problem.observed(eta + nudge, problem.link.mean(eta + nudge), span)[1]
            tilts[span.start] = block.cross(variances(block) * (nudged - weights) / nudge)
        return Response(residuals, weights, float(problem.deviance(mean, span)))

    solution = least_squares(problem.matrix, target, aliased=held)
    tilt = np.sum([tilts[start] for start in sorted(tilts)], axis=0)
    return Step(coefficients, solution, min(nearest)), tilt

"""A penalised fit, from a least-squares step that held the penalised columns still."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.stats.additive.smoothness import Bends, Roughness, Trial
from core.stats.glm.problem import placed
from core.stats.large_products import multiplied
from core.stats.least_squares import Solution
from core.stats.matrix import Matrix


class Smoothed(NamedTuple):
    solution: Solution  # its Gram matrix and root include the penalty; its loss is the deviance
    penalties: Floats  # for each column
    information: Floats  # the Gram matrix without them
    log_strengths: Floats


@dataclass(frozen=True, eq=False)
class Quadratic:
    """The deviance near `origin`. However many other columns there are, each trial of the
    strengths then costs only what the penalised ones do."""

    roughness: Roughness
    origin: Floats
    held: Solution  # its coefficients are the move of the unpenalised columns
    loss: float  # after that move

    @cached_property
    def _lift(self) -> Floats:
        """How all coefficients follow each penalised one."""
        root, bent = self.held.root, self.roughness.bent
        lift: Floats = -multiplied(root, multiplied(root.T, self.held.gram[:, bent]))
        lift[bent] = np.eye(lift.shape[1])
        return lift

    def bends(self, rows: int, dispersion: float | None, tilt: Floats | None = None) -> Bends:
        lift, now = self._lift, self.origin[self.roughness.bent]
        gram, score = np.dot(self.held.gram[self.roughness.bent], lift), self.held.score @ lift
        whole = score + np.dot(gram, now)
        loss = self.loss + float(np.dot(score + whole, now))
        tilt = np.zeros(len(now)) if tilt is None else np.dot(tilt, lift)
        return Bends(self.roughness, gram, whole, loss, rows - self.held.rank, dispersion, tilt)

    def solved(self, trial: Trial, matrix: Matrix) -> Smoothed:
        held, bent = self.held, self.roughness.bent
        coefficients = self.origin + held.coefficients
        coefficients += np.dot(self._lift, trial.coefficients - self.origin[bent])
        root, penalties = held.root.copy(), np.zeros(len(bent))
        unused = np.flatnonzero(~root.any(axis=0))[: len(trial.factor)]
        root[:, unused] = np.dot(self._lift, trial.root)
        penalties[bent] = trial.penalties
        deviance = max(trial.loss - float(np.dot(penalties, coefficients**2)), 0.0)
        solution = replace(
            held.with_ridge(penalties),
            root=root,
            aliased=held.aliased & ~bent,
            residual_ss=deviance,
        )
        solution = placed(solution, coefficients, deviance, matrix)
        return Smoothed(solution, penalties, held.gram, trial.log_strengths)

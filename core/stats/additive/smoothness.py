"""Chooses each curve's smoothness by REML for one least-squares problem, without its rows."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from core.arrays import Floats, Ints, Mask
from core.progress import checkpoint
from core.stats.convergence import NotConverged

_MOST_STEPS, _MOST_HALVINGS = 200, 20
_LONGEST_STEP = 4.0
_LOOSEST, _FIRMEST = 30, 20  # log strengths beyond those that halve a coefficient
_LEVEL = 1e-7  # a slope of the criterion that counts as none
EXACT = 1e-13  # a share of the sum of squares that is lost in rounding


class NoNoise(ArithmeticError):
    """The outcome is reproduced exactly, so nothing tells how smooth to be."""


@dataclass(frozen=True, eq=False)
class Roughness:
    """The penalty: each curve's strength times the weighted squares of its coefficients."""

    weights: Floats  # for each column of the matrix; 0 where it is not penalised
    curves: tuple[Ints, ...]  # the columns of each, its straight line first

    @cached_property
    def bent(self) -> Mask:
        return self.weights > 0

    @cached_property
    def members(self) -> Floats:
        """1 where a curve, in a row, has a penalised column."""
        columns = np.flatnonzero(self.bent)
        return np.array([np.isin(columns, curve) for curve in self.curves], dtype=np.float64)

    def penalties(self, log_strengths: Floats) -> Floats:
        """For each penalised column."""
        penalties: Floats = np.dot(np.exp(log_strengths), self.members) * self.weights[self.bent]
        return penalties


class Trial(NamedTuple):
    """The fit at some strengths."""

    log_strengths: Floats
    penalties: Floats
    factor: Floats  # Cholesky's, of the penalised Gram matrix
    coefficients: Floats
    loss: float  # the penalty included
    volume: float  # the log determinant of the penalised Gram matrix, less that of the penalty
    criterion: float  # minus twice the restricted log-likelihood, up to a constant

    @property
    def root(self) -> Floats:
        """Of the inverse of that matrix."""
        return np.asarray(np.linalg.inv(self.factor), np.float64)


@dataclass(frozen=True, eq=False)
class Bends:
    """A problem in the penalised columns alone, from which all others have been projected."""

    roughness: Roughness
    gram: Floats
    score: Floats
    straight_loss: float  # with all their coefficients at zero
    df: float  # rows less unpenalised coefficients
    dispersion: float | None  # None to choose it too
    tilt: Floats  # the slope of the log determinant in the coefficients, through the weights

    @property
    def middling(self) -> Floats:
        """Log strengths that leave each curve about half of its freedom."""
        return self._halving(np.median)

    def best(self, start: Floats, reach: float = math.inf) -> Trial:
        """Within `reach` of the start's log strengths.

        The criterion can have several minima, and is level where a curve is straight. So without
        a limit, other places are tried for each curve in turn.
        """
        firm = self._halving(np.max)
        low, high = self._halving(np.min) - _LOOSEST, firm + _FIRMEST
        start = np.clip(start, low, high)
        limits = np.maximum(low, start - reach), np.minimum(high, start + reach)
        trial = self._descended(self.at(start), *limits)
        places = np.array([self.middling - 2, self.middling, firm, firm + 3, high])
        for curve in range(len(start) if math.isinf(reach) else 0):
            checkpoint()
            own = np.arange(len(start)) == curve
            others = map(self._tried, np.where(own, places, trial.log_strengths))
            other = min(filter(None, others), key=lambda each: each.criterion, default=trial)
            if other.criterion < trial.criterion - 1e-6:
                trial = self._descended(other, *limits)
        return trial

    def _descended(self, trial: Trial, low: Floats, high: Floats) -> Trial:
        """Newton's method on the logarithms of the strengths."""
        for _ in range(_MOST_STEPS):
            checkpoint()
            logs, (slope, curvature) = trial.log_strengths, self._slopes(trial)
            free = (abs(slope) > _LEVEL) & np.where(slope < 0, logs < high, logs > low)
            if not free.any():
                return trial
            move = np.zeros(len(logs))
            move[free] = _downhill(slope[free], curvature[np.ix_(free, free)])
            moves = (move / 2**halvings for halvings in range(_MOST_HALVINGS))
            tried = filter(None, (self._tried(np.clip(logs + each, low, high)) for each in moves))
            if not (better := next((t for t in tried if t.criterion < trial.criterion), None)):
                return trial  # as close as rounding allows
            trial = better
        raise NotConverged

    def at(self, log_strengths: Floats) -> Trial:
        if (trial := self._tried(log_strengths)) is None:
            raise NotConverged
        return trial

    def _tried(self, log_strengths: Floats) -> Trial | None:
        penalties = self.roughness.penalties(log_strengths)
        with suppress(np.linalg.LinAlgError):
            penalised = self.gram + np.diag(penalties)
            factor = np.asarray(np.linalg.cholesky(penalised, upper=True), np.float64)
            coefficients = scipy.linalg.cho_solve((factor.T, True), self.score, check_finite=False)
            loss = self.straight_loss - float(np.dot(self.score, coefficients))
            if self.dispersion is None:
                loss = max(loss, EXACT * self.straight_loss)
            misfit = loss / self.dispersion if self.dispersion else self.df * math.log(loss)
            volume = float(np.log(factor.diagonal() ** 2 / penalties).sum())
            criterion = misfit + volume + float(np.dot(self.tilt, coefficients))
            return Trial(log_strengths, penalties, factor, coefficients, loss, volume, criterion)
        return None

    def _halving(self, summary: Callable[[Floats], np.floating]) -> Floats:
        """For each curve, a summary of the log strengths that would halve each coefficient."""
        return np.array([summary(each) for each in self._log_balances])

    @cached_property
    def _log_balances(self) -> list[Floats]:
        squares, rough = abs(self.gram.diagonal()), self.roughness
        logs = np.log(np.maximum(squares, 1e-8 * squares.max() or 1) / rough.weights[rough.bent])
        return [logs[member > 0] for member in rough.members]

    def _slopes(self, trial: Trial) -> tuple[Floats, Floats]:
        """The criterion's gradient and Hessian, in units in which every penalty is 1."""
        members, units = self.roughness.members, np.sqrt(trial.penalties)
        root, bends = trial.root * units[:, None], trial.coefficients * units
        inverse, tilt = np.dot(root, root.T), np.dot(root, np.dot(self.tilt / units, root))
        dispersion = self.dispersion or trial.loss / self.df
        pull = bends / dispersion - tilt
        first = np.dot(members, pull * bends + inverse.diagonal())
        pairs = np.outer(pull, bends)
        second = np.diag(first) - members @ (inverse * (inverse + pairs + pairs.T)) @ members.T
        if self.dispersion is None:
            rises = np.dot(members, bends**2) / dispersion
            second -= np.outer(rises, rises) / self.df
        return first - members.sum(axis=1), second


def _downhill(slope: Floats, curvature: Floats) -> Floats:
    """Newton's move, turned round along any direction in which the criterion is concave."""
    values, axes = np.linalg.eigh(curvature)
    along = np.dot(slope, axes)
    move: Floats = -np.dot(
        axes, along / np.maximum(abs(values), abs(along) / _LONGEST_STEP + 1e-12)
    )
    return move

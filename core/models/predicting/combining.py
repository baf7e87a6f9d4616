"""From several linear predictors to answers that have no bounds: a logarithm, or log odds.

Limits are formed on those, so that a count stays above 0 and a probability within 0 and 1.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from core.arrays import Floats
from core.models.joint import Response

_TINY = 1e-300
_STEP = 1e-5


class Combination(Protocol):
    """Both take a line for each part."""

    def values(self, linear: Floats) -> Floats:
        """(outputs, rows)"""

    def slopes(self, linear: Floats) -> Floats:
        """(outputs, parts, rows)"""


@dataclass(frozen=True)
class LogMean:
    response: Response

    def values(self, linear: Floats) -> Floats:
        return np.log(np.maximum(self.response.means(linear), _TINY))

    def slopes(self, linear: Floats) -> Floats:
        means = np.maximum(self.response.means(linear), _TINY)
        return self.response.slopes(linear) / means[:, None]


@dataclass(frozen=True)
class LogOddsOfLevels:
    response: Response
    chosen: slice

    def values(self, linear: Floats) -> Floats:
        chances, against = self._chances(linear)
        return np.log(chances) - np.log(against)

    def slopes(self, linear: Floats) -> Floats:
        chances, against = self._chances(linear)
        return self.response.slopes(linear)[self.chosen] / (chances * against)[:, None]

    def _chances(self, linear: Floats) -> tuple[Floats, Floats]:
        """For and against. Adding up the other levels keeps the digits that 1 − p would lose."""
        chances = np.maximum(self.response.means(linear), _TINY)
        return chances[self.chosen], np.dot(1 - np.eye(len(chances))[self.chosen], chances)


@dataclass(frozen=True)
class LogOddsOfZero:
    response: Response

    def values(self, linear: Floats) -> Floats:
        logs = self.response.log_likelihoods(linear, np.zeros(linear.shape[1]))
        odds: Floats = logs - np.log(np.maximum(-np.expm1(logs), _TINY))
        return odds[None]

    def slopes(self, linear: Floats) -> Floats:
        steps = _STEP * np.eye(len(linear))[:, :, None]
        rises = [self.values(linear + step) - self.values(linear - step) for step in steps]
        return np.stack(rises, axis=1) / (2 * _STEP)

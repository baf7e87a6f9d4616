"""Flagging the cases at or above a threshold, and ways to choose one, each a quick search."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.stats.classification.ranking import Ranking, cases, rounded, share

NOBODY = math.inf
"""The threshold that flags no case."""
_SLACK = 1e-12  # 29% of 100 cases must be 29, not 28.999…


@dataclass(frozen=True)
class Confusion:
    """A rate is NaN when it would be a share of no cases."""

    caught: float
    missed: float
    false_alarms: float
    cleared: float

    @property
    def flagged(self) -> float:
        return self.caught + self.false_alarms

    @property
    def count(self) -> float:
        return self.flagged + self.missed + self.cleared

    @property
    def sensitivity(self) -> float:
        return share(self.caught, self.caught + self.missed)

    @property
    def specificity(self) -> float:
        return share(self.cleared, self.cleared + self.false_alarms)

    @property
    def precision(self) -> float:
        return share(self.caught, self.flagged)

    @property
    def accuracy(self) -> float:
        return (self.caught + self.cleared) / self.count

    @property
    def guessing_accuracy(self) -> float:
        """That of always guessing the commoner outcome."""
        return max(self.caught + self.missed, self.cleared + self.false_alarms) / self.count


@remembered
def _rising(ranked: Ranking) -> Floats:
    return -ranked.probabilities


def depth(ranked: Ranking, thresholds: Floats | float) -> Ints:
    """How many of the distinct probabilities are at or above each threshold."""
    return np.asarray(np.searchsorted(_rising(ranked), -thresholds, side="right"))


def confusion(ranked: Ranking, threshold: float) -> Confusion:
    at = depth(ranked, threshold)
    caught, alarms = float(ranked.events[at]), float(ranked.others[at])
    return Confusion(caught, ranked.event_count - caught, alarms, ranked.other_count - alarms)


def for_capacity(ranked: Ranking, capacity: float) -> float:
    """The lowest threshold that flags no more than so many. Cases that tie stay out together."""
    fitting = int(np.searchsorted(cases(ranked), capacity * (1 + _SLACK), side="right")) - 1
    return float(ranked.probabilities[fitting - 1]) if fitting else NOBODY


def for_sensitivity(ranked: Ranking, wanted: float) -> float:
    """The highest threshold that catches at least this share of the events."""
    needed = int(np.searchsorted(ranked.events, wanted * ranked.event_count * (1 - _SLACK)))
    return float(ranked.probabilities[needed - 1]) if needed else NOBODY


def for_costs(miss: float, false_alarm: float) -> float:
    """The probability from which flagging a case is expected to cost no more than leaving it."""
    return float(rounded(1 / (1 + miss / false_alarm)))


def net_benefit(ranked: Ranking, thresholds: Floats) -> tuple[Floats, Floats]:
    """Events caught less false alarms at the threshold's odds, per case: by model, and for all."""
    at, odds = depth(ranked, thresholds), thresholds / (1 - thresholds)
    by_model = (ranked.events[at] - odds * ranked.others[at]) / ranked.count
    return by_model, (ranked.event_count - odds * ranked.other_count) / ranked.count

"""Outcomes with their probabilities, and the one sort that curves and thresholds are read from."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.cache import remembered

_STEPS = 1e12  # rows with equal predictors must tie, whatever their last bits


@dataclass(frozen=True, eq=False)
class Forecast:
    """At least one row. Each stands for `weights` cases, of which a share `outcomes` are events."""

    outcomes: Floats
    probabilities: Floats
    weights: Floats | None = None


@dataclass(frozen=True, eq=False)
class Ranking:
    """The distinct probabilities, highest first. Total [k] covers the first k, so [0] is 0."""

    probabilities: Floats
    events: Floats
    others: Floats

    @property
    def event_count(self) -> float:
        return float(self.events[-1])

    @property
    def other_count(self) -> float:
        return float(self.others[-1])

    @property
    def count(self) -> float:
        return self.event_count + self.other_count

    @property
    def has_both(self) -> bool:
        return self.event_count > 0 and self.other_count > 0


def rounded(probabilities: Floats | float) -> Floats:
    return np.asarray(np.rint(probabilities * _STEPS) / _STEPS)


@remembered
def ranking(forecast: Forecast) -> Ranking:
    outcomes, weights = forecast.outcomes, forecast.weights
    keys = np.rint(forecast.probabilities * -_STEPS).astype(np.int64)
    is_event = outcomes == 1
    if weights is None and (is_event | (outcomes == 0)).all():
        keys <<= 1
        keys |= is_event  # the outcome rides along, as sorting is far quicker than ordering
        keys.sort()
        events: Floats | Ints = keys & 1
        others = 1 - events
        keys >>= 1
    else:
        order = np.argsort(keys)
        keys, cases = keys[order], 1.0 if weights is None else weights[order]
        events = _whole_if_nearly(outcomes[order] * cases)
        others = cases - events
    is_cut = np.r_[True, keys[1:] != keys[:-1], True]
    totals = (np.cumulative_sum(each, include_initial=True)[is_cut] for each in (events, others))
    return Ranking(-keys[is_cut[1:]] / _STEPS, *(total.astype(np.float64) for total in totals))


def _whole_if_nearly(counts: Floats) -> Floats:
    """A share times its trials is a hair off the events that it came from."""
    whole = np.rint(counts)
    return np.where(abs(counts - whole) <= 1e-15 * whole, whole, counts)


@remembered
def cases(ranked: Ranking) -> Floats:
    """Events and others together."""
    return ranked.events + ranked.others


def share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def rows_of_cell(forecast: Forecast, threshold: float, *, event: bool, flagged: bool) -> Mask:
    """The rows that have a case in one cell of the confusion table."""
    has_case = forecast.outcomes > 0 if event else forecast.outcomes < 1
    rows: Mask = has_case & ((rounded(forecast.probabilities) >= threshold) == flagged)
    return rows

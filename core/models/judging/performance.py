"""How near predictions come to the outcomes. Each measure comes with its standard error."""

import math
from collections.abc import Callable
from functools import wraps

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.models.judging.scored import Scored
from core.stats.averages import Averager, Measured
from core.stats.classification import curves
from core.stats.classification.ranking import ranking, rounded
from core.stats.classification.scores import log_chances
from core.stats.classification.thresholds import depth

_WILD = 1e9


@remembered
def averager(scored: Scored) -> Averager:
    return Averager(len(scored), scored.weights, scored.clusters)


def by_row(values: Floats) -> Floats:
    means: Floats = values[0] if len(values) == 1 else values.mean(axis=0)
    return means


def _measure(compute: Callable[[Scored], Measured]) -> Callable[[Scored], Measured]:
    @wraps(compute)
    def quietly(scored: Scored) -> Measured:
        with np.errstate(all="ignore"):
            return compute(scored)

    return remembered(quietly)


@remembered
def wild_rows(scored: Scored) -> Ints:
    """Those predicted so far out, as a log link can, that the size of the error means nothing."""
    if scored.distribution is None and scored.log_masses is None:
        return scored.rows[:0]
    tame = abs(scored.predicted) <= _WILD * max(float(scored.observed.max()), 1.0)
    wild: Ints = scored.rows[~tame.all(axis=0)]
    return wild


def squared_errors(scored: Scored) -> Floats:
    """Of several levels, the sum of theirs."""
    squares = by_row((scored.targets - scored.predicted) ** 2)
    total: Floats = np.atleast_2d(squares).sum(axis=0)
    return total


@_measure
def mean_squared_error(scored: Scored) -> Measured:
    return averager(scored).mean(squared_errors(scored), "log")


def rmse(scored: Scored) -> Measured:
    square = mean_squared_error(scored)
    root = math.sqrt(square.estimate)
    return square._replace(estimate=root, error=square.error / (2 * root) if root else math.nan)


@_measure
def mae(scored: Scored) -> Measured:
    return averager(scored).mean(by_row(abs(scored.observed - scored.predicted)), "log")


@_measure
def mean_error(scored: Scored) -> Measured:
    return averager(scored).mean(by_row(scored.observed - scored.predicted))


@_measure
def mean_observed(scored: Scored) -> Measured:
    y = by_row(scored.observed)
    if scored.events is None:
        return averager(scored).mean(y)
    return averager(scored).share(y, np.ones_like(y), independent=scored.independent)


@_measure
def mean_deviance(scored: Scored) -> Measured:
    assert scored.distribution is not None
    means = np.where(scored.predicted > 0, scored.predicted, np.nan)
    each = scored.distribution.unit_deviance(scored.observed, means)
    return averager(scored).mean(by_row(each), "log")


def log_losses(scored: Scored) -> Floats:
    assert scored.log_masses is not None
    return -by_row(scored.log_masses)


@_measure
def log_score(scored: Scored) -> Measured:
    return averager(scored).mean(log_losses(scored), "log")


@_measure
def unexplained(scored: Scored) -> Measured:
    """1 − R²: the squared errors as a share of the baseline's, or else of those about the mean."""
    usual = mean_observed(scored).estimate if scored.baseline is None else scored.baseline
    return averager(scored).ratio(squared_errors(scored), by_row((scored.observed - usual) ** 2))


@_measure
def brier(scored: Scored) -> Measured:
    within = by_row(scored.observed * (1 - scored.observed))  # among a row's trials
    return averager(scored).mean(squared_errors(scored) + within, "log")


@_measure
def log_loss(scored: Scored) -> Measured:
    losses = abs(by_row(log_chances(scored.observed, scored.predicted)))
    return averager(scored).mean(losses, "log")


@_measure
def observed_over_expected(scored: Scored) -> Measured:
    return averager(scored).ratio(by_row(scored.observed), by_row(scored.predicted))


@_measure
def auc(scored: Scored) -> Measured:
    """With DeLong's error, or where cases are related, Obuchowski's extension of it."""
    ranked = ranking(scored.forecast)
    area = curves.auc(ranked)
    if scored.independent or not ranked.has_both:
        return Measured(area.estimate, area.error)
    y, at = scored.observed, depth(ranked, rounded(scored.predicted))
    others_below = 1 - (ranked.others[at] + ranked.others[at - 1]) / (2 * ranked.other_count)
    events_above = (ranked.events[at] + ranked.events[at - 1]) / (2 * ranked.event_count)
    pull = y * (others_below - area.estimate) / ranked.event_count
    pull += (1 - y) * (events_above - area.estimate) / ranked.other_count
    mean = averager(scored)
    return Measured(area.estimate, mean.error_of_total(by_row(pull)), mean.units - 1)


def rates(scored: Scored, threshold: float) -> dict[str, Measured]:
    y, flagged = scored.observed, (_rounded(scored) >= threshold).astype(np.float64)
    events, flags, caught = by_row(y), by_row(flagged), by_row(y * flagged)
    shares = {
        "share_flagged": (flags, np.ones_like(flags)),
        "sensitivity": (caught, events),
        "specificity": (1 - events - flags + caught, 1 - events),
        "precision": (caught, flags),
    }
    share = averager(scored).share
    return {key: share(*pair, independent=scored.independent) for key, pair in shares.items()}


@remembered
def _rounded(scored: Scored) -> Floats:
    return rounded(scored.predicted)

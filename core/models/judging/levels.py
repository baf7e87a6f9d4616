"""How near the probabilities of several levels come to the level that occurred."""

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.models.judging.performance import averager, by_row
from core.models.judging.scored import Scored
from core.stats.averages import Measured
from core.stats.classification.ranking import rounded


@remembered
def likeliest(scored: Scored) -> Ints:
    """For each repeat and row. A tie goes to the earlier level."""
    found: Ints = rounded(scored.predicted).argmax(axis=1)
    return found


def accuracy(scored: Scored) -> Measured:
    right = by_row((likeliest(scored) == scored.observed).astype(np.float64))
    return averager(scored).share(right, np.ones_like(right), independent=scored.independent)


def log_loss(scored: Scored) -> Measured:
    with np.errstate(all="ignore"):
        given = np.sum(scored.predicted, axis=1, where=scored.targets == 1)
        return averager(scored).mean(by_row(abs(np.log(given))), "log")


def ranked_score(scored: Scored) -> Measured:
    """The Brier score of “at most this level”, averaged over the cuts between the levels."""
    gaps = np.cumsum(scored.predicted - scored.targets, axis=1)[:, :-1]
    return averager(scored).mean(by_row((gaps**2).mean(axis=1)), "log")


def confusion(scored: Scored) -> Floats:
    """Cases by the level observed and the level found likeliest, as the mean of any repeats."""
    count = len(scored.levels)
    cells = scored.observed.astype(np.intp) * count + likeliest(scored)
    totals: Floats = np.mean([np.bincount(own, scored.weights, count**2) for own in cells], axis=0)
    return totals.reshape(count, count)

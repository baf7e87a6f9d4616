"""ROC and precision-recall curves, and the areas under them. They need both outcomes to occur."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.stats.classification.ranking import Ranking, cases
from core.stats.tails import critical_value

_MOST_CORNERS = 1000
_THINNED = 120


@dataclass(frozen=True)
class Area:
    estimate: float
    error: float  # NaN with fewer than two cases of either outcome

    def limits(self, level: float) -> tuple[float, float]:
        """NaN where no error can be estimated, as when the outcomes do not overlap at all."""
        if not self.error > 0:
            return math.nan, math.nan
        margin = critical_value(level, math.inf) * self.error
        return max(self.estimate - margin, 0.0), min(self.estimate + margin, 1.0)


@remembered
def auc(ranked: Ranking) -> Area:
    """The area under the ROC curve, with ties counting half, and DeLong's standard error."""
    if not ranked.has_both:
        return Area(math.nan, math.nan)
    area, among_others = _placements(ranked.others, ranked.events)
    _, among_events = _placements(ranked.events, ranked.others)
    return Area(area, math.sqrt(among_others + among_events))


def _placements(own: Floats, rivals: Floats) -> tuple[float, float]:
    """The mean share of rivals that rank above a case, and the variance of that mean."""
    counts, above = np.diff(own), rivals[1:] + rivals[:-1]
    mean = float(np.dot(counts, above) / own[-1])
    above -= mean
    above *= above
    spread = float(np.dot(counts, above) / (own[-1] - 1)) if own[-1] > 1 else math.nan
    scale = 2 * float(rivals[-1])
    return mean / scale, spread / float(own[-1]) / scale**2


@remembered
def roc_curve(ranked: Ranking) -> tuple[Floats, Floats]:
    """False and true positive rates. A long curve is thinned, and keeps its area exactly."""
    x, y = ranked.others / ranked.other_count, ranked.events / ranked.event_count
    across, up = np.diff(x), np.diff(y)
    flat, upright = up == 0, across == 0
    is_corner = np.r_[True, ~(flat[1:] & flat[:-1] | upright[1:] & upright[:-1]), True]
    if np.count_nonzero(is_corner) <= _MOST_CORNERS:
        return x[is_corner], y[is_corner]
    kept = _evenly(x + y)
    areas = np.add.reduceat(across * (y[1:] + y[:-1]), kept[:-1]) / 2
    x, y = x[kept], y[kept]
    # One point on the other diagonal of each stretch's box gives the stretch its true area.
    across, up = np.diff(x), np.diff(y)
    box = across * up
    filled = np.divide(areas - across * y[:-1], box, out=np.zeros_like(box), where=box > 0)
    filled, between = filled.clip(0, 1), np.arange(1, len(x))
    return np.insert(x, between, x[1:] - filled * across), np.insert(
        y, between, y[:-1] + filled * up
    )


def _evenly(rising: Floats) -> Ints:
    """Positions at about equal steps in the values, with both ends."""
    found = np.searchsorted(rising, np.linspace(rising[0], rising[-1], _THINNED))
    return np.union1d(found, [len(rising) - 1])


@remembered
def precision_recall_curve(ranked: Ranking) -> tuple[Floats, Floats]:
    """Steps: each gain in recall has the precision of the threshold that brought it."""
    gains = 1 + np.flatnonzero(np.diff(ranked.events))
    if len(gains) > _MOST_CORNERS // 2:
        gains = gains[_evenly(ranked.events[gains])]
    recall = np.r_[0.0, ranked.events[gains] / ranked.event_count]
    return recall.repeat(2)[1:-1], (ranked.events[gains] / cases(ranked)[gains]).repeat(2)


@remembered
def average_precision(ranked: Ranking) -> float:
    precision = ranked.events[1:] / cases(ranked)[1:]
    return float(np.dot(np.diff(ranked.events), precision)) / ranked.event_count

"""Whether events happen as often as their probabilities say."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.stats.classification.ranking import Ranking, cases
from core.stats.tails import critical_value

GROUPS = 10
_FINE_BINS = 400
_WINDOWS = 60


@dataclass(frozen=True, eq=False)
class Rates:
    """The mean probability and the share of events in sets of cases, lowest probability first."""

    predicted: Floats
    observed: Floats
    sizes: Floats

    def limits(self, level: float) -> tuple[Floats, Floats]:
        """Wilson's, which stay within 0 and 1 and keep a width where no event was seen."""
        pull = critical_value(level, math.inf) ** 2 / self.sizes
        centre = self.observed + pull / 2
        margin = np.sqrt(pull * (self.observed * (1 - self.observed) + pull / 4))
        return (centre - margin).clip(0) / (1 + pull), ((centre + margin) / (1 + pull)).clip(max=1)


@remembered
def grouped_rates(ranked: Ranking) -> Rates:
    """Ten groups of about equal size, or each distinct probability if there are no more."""
    if len(ranked.probabilities) <= GROUPS:
        return _pooled(ranked, np.arange(len(ranked.probabilities)) / GROUPS, GROUPS * 2)[0]
    return _pooled(ranked, _ranks(ranked), GROUPS)[0]


@remembered
def smoothed_rates(ranked: Ranking) -> Rates:
    """Both rates within a moving bell-shaped window. It needs two distinct probabilities.

    As the probabilities are averaged just as the outcomes are, smoothing never bends a calibrated
    forecast off the diagonal. The window moves by rank and by probability alike, so that it
    neither skips the crowd nor blurs a long tail.
    """
    highest, lowest = ranked.probabilities[[0, -1]]
    places = (_ranks(ranked) + (highest - ranked.probabilities) / (highest - lowest)) / 2
    bins, centres = _pooled(ranked, places, _FINE_BINS)
    width = 0.35 * max(ranked.count, 1) ** -0.2
    windows = np.linspace(centres[0], centres[-1], _WINDOWS)
    distances = ((windows[:, None] - centres) / max(width, 0.02)) ** 2
    kernel = np.exp((distances.min(axis=1, keepdims=True) - distances) / 2)
    totals = kernel @ bins.sizes
    predicted, observed = (kernel @ (bins.sizes * rate) for rate in (bins.predicted, bins.observed))
    effective = totals**2 / (kernel**2 @ bins.sizes)
    return Rates(predicted / totals, (observed / totals).clip(0, 1), effective)


def _ranks(ranked: Ranking) -> Floats:
    return (cases(ranked)[1:] + cases(ranked)[:-1]) / (2 * ranked.count)


def _pooled(ranked: Ranking, places: Floats, count: int) -> tuple[Rates, Floats]:
    """The rates within equal stretches of places from 0 to 1, and where each stretch starts."""
    ends = np.union1d(np.searchsorted(places, np.arange(count) / count), [len(places)])
    sizes = np.diff(cases(ranked)[ends])
    expected = np.add.reduceat(np.diff(cases(ranked)) * ranked.probabilities, ends[:-1])
    observed = (np.diff(ranked.events[ends]) / sizes).clip(0, 1)
    return Rates((expected / sizes)[::-1], observed[::-1], sizes[::-1]), places[ends[:-1]][::-1]

"""Weighted means with limits, for rows that may be related within clusters."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.stats.classification.calibration import Rates
from core.stats.tails import critical_value


class Measured(NamedTuple):
    """NaN stands for what does not exist."""

    estimate: float
    error: float = math.nan
    df: float = math.inf
    scale: str = "plain"  # on which its limits are formed: "plain", "log" or "share"
    cases: float = math.nan  # of a share: as many independent cases would be as precise

    def limits(self, level: float) -> tuple[float, float]:
        if self.scale == "share" and self.cases > 0:
            share = np.array([self.estimate])
            low, high = Rates(share, share, np.array([self.cases])).limits(level)
            return float(low[0]), float(high[0])
        if not (0 < self.error < math.inf and math.isfinite(self.estimate)):
            return math.nan, math.nan
        margin = critical_value(level, self.df) * self.error
        if self.scale == "log":
            factor = math.exp(min(margin / self.estimate, 20))
            return self.estimate / factor, self.estimate * factor
        return self.estimate - margin, self.estimate + margin


@dataclass(frozen=True, eq=False)
class Averager:
    count: int
    weights: Floats | None = None
    clusters: Ints | None = None

    @cached_property
    def units(self) -> int:
        if self.clusters is None:
            return self.count
        return int(np.count_nonzero(np.bincount(self.clusters)))

    def total(self, values: Floats) -> float:
        return float(values.sum() if self.weights is None else np.dot(self.weights, values))

    def error_of_total(self, deviations: Floats) -> float:
        if self.weights is not None:
            deviations = deviations * self.weights
        if self.clusters is not None:
            deviations = np.bincount(self.clusters, deviations).astype(np.float64)
        if self.units < 2:
            return math.nan
        return math.sqrt(np.dot(deviations, deviations) * self.units / (self.units - 1))

    def mean(self, values: Floats, scale: str = "plain") -> Measured:
        whole = self.count if self.weights is None else float(self.weights.sum())
        mean = self.total(values) / whole
        return Measured(mean, self.error_of_total(values - mean) / whole, self.units - 1, scale)

    def ratio(self, parts: Floats, wholes: Floats, scale: str = "log") -> Measured:
        if not (whole := self.total(wholes)) > 0:
            return Measured(math.nan)
        ratio = self.total(parts) / whole
        error = self.error_of_total(parts - ratio * wholes) / whole
        return Measured(ratio, error, self.units - 1, scale)

    def share(self, parts: Floats, wholes: Floats, *, independent: bool) -> Measured:
        """Its limits are Wilson's, on the effective number of cases."""
        if not (whole := self.total(wholes)) > 0:
            return Measured(math.nan)
        share, cases = min(self.total(parts) / whole, 1.0), whole
        if not independent:
            error = self.ratio(parts, wholes).error
            present = wholes > 0 if self.clusters is None else np.bincount(self.clusters, wholes)
            cases = int(np.count_nonzero(present))  # all that can be counted on if no case differs
            if error > 0:
                cases = min(share * (1 - share) / error**2, int(np.count_nonzero(wholes)))
            cases = cases if self.units > 1 else math.nan
        return Measured(share, scale="share", cases=cases)

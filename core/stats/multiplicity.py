"""Tests and limits that hold for a whole set of comparisons at once."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import scipy

from core.arrays import Floats
from core.stats.tails import critical_value, two_sided_p

_NORMAL_GRID = np.linspace(-8.5, 8.5, 137)
_SPREAD_POINTS = 160
_NEGLIGIBLE = 1e-14


class Adjustment(Protocol):
    def p_values(self, statistics: Floats, df: float) -> Floats: ...

    def critical_value(self, level: float, df: float) -> float: ...


@dataclass(frozen=True)
class Sidak:
    """Safe however the comparisons are correlated. For a single one it changes nothing."""

    comparisons: int

    def p_values(self, statistics: Floats, df: float) -> Floats:
        with np.errstate(divide="ignore"):
            log_none: Floats = self.comparisons * np.log1p(-two_sided_p(statistics, df))
        return np.asarray(-np.expm1(log_none), dtype=np.float64)

    def critical_value(self, level: float, df: float) -> float:
        return critical_value(level ** (1 / self.comparisons), df)


@dataclass(frozen=True)
class Tukey:
    """For all pairs among some means. scipy's studentised range takes 20 ms for each value."""

    means: int

    def p_values(self, statistics: Floats, df: float) -> Floats:
        spreads, shares = _estimated_spreads(df)
        widths = np.multiply.outer(math.sqrt(2) * abs(statistics), spreads)
        chances = np.array([np.dot(shares, self._range_beyond(each)) for each in widths])
        return np.asarray(chances.clip(0, 1), dtype=np.float64)

    def critical_value(self, level: float, df: float) -> float:
        def excess(statistic: float) -> float:
            return float(self.p_values(np.array([statistic]), df)[0]) - (1 - level)

        above = 1.01 * Sidak(math.comb(self.means, 2)).critical_value(level, df)
        return float(scipy.optimize.brentq(excess, 0, above, xtol=1e-10))

    def _range_beyond(self, widths: Floats) -> Floats:
        """Given the largest of the standard normals, some other must lie further below it."""
        z, others = _NORMAL_GRID, self.means - 1
        below = scipy.special.ndtr(z)
        within = below - scipy.special.ndtr(z - widths[:, None])
        density = np.exp(-(z**2) / 2) * (z[1] - z[0]) / math.sqrt(2 * math.pi)
        chances: Floats = self.means * np.dot(below**others - within**others, density)
        return chances


def _estimated_spreads(df: float) -> tuple[Floats, Floats]:
    """Values of s/σ with their probabilities, evenly spaced in the logarithm."""
    if math.isinf(df):
        return np.ones(1), np.ones(1)
    ends = np.log(scipy.special.chdtri(df, [1 - _NEGLIGIBLE, _NEGLIGIBLE]) / df)
    logs = np.linspace(ends[0], ends[1], _SPREAD_POINTS * (1 if df > 8 else 4))
    shares = np.exp(df / 2 * (logs - np.expm1(logs)))
    return np.exp(logs / 2), shares / shares.sum()

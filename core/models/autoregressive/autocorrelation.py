"""How alike residuals are some steps apart, counting across gaps and never across series."""

import math
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.models.autoregressive.fit import SerialFit
from core.models.residuals import pearson_residuals
from core.stats.sweep import summed, sweep
from core.stats.tails import chi_square_p

_MOST_LAGS = 30


class Memory(NamedTuple):
    """From one step on. Without gaps, these are the usual autocorrelations."""

    correlations: Floats  # NaN where no two rows are that far apart
    pairs: Floats
    scores: Floats  # standard normal if the errors are independent

    def ljung_box(self, estimated: int) -> tuple[float, int, float]:
        """The statistic, df and p, once so many correlations have been estimated."""
        statistic = float(np.nansum(self.scores**2))
        df = max(int(np.count_nonzero(self.pairs)) - estimated, 0)
        return statistic, df, chi_square_p(statistic, df) if df > 0 else math.nan


@remembered
def memory_before(fit: SerialFit) -> Memory:
    return _memory(fit, pearson_residuals(fit.ordinary))


@remembered
def memory_after(fit: SerialFit) -> Memory:
    return _memory(fit, pearson_residuals(fit))


def _memory(fit: SerialFit, residuals: Floats) -> Memory:
    chain, order, n = fit.serial.chain, fit.timeline.order, fit.n
    steps = chain.gaps[chain.gap_of[order]]
    steps = steps if chain.even else np.where(np.isinf(steps), steps, 1.0)
    elapsed = np.cumsum(np.where(np.isinf(steps), 0.0, steps))
    longest = int((elapsed - np.maximum.accumulate(elapsed * np.isinf(steps))).max())
    count = min(int(10 * math.log10(n)), longest, _MOST_LAGS)
    values, lags = residuals[order] - residuals.mean(), np.arange(1, count + 1)
    places = np.cumsum(np.minimum(steps, count + 1).astype(np.intp))

    def visit(span: slice) -> tuple[Floats, ...]:
        """Lays the residuals, and ones to count them, on a grid of steps that is 0 in the gaps."""
        rows = slice(max(span.start - count, 0), span.stop)
        at = places[rows] - places[rows.start] + count
        grid = np.zeros((2, at[-1] + 1))
        grid[0, at], grid[1, at] = values[rows], 1.0
        first = at[span.start - rows.start]
        lagged = [np.vecdot(grid[:, first:], grid[:, first - lag : -lag]) for lag in lags]
        return tuple(np.reshape(lagged, (count, 2)).T)

    sums, pairs = summed(sweep(n, count, visit))
    means = sums / np.where(pairs > 0, pairs, np.nan) / np.mean(values**2)
    correlations = np.clip(means * pairs / (pairs + lags), -1, 1)
    return Memory(correlations, pairs, means * np.sqrt(pairs * (n + 2) / n))

"""Ways in which a correlation misleads.

Each must be both too large to ignore and too clear to be chance: the first keeps a million
harmless rows quiet, and the second a dozen. x and y are z-scores of complete rows, and `chance`
is how often a check may speak up about normal data.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from core.arrays import Floats
from core.stats.correlation.pearson import pearson, standardised
from core.stats.smoother import extremes

CHANCE = 0.01
_LEAST_ROWS = 6
_LEAST_SHIFT = 0.1  # in r
_LEAST_GAP = 0.15  # between r and rho
_LEAST_MOVE = 0.01  # of a confidence limit
_MOST_SKEWNESS, _MOST_KURTOSIS = 1.5, 4.0
_CURVE_ROWS = 20_000
_FAR = 3.0  # SDs


@dataclass(frozen=True)
class Curve:
    degree: int
    line_share: float  # of the variance of y
    curve_share: float


@dataclass(frozen=True)
class NonNormal:
    column: int | None  # 0 for x, 1 for y, None if only their joint shape is at fault
    skewed: bool
    widening: float  # how many times wider the limits are without assuming normality


def lone_row(x: Floats, y: Floats, r: float, chance: float) -> int | None:
    """A row that lies far outside the cloud of the others, and moves r on its own."""
    n = len(x)
    if n < _LEAST_ROWS - 1:
        return None
    distances = x * x + (y - r * x) ** 2 / max(1 - r * r, 1e-12)
    for position in extremes(distances, 2).tolist():
        share = distances[position] / (n - 1)  # Beta(1, (n - 3) / 2) for normal data
        if share < _LEAST_SHIFT / 4 or n * max(1 - share, 0) ** ((n - 3) / 2) > chance:
            break
        without = pearson([np.delete(x, position), np.delete(y, position)]).estimate[0, 1]
        if np.isnan(without) or abs(without - r) >= _LEAST_SHIFT:
            return int(position)
    return None


def curve(x: Floats, y: Floats, least_gain: float, chance: float) -> Curve | None:
    """A bend that accounts for at least this much more of the variance of y than a line does."""
    if len(x) > _CURVE_ROWS:
        sample = np.random.default_rng(0).integers(len(x), size=_CURVE_ROWS)
        x, y = x[sample], y[sample]
    found, bulk = _bend(x, y, least_gain, chance), np.abs(x) < _FAR
    if found is None or bulk.all():
        return found
    # A knot of outliers can be reached by a curve too, so the other rows must bend without it.
    return found if _bend(standardised(x[bulk])[0], y[bulk], least_gain / 2, 5 * CHANCE) else None


def _bend(x: Floats, y: Floats, least_gain: float, chance: float) -> Curve | None:
    n = len(x)
    if n < _LEAST_ROWS:
        return None
    inner = np.clip(x, -_FAR, _FAR)  # or the powers of a long tail would fit that tail alone
    basis, triangle = np.linalg.qr(np.array([np.ones(n), x, inner**2, inner * inner * inner]).T)
    size = int(np.cumprod(np.abs(triangle.diagonal()) > 1e-7).sum())
    basis, y = basis[:, :size], y - y.mean()
    effects = y @ basis
    bend, total = effects[2:], float(y @ y)
    if bend @ bend <= least_gain * total:
        return None
    errors = y - basis @ effects
    # An uneven spread passes for a bend under the classical test, so HC3's must agree with it.
    weighted = basis[:, 2:].T * errors / np.maximum(1 - np.vecdot(basis, basis), 1e-9)
    floor = 1e-12 * total
    robust = bend @ np.linalg.solve(weighted @ weighted.T + floor * np.eye(size - 2), bend)
    classical = bend @ bend / (errors @ errors / (n - size) + floor)
    if special.fdtrc(size - 2, n - size, min(robust, classical) / (size - 2)) > chance:
        return None
    degree = 2 if bend[0] ** 2 > 0.8 * (bend @ bend) else 3
    return Curve(degree, effects[1] ** 2 / total, float(effects @ effects) / total)


def disagree(r: float, rho: float, n: int, chance: float) -> bool:
    # For normal data the gap has an SD of at most about 0.45 / sqrt(n).
    return bool(abs(r - rho) > max(_LEAST_GAP, _margin(0.45, n, chance)))


def non_normal(x: Floats, y: Floats, r: float, chance: float) -> NonNormal | None:
    """A shape that Fisher's limits do not allow for, while they are wide enough to matter."""
    n = len(x)
    if n < _LEAST_ROWS or abs(r) == 1:
        return None
    squares = (x * x, y * y)
    influence = (x * y - r / 2 * (squares[0] + squares[1])) / (1 - r * r)
    widening = float(np.sqrt(np.dot(influence, influence) / n))
    half_width = 1.96 * (1 - r * r) / np.sqrt(n)
    # A sample understates its own tails, so a clearly odd shape is presumed to cost a quarter.
    if half_width * max(widening - 1, 0.25) < _LEAST_MOVE:
        return None
    for column, (values, square) in enumerate(zip((x, y), squares, strict=True)):
        skewness, kurtosis = np.dot(square, values) / n, np.dot(square, square) / n - 3
        if kurtosis + 2 - skewness**2 < 1e-6:  # which holds only for a column with two values
            continue
        # Both are far from normally distributed, so their usual errors are widened.
        skewed = abs(skewness) > max(_MOST_SKEWNESS, _margin(1.2 * 6**0.5, n, chance))
        if skewed or kurtosis > max(_MOST_KURTOSIS, _margin(2 * 24**0.5, n, chance)):
            return NonNormal(column, bool(skewed), widening)
    uneven = widening > 1 + max(0.3, _margin(1.5, n, chance))
    return NonNormal(None, False, widening) if uneven else None


def reverses(overall: float, within: float, p_value: float) -> bool:
    """Whether a correlation within groups clearly runs against the overall one."""
    large = abs(within) >= _LEAST_SHIFT and abs(within - overall) >= 2 * _LEAST_SHIFT
    return bool(overall * within < 0 and large and p_value < 2 * CHANCE)


def _margin(sd: float, n: int, chance: float) -> float:
    return float(-special.ndtri(chance / 2) * sd / np.sqrt(n))

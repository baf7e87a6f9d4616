"""How a mixed model shares out the variance."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np
import scipy

from core.arrays import Floats
from core.cache import remembered
from core.models.inference.measures import adjusted_r_squared, r_squared
from core.models.inference.particulars import Particular, particulars
from core.models.mixed.fit import MixedFit, RandomEffects
from core.models.residuals import linear_predictor
from core.stats.tails import critical_value

_LEAST_DF = 1.0


class Shares(NamedTuple):
    """Variances of the outcome, averaged over the rows (Nakagawa and Schielzeth; Johnson)."""

    fixed: float
    groups: list[float]  # for each grouping
    residual: float

    @property
    def unexplained(self) -> float:
        return sum(self.groups) + self.residual

    @property
    def intraclass(self) -> float:
        return sum(self.groups) / self.unexplained

    @property
    def marginal(self) -> float:
        return self.fixed / (self.fixed + self.unexplained)

    @property
    def conditional(self) -> float:
        return 1 - self.residual / (self.fixed + self.unexplained)


def deviations(effects: RandomEffects) -> Floats:
    found: Floats = np.linalg.norm(np.dot(effects.to_zero, effects.factor), axis=1)
    return found


def correlations(effects: RandomEffects) -> dict[tuple[int, int], float]:
    """Those that are estimated. NaN where one of the two effects does not vary."""
    if not effects.groups.grouping.correlated:
        return {}
    with np.errstate(all="ignore"):
        units = np.dot(effects.to_zero, effects.factor) / deviations(effects)[:, None]
    every = np.clip(np.dot(units, units.T), -1, 1)
    return {pair: float(every[pair]) for pair in combinations(range(len(every)), 2)}


def deviation_limits(fit: MixedFit, effects: RandomEffects, level: float) -> tuple[Floats, Floats]:
    """From a chi-square with Satterthwaite's df. NaN where a variance is too uncertain for that."""
    values = deviations(effects)
    with np.errstate(all="ignore"):
        relative = _shifts(fit, effects).diagonal(axis1=1, axis2=2) / values**2
        df = 1 / ((relative**2).sum(axis=0) + 1 / fit.point.df)
    df = np.where((values > 0) & (df >= _LEAST_DF), df, np.nan)
    low, high = (scipy.special.chdtri(df, (1 + side * level) / 2) for side in (-1, 1))
    return values * np.sqrt(df / low), values * np.sqrt(df / high)


def correlation_limits(
    fit: MixedFit, effects: RandomEffects, pair: tuple[int, int], level: float
) -> tuple[float, float]:
    """By the delta method on Fisher's z. NaN on the boundary, where that does not hold."""
    if effects.on_boundary:
        return math.nan, math.nan
    (i, j), value, sizes = pair, correlations(effects)[pair], deviations(effects)
    shifts = _shifts(fit, effects) / sizes / sizes[:, None]
    changes = shifts[:, i, j] - value * (shifts[:, i, i] + shifts[:, j, j]) / 2
    with np.errstate(all="ignore"):
        error = np.sqrt(2 * np.dot(changes, changes)) / (1 - value**2)
        margin = critical_value(level, math.inf) * error
        low, high = np.tanh(np.arctanh(value) + np.array([-margin, margin])).tolist()
    return low, high


def _shifts(fit: MixedFit, effects: RandomEffects) -> Floats:
    reported = np.dot(effects.to_zero, effects.basis)
    found: Floats = reported @ fit.satterthwaite.shifts[effects.level] @ reported.T
    return found * fit.point.variance


@remembered
def shares(fit: MixedFit) -> Shares:
    """With weights, the residual variance is that of a row of average weight."""
    design, weights = fit.design, fit.design.weights
    means = design.less_offset(linear_predictor(fit))
    about = means - np.average(means, weights=weights)
    fixed = np.average(about**2, weights=weights) * fit.n / (fit.n - 1)
    between = [
        float(np.average((np.dot(x.factor.T, x.groups.values) ** 2).sum(axis=0), weights=weights))
        for x in fit.random
    ]
    residual = fit.point.variance / (1.0 if weights is None else float(weights.mean()))
    return Shares(float(fixed) if fit.spec.main.terms else 0.0, between, residual)


@r_squared.register
def _r_squared(fit: MixedFit) -> float:
    return shares(fit).marginal


@adjusted_r_squared.register
def _adjusted_r_squared(fit: MixedFit) -> float:
    return math.nan


@particulars.register
def _particulars(fit: MixedFit) -> list[Particular]:
    found: list[Particular] = []
    for effects in fit.random:
        names, title = effects.groups.effects, effects.groups.title
        pairs = zip(names, deviations(effects).tolist(), strict=True)
        found += (Particular(f"SD of {name} ({title})", value) for name, value in pairs)
        found += (
            Particular(f"Correlation of {names[i]} and {names[j]} ({title})", value)
            for (i, j), value in correlations(effects).items()
        )
    residual = Particular("Residual SD", math.sqrt(fit.point.variance))
    return [*found, residual, Particular("ICC", shares(fit).intraclass)]

"""Would a curve in one predictor, or in the fitted values, explain what the model leaves?"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, singledispatch
from itertools import chain

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.formula.forms import power_base
from core.formula.syntax import Expr
from core.models.assumptions.probe import ALARM_P, Probe, best_of_many, probe_of
from core.models.design.blueprint import Quantity
from core.models.fit import Fit
from core.models.residuals import linear_predictor, pearson_residuals
from core.stats.bases import Spline
from core.stats.sweep import in_parallel
from core.stats.tails import joint_test
from core.stats.triangular import inverse_root

LARGE_SHARE = 0.01
_LARGE_BESIDE_SIGNAL = 0.05
_SPLINE_DF = 3
_VALUES_AT_ONCE = 4_000_000  # trials times rows; each batch fills the whole design twice

Trial = tuple[Expr | None, Callable[[], Floats]]
"""A variable, or None for the fitted values, and further columns for it in the probe's rows."""


@dataclass(frozen=True, eq=False)
class Bend:
    variable: Expr | None  # None for the fitted values
    df: int  # of the natural spline that was tried
    share: float  # of the residual variation that it explains
    large: bool
    p_value: float
    curve: Floats  # what it takes from the Pearson residuals of the probe's rows
    net_share: float = np.nan  # less what as many columns of noise would explain

    @property
    def alarming(self) -> bool:
        return self.large and self.p_value < ALARM_P


@singledispatch
@remembered
def bends(fit: Fit) -> list[Bend]:
    """One for each predictor that could bend further, the largest first."""
    return tried_bends(fit, spline_trials(fit))


def spline_trials(fit: Fit) -> list[Trial]:
    trials: list[Trial] = [
        (variable.expr, partial(natural_spline, x, next_df(variable, fit)))
        for variable, x in probe_of(fit).predictors.items()
    ]
    if trials and len(fit.spec.main.predictors) > 1:
        trials.append((None, partial(natural_spline, _signal(fit), _SPLINE_DF)))
    return trials


def _signal(fit: Fit) -> Floats:
    places, offset = probe_of(fit).places, fit.design.offset
    return linear_predictor(fit)[places] - (0.0 if offset is None else offset[places])


def tried_bends(fit: Fit, trials: list[Trial]) -> list[Bend]:
    probe, eta = probe_of(fit), _signal(fit)
    residuals = probe.unexplained(pearson_residuals(fit)[probe.places])
    # Most of a yes-or-no or a small count is chance, beside which a real curve looks slight.
    weights = probe.roots**2
    signal = float(np.dot(weights, (eta - np.average(eta, weights=weights)) ** 2))
    least_gain = LARGE_SHARE * float(np.dot(residuals, residuals))
    if not fit.family.least_squares:
        least_gain = min(least_gain, _LARGE_BESIDE_SIGNAL * signal)
    step = max(_VALUES_AT_ONCE // len(residuals), 1)
    batches = (trials[start : start + step] for start in range(0, len(trials), step))
    found = list(chain(*(_tried(probe, batch, residuals, least_gain) for batch in batches)))
    found.sort(key=lambda bend: -bend.share)
    return [replace(bend, p_value=best_of_many(bend.p_value, len(found))) for bend in found]


def missed_curve(fit: Fit) -> Floats | float:
    """Taken off the residuals, it keeps one missed curve from failing every other check too."""
    return next((bend.curve for bend in bends(fit) if bend.alarming), 0.0)


def next_df(variable: Quantity, fit: Fit) -> int:
    size = variable.basis.size if variable.basis else _powers(fit)[variable.expr]
    return max(size + 2, _SPLINE_DF)


@remembered
def _powers(fit: Fit) -> Counter[Expr]:
    return Counter(map(power_base, fit.spec.main.variables))


def _tried(probe: Probe, trials: list[Trial], residuals: Floats, least: float) -> list[Bend]:
    bases = list(in_parallel(lambda trial: probe.weighted(trial[1]()), trials))
    if not any(map(len, bases)):
        return []
    ends = np.cumsum([len(basis) for basis in bases])[:-1]
    novelties = np.split(probe.unexplained(np.concatenate(bases)), ends)
    found, total = [], float(np.dot(residuals, residuals))
    for (variable, _), basis, new in zip(trials, bases, novelties, strict=True):
        if not len(basis):
            continue
        root = inverse_root(np.dot(new, new.T), 1e-10 * np.vecdot(basis, basis))
        directions = np.dot(root[:, root.diagonal() != 0].T, new)
        df, left = len(directions), probe.df_residual - len(directions)
        if df == 0 or left < 2 or total == 0:
            continue
        effects = np.dot(directions, residuals)
        gain, curve = float(np.dot(effects, effects)), np.dot(effects, directions)
        # The more cautious of the classical and the robust test, so a funnel is no curve.
        scores = directions * (residuals - curve)
        meat = np.dot(scores, scores.T) * len(residuals) / left
        robust = float(np.dot(effects, np.linalg.solve(meat + 1e-14 * total * np.eye(df), effects)))
        classical = gain * left / max(total - gain, 1e-14 * total)
        p_value = joint_test(min(classical, robust), df, left)[1]
        share = gain / total
        net = max(1 - (1 - share) * probe.df_residual / left, 0.0)
        found.append(Bend(variable, len(basis) + 1, share, gain >= least, p_value, curve, net))
    return found


def natural_spline(x: Floats, df: int) -> Floats:
    """The columns that, with x itself, span the spline: as many as x's distinct values allow."""
    if len(np.unique(x[:200])) <= df:
        df = min(df, len(np.unique(x)) - 1)
    if df < 2:
        return np.empty((0, len(x)))
    knots = np.unique(Spline.learn(np.sort(x), df, natural=True).knots)  # sorted is quicker
    beyond = np.maximum(x - knots[:-1, None], 0) / (knots[-1] - knots[0])
    cubes = beyond * beyond * beyond * ((knots[-1] - knots[0]) / (knots[-1] - knots[:-1, None]))
    columns: Floats = cubes[:-1] - cubes[-1]
    return columns

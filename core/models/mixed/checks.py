"""Looks for curves that a mixed model misses, allowing for its groups."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.formula.syntax import Expr
from core.models.assumptions.curvature import LARGE_SHARE, Bend, bends, natural_spline, next_df
from core.models.assumptions.probe import Probe, best_of_many, numeric_predictors, probe_of
from core.models.mixed.fit import MixedFit
from core.models.residuals import pearson_residuals, root_working_weights
from core.stats.sweep import in_parallel
from core.stats.tails import joint_test
from core.stats.triangular import inverse_root


@probe_of.register
def _probe_of(fit: MixedFit) -> Probe:
    return probe_of(fit.plain)


@bends.register
@remembered
def _bends(fit: MixedFit) -> list[Bend]:
    """Score tests, on all the rows: a sample of them would break up the groups."""
    predictors = numeric_predictors(fit, fit.design.sample.positions)
    residuals, _ = pearson_residuals(fit), probe_of(fit)  # before any thread wants them
    tried = in_parallel(
        lambda x: _bend(fit, x.expr, natural_spline(predictors[x], next_df(x, fit)), residuals),
        list(predictors),
    )
    found = sorted(filter(None, tried), key=lambda bend: -bend.share)
    return [replace(bend, p_value=best_of_many(bend.p_value, len(found))) for bend in found]


def _bend(fit: MixedFit, variable: Expr, basis: Floats, residuals: Floats) -> Bend | None:
    if not len(basis):
        return None
    basis = basis * root_working_weights(fit)
    products, new = _unexplained(fit, basis)
    root = inverse_root(products, 1e-10 * np.vecdot(basis, basis))
    root = root[:, root.diagonal() != 0]
    effects = np.dot(np.dot(basis, residuals), root)
    df, gain = len(effects), float(np.dot(effects, effects))
    # A curve between groups has only the groups to go by, and is judged beside their variation.
    inner = np.dot(root.T, new)
    within = float(np.vdot(inner, inner)) / max(df, 1) * fit.n / new.shape[1]
    units = fit.point.df if within > 0.5 else max(fit.random[0].groups.count - 2, 0)
    if df == 0 or units - df < 2:
        return None
    share, curve = min(gain / (units * fit.point.variance), 1.0), np.dot(effects, inner)
    p_value = joint_test(gain / fit.point.variance, df, units - df)[1]
    return Bend(variable, len(basis) + 1, share, share >= LARGE_SHARE, p_value, curve)


def _unexplained(fit: MixedFit, vectors: Floats) -> tuple[Floats, Floats]:
    """Of these weighted vectors, each taken as the outcome: their products with their weighted
    residuals, and those residuals in the probe's rows."""
    point, probe, basis = fit.point, probe_of(fit), fit.point.sums.basis
    weighted = vectors * root_working_weights(fit)
    by_group = np.vstack([level.cross(weighted) for level in point.sums.levels])
    fixed = np.dot(basis.T, fit.design.matrix.cross(weighted)) - np.dot(point.shrunk.T, by_group)
    coefficients = np.dot(point.root, np.dot(point.root.T, fixed))
    shrunk = point.posterior.times(by_group)
    products = (
        np.dot(vectors, vectors.T) - np.dot(by_group.T, shrunk) - np.dot(fixed.T, coefficients)
    )
    effects = point.sums.by_group(shrunk - np.dot(point.shrunk, coefficients))
    fitted = probe.matrix.times(np.dot(basis, coefficients))
    for level, own in zip(point.sums.levels, effects, strict=True):
        fitted += level.times(own, probe.places)
    return products, vectors[:, probe.places] - fitted * probe.roots

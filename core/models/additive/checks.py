"""Are the bases large enough, and can the curves be told apart?"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.formula.terms import MOST_BASIS_COLUMNS
from core.models.additive.curves import Curve
from core.models.additive.fit import AdditiveFit
from core.models.assumptions.curvature import Bend, bends, spline_trials, tried_bends
from core.models.assumptions.probe import Probe, best_of_many, probe_of, probe_with
from core.models.design.blueprint import categories
from core.stats.additive.inference import concurvity

_NEARLY_AS_GOOD = 0.8


class Room(NamedTuple):
    """What more knots would add to a curve."""

    bend: Bend | None  # None if the rows leave nothing to try
    knots: int  # the number to ask for


class Overlap(NamedTuple):
    observed: float
    worst: float


@probe_of.register(AdditiveFit)
@remembered
def _probe_of(fit: AdditiveFit) -> Probe:
    """Departures are measured from all that the bases could fit, as if there were no penalty."""
    return probe_with(fit, None)


@bends.register(AdditiveFit)
@remembered
def _bends(fit: AdditiveFit) -> list[Bend]:
    smooth = {expr for curve in fit.curves for expr in (curve.variable.expr, curve.inner)}
    return tried_bends(fit, [trial for trial in spline_trials(fit) if trial[0] not in smooth])


@remembered
def rooms(fit: AdditiveFit) -> list[Room]:
    return [_room(fit, curve) for curve in fit.curves]


def _room(fit: AdditiveFit, curve: Curve) -> Room:
    """Twice the knots find a missed bend, and the most that are allowed find a missed cycle."""
    probe, knots = probe_of(fit), len(curve.basis.knots)
    x, own = probe.predictors[curve.variable], np.ones(len(probe.rows), dtype=np.bool_)
    if curve.by:
        column = categories(curve.by.learnt, fit.design.data)
        own = column.values[probe.rows] == column.level_names.index(curve.level)

    def between(parts: int) -> Floats:
        return curve.basis.between_knots(x, parts) * own

    splits = sorted({2, max(MOST_BASIS_COLUMNS // knots, 2)})
    found = tried_bends(fit, [(curve.variable.expr, partial(between, each)) for each in splits])
    if not found:
        return Room(None, knots)
    best, fewest = min(found, key=lambda bend: bend.p_value), min(found, key=lambda bend: bend.df)
    enough = fewest.share >= _NEARLY_AS_GOOD * best.share
    wanted = min(knots * splits[0 if enough else -1], MOST_BASIS_COLUMNS, len(np.unique(x)))
    return Room(replace(best, p_value=best_of_many(best.p_value, len(fit.curves))), wanted)


@remembered
def overlaps(fit: AdditiveFit) -> list[Overlap]:
    """A curve and the levels' differences from it overlap by design, which is not counted."""

    def overlap(curve: Curve) -> Overlap:
        if fit.is_empty(curve):
            return Overlap(np.nan, np.nan)
        kin = [each.columns for each in fit.curves if each.variable.expr == curve.variable.expr]
        others = np.delete(np.arange(len(fit.penalties)), np.concatenate(kin))
        found = concurvity(fit.information, curve.columns, others, fit.solution.coefficients)
        return Overlap(*found)

    return list(map(overlap, fit.curves))

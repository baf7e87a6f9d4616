"""Rows that were excluded or held out, as seen from the fit that was made without them."""

from dataclasses import replace
from functools import singledispatch

import numpy as np

from core.arrays import Ints
from core.cache import remembered
from core.models.design.building import Design
from core.models.fit import Fit
from core.models.joint import JointFit
from core.models.predicting.equation import outcome_pair
from core.models.predicting.observed import numbered, observed
from core.models.predicting.parts import offset, offset_terms
from core.models.predicting.prediction import inestimable
from core.models.residuals import dispersion, fitted


@remembered
def at_excluded_rows(fit: Fit) -> Fit | None:
    """The fit's coefficients over the excluded rows that have a fitted value and an outcome.

    It serves for fitted values and residuals, and for nothing that sums over rows.
    """
    data = fit.design.data
    if fit.separation or not any(omission.by_hand for omission in data.omissions):
        return None
    wanted = ~data.in_use()
    for omission in data.omissions:
        if not omission.by_hand:
            wanted &= ~omission.rows
    for column in data.columns:
        wanted &= ~column.missing()
    if not len(rows := np.flatnonzero(wanted)):
        return None
    with np.errstate(all="ignore"):
        rows = rows[np.isfinite(at_rows(fit, rows).design.y)]
        if not len(rows):
            return None
        trial = seen_from(fit, rows)
        design = trial.design
        usable = np.isfinite(fit.distribution.unit_deviance(design.y, fitted(trial)))
        usable &= ~inestimable(fit, design.matrix)
    if design.weights is not None:
        usable &= design.weights > 0
    if not usable.any():
        return None
    return replace(seen_from(fit, rows[usable]), known_dispersion=dispersion(fit))


@singledispatch
def seen_from(fit: Fit, rows: Ints) -> Fit:
    """Gives the fitted values and residuals of other rows."""
    return at_rows(fit, rows)


def at_rows(fit: Fit, rows: Ints) -> Fit:
    """The fit with the outcomes, weights and offsets of other rows of its table."""
    outcome, data = fit.design.outcome, fit.design.data
    levels = numbered(outcome_pair(fit), outcome.levels)
    found = observed(fit.spec, outcome.learnt, levels, data, rows)

    def moved(design: Design, place: int) -> Design:
        terms = offset_terms(fit.spec, design.blueprint, place)
        return replace(
            design,
            sample=replace(design.sample, rows=rows),
            matrix=replace(design.matrix, rows=rows),
            outcome=replace(outcome, values=found.values, trials=found.trials),
            weights=found.weights,
            offset=np.asarray(offset(terms, data, rows)) if terms else None,
        )

    if isinstance(fit, JointFit):
        parts = (replace(x, design=moved(x.design, place)) for place, x in enumerate(fit.parts))
        fit = replace(fit, parts=tuple(parts))
    return replace(fit, design=moved(fit.design, 0))

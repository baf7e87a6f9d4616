"""Rows that were excluded or held out, as seen from the fit that was made without them."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.formula.evaluate import as_numbers, evaluate
from core.models.fit import Fit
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
        trial = at_rows(fit, rows)
        design = trial.design
        usable = np.isfinite(fit.distribution.unit_deviance(design.y, fitted(trial)))
        usable &= ~inestimable(fit, design.matrix)
    if design.weights is not None:
        usable &= design.weights > 0
    if not usable.any():
        return None
    return replace(at_rows(fit, rows[usable]), known_dispersion=dispersion(fit))


def at_rows(fit: Fit, rows: Ints) -> Fit:
    """The fit with the outcomes, weights and offsets of other rows of its table."""
    design, spec, outcome = fit.design, fit.spec, fit.design.outcome

    def numbers(name: str) -> Floats:
        return as_numbers(design.data[name])[rows]

    column = evaluate(outcome.learnt, design.data, rows)
    y, trials = column.values, numbers(spec.trials) if spec.trials else None
    if outcome.event is not None and outcome.other is not None:
        event, other = (
            column.level_names.index(level) if column.has_levels else float(level)
            for level in (outcome.event, outcome.other)
        )
        y = np.select([y == event, y == other], [1.0, 0.0], np.nan)
    else:
        y = as_numbers(column) / (1.0 if trials is None else trials)
    weights = trials
    if spec.weights:
        weights = numbers(spec.weights) * (1.0 if trials is None else trials)
    offsets = [as_numbers(evaluate(each, design.data, rows)) for each in design.blueprint.offsets]
    offsets += [np.log(numbers(spec.exposure))] if spec.exposure else []
    moved = replace(
        design,
        sample=replace(design.sample, rows=rows),
        matrix=replace(design.matrix, rows=rows),
        outcome=replace(outcome, values=y, trials=trials),
        weights=weights,
        offset=np.sum(offsets, axis=0) if offsets else None,
    )
    return replace(fit, design=moved)

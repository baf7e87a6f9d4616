"""The change in a predictor whose effect is reported: a slope, or steps between values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.data.dataset import Column, Kind
from core.data.values import taken, value_names
from core.formula.syntax import Call, walk
from core.models.design.blueprint import Factor
from core.models.fit import Fit
from core.models.predicting.margins import (
    averaged,
)
from core.models.predicting.predictors import Predictor
from core.models.predicting.scales import response_scale

_STEP = 1e-5
_YEAR = 365.25
_JUMPING = {
    *("==", "!=", "<", "<=", ">", ">=", "%in%", "%%", "ifelse"),
    *("floor", "ceiling", "round", "sign", "year", "month"),
}


@dataclass(frozen=True, eq=False)
class Change:
    """A slope, or else the steps from the first of some values to each of the others."""

    predictor: Predictor
    names: Sequence[str]  # one for each result
    values: Column | None = None
    unit: float = 1.0  # of a slope
    held: Column | None = None  # another column, at one value in every row

    @property
    def columns(self) -> list[str]:
        return [self.predictor.name, *([self.held.name] if self.held else [])]


def change_in(fit: Fit, predictor: Predictor) -> Change:
    """A slope where there is one in every row; else from the reference, or from low to high."""
    if levels := predictor.levels:
        order = np.argsort(np.arange(len(levels.names)) != levels.reference, kind="stable")
        values, names = taken(levels.values, order), [levels.names[place] for place in order]
    elif not _has_slope(fit, predictor):
        values = predictor.at(predictor.bulk)
        names = value_names(values)
    elif predictor.column.kind is not Kind.DATE:
        return Change(predictor, ["per unit"])
    elif np.ptp(predictor.range) > _YEAR:
        return Change(predictor, ["per year"], unit=_YEAR)
    else:
        return Change(predictor, ["per day"])
    return Change(predictor, [f"{name} against {names[0]}" for name in names[1:]], values)


def _has_slope(fit: Fit, predictor: Predictor) -> bool:
    for variable in predictor.variables:
        functions = {node.function for node in walk(variable.expr) if isinstance(node, Call)}
        if isinstance(variable, Factor) or functions & _JUMPING:
            return False
    ends = np.array(predictor.range)
    beyond = Column.of_numbers(predictor.name, ends + difference_steps(predictor, ends) * [-1, 1])
    found = averaged(fit, response_scale(fit), beyond)
    return bool(np.isfinite(found.values).all())  # not so for sqrt(x) at 0


def difference_steps(predictor: Predictor, x: Floats) -> Floats:
    """For central differences: small beside the range, and beside x where it may be logged."""
    low, high = predictor.range
    width = (high - low) / 10
    return _STEP * (np.minimum(x, width) if low > 0 else np.full_like(x, width))

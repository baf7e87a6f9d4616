"""Learns the basis of s(x), or says why a column cannot have a smooth curve."""

import numpy as np

from core.arrays import Floats
from core.data.dataset import Dataset
from core.errors import UserError
from core.formula.evaluate import evaluate
from core.formula.syntax import Call, Expr, Name, Number, call, spoken
from core.formula.terms import LEAST_BASIS_COLUMNS
from core.models.editing import replace_variable
from core.models.spec import ModelSpec
from core.report.controls import Button
from core.report.formatting import quoted
from core.stats.additive.basis import USUAL_KNOTS, Smooth

_CLOSEST_KNOTS = 1e-9  # as a share of the range


def require_quantity(smooth: Call, learnt: Expr, spec: ModelSpec, data: Dataset) -> None:
    inner = smooth.arguments[0]
    column = data[inner.name] if isinstance(inner, Name) else evaluate(learnt, data, slice(0, 1))
    if column.has_levels:
        raise UserError(
            f"{spoken(smooth)} needs numbers, and “{spoken(inner)}” holds categories. Without the "
            "curve, each category gets an estimate of its own.",
            remedies=(Button("Use the categories", replace_variable(spec, smooth, inner)),),
        )


def learn_smooth(smooth: Call, x: Floats, spec: ModelSpec) -> Smooth:
    """Unless a number of knots is asked for, a column of few values has one at each."""
    inner, *sizes = smooth.arguments
    asked = next((int(size.value) for size in sizes if isinstance(size, Number)), None)
    least, names = LEAST_BASIS_COLUMNS["s"], quoted([spoken(inner)])
    ordered = np.sort(x)
    knots = Smooth.place_knots(ordered, asked or USUAL_KNOTS)
    if (distinct := len(knots)) < (needed := asked or least):
        others = {
            "Use a straight line": inner,
            "Use its values as categories": call("factor", inner),
        }
        if distinct >= least:
            others = {f"Use k = {distinct}": call("s", inner, Number(distinct))}
        raise UserError(
            f"{spoken(smooth)} needs at least {needed} different values, and {names} has only "
            f"{distinct} in the rows in use.",
            remedies=tuple(
                Button(label, replace_variable(spec, smooth, other))
                for label, other in others.items()
                if distinct > 1
            ),
        )
    if not np.diff(knots).min() > _CLOSEST_KNOTS * np.ptp(knots):
        raise UserError(
            f"The values of {names} are too unevenly spread for {spoken(smooth)}: most are crowded "
            "into a tiny part of their range. Look for a slip in the data, or take their logarithm."
        )
    return Smooth.learn(ordered, knots)

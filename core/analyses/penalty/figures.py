"""The coefficient path and the cross-validation curve, which share their axis and their line."""

from functools import partial

import numpy as np

from core.analyses.penalty.choosing import dragged_to
from core.explain.penalised import error_name
from core.models.fit import Fit
from core.models.penalised.fit import shrinkage_of
from core.models.penalised.tuning import Tuning
from core.report.figures import Axis, Band, Figure, Line, Mark, Rule

_MOST_NAMED, _MOST_DRAWN = 5, 100


def path_plot(fit: Fit, tuning: Tuning) -> Figure:
    paths = tuning.standardised
    sizes = abs(paths[:, 1:]).mean(axis=0)
    order = 1 + np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    marks: list[Mark] = [
        Line(tuning.strengths, paths[:, column], "guide")
        for column in order[_MOST_NAMED:_MOST_DRAWN]
    ]
    marks += [
        Line(tuning.strengths, paths[:, column], series, name=fit.parameters[column].label)
        for series, column in enumerate(order[:_MOST_NAMED].tolist())
    ]
    return Figure(
        "coefficient_path",
        "Coefficient path" + f" (largest {_MOST_DRAWN})" * (len(order) > _MOST_DRAWN),
        _axis(fit, tuning),
        Axis("Coefficient per SD"),
        [*marks, *_rules(fit, tuning, labelled=False)],
        help="Each line is a coefficient, for one standard deviation of its column. The penalty "
        "grows to the right, and draws them to zero. Drag the upright line to choose lambda.",
    )


def error_plot(fit: Fit, tuning: Tuning) -> Figure:
    x, errors, spread = tuning.strengths[::-1], tuning.errors[::-1], tuning.standard_errors[::-1]
    low, high = np.maximum(errors - spread, 0), errors + spread
    # A weak penalty can predict wildly, which must not flatten the part that matters.
    ceiling = 3 * high[-1]
    limits = (float(low.min()), float(ceiling)) if high.max() > ceiling else None
    return Figure(
        "cross_validation",
        "Cross-validated error",
        _axis(fit, tuning),
        Axis(error_name(fit), limits=limits),
        [Band(x, low, high), Line(x, errors), *_rules(fit, tuning, labelled=True)],
        help="The error in rows that each fit did not see, with a band of one standard error. "
        "“1 SE” is the strongest penalty that is about as good as the best. Drag the upright "
        "line to choose lambda.",
    )


def _axis(fit: Fit, tuning: Tuning) -> Axis:
    low, high = tuning.strengths[-1] / 1.2, tuning.strengths[0] * 1.2
    strength = shrinkage_of(fit).strength
    if not low / 1.01 <= strength <= high * 1.01:  # typed, since dragging ends at the limits
        low, high = min(low, strength), max(high, strength)
    return Axis("Lambda", scale="log", limits=(float(low), float(high)))


def _rules(fit: Fit, tuning: Tuning, *, labelled: bool) -> list[Rule]:
    labels = {tuning.best: "best", tuning.one_se: "1 SE"}
    if len(labels) == 1:
        labels[tuning.best] = "best, 1 SE"
    return [
        *(Rule("x", float(tuning.strengths[at]), text * labelled) for at, text in labels.items()),
        Rule("x", shrinkage_of(fit).strength, colour="alert", dragged=partial(dragged_to, fit)),
    ]

"""With one predictor: the data and the fitted line with its band, and that line worked by hand."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats, Rows
from core.explain.effects.curves import Subject
from core.explain.effects.figures import axis_of, banded
from core.explain.worked import how_it_was_computed
from core.formula.evaluate import as_numbers, evaluate
from core.formula.syntax import spoken
from core.models.design.blueprint import Quantity
from core.models.fit import Fit
from core.models.predicting.columns import needed_columns
from core.models.predicting.other_rows import at_excluded_rows
from core.models.predicting.scales import response_scale
from core.options import Model
from core.report.blocks import Section
from core.report.figures import Axis, Figure, Intervals, Mark, Points
from core.report.formatting import percent

_MOST_LEVELS = 30


def fitted_line(fit: Fit, level: float) -> Iterator[Figure]:
    design = fit.design
    if len(design.spec.main.predictors) != 1 or len(needed_columns(fit)) != 1:
        return
    (curve,) = Subject(Model(fit.spec, level=level), fit, response_scale(fit)).curves
    predictor = curve.predictor
    column, levels = predictor.column, predictor.levels
    if levels and not levels.closed:
        levels = None
    if levels and len(levels.names) > _MOST_LEVELS:
        return

    def places(rows: Rows) -> Floats:
        if levels is None:
            return as_numbers(column)[rows]
        x = predictor.places(rows)
        return x + np.random.default_rng(0).uniform(-0.15, 0.15, len(x))

    marks: list[Mark] = [Points(places(design.sample.index), design.y, design.sample.positions)]
    if excluded := at_excluded_rows(fit):
        rows = excluded.design.sample.positions
        marks.append(
            Points(places(rows), excluded.design.y, rows, "alert", "cross", name="Excluded")
        )
    if levels:
        axis = Axis(column.name, levels.names)
        middle, low, high = curve.heights
        marks.append(
            Intervals(
                np.arange(0.27, len(middle), dtype=np.float64), middle, low, high, colour="fit"
            )
        )
    else:
        axis = axis_of(curve)
        marks += banded(curve, as_numbers(curve.grid), [(curve.strands[0], "fit", "")])
    event = design.outcome.event
    yield Figure(
        "fitted_line",
        f"{design.outcome_name} against {column.name}",
        axis,
        Axis(design.outcome_name if event is None else response_scale(fit).label),
        marks,
        help=f"The fitted mean, with its {percent(level)} confidence interval.",
        size="full",
    )


def worked_line(fit: Fit) -> Iterator[Section]:
    """Only where the textbook's formulas give this very model, its t included."""
    design, spec = fit.design, fit.spec
    ordinary = fit.family.least_squares and spec.errors.method == "classical"
    if not (ordinary and spec.main.intercept) or spec.weights or spec.main.offsets:
        return
    match design.blueprint.terms:
        case ((Quantity(expr, learnt, None),),):
            x = as_numbers(evaluate(learnt, design.data, design.sample.index))
            rows = design.sample.positions
            yield how_it_was_computed(x, design.y, spoken(expr), design.outcome_name, rows)

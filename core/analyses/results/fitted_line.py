"""With one predictor: the data and the fitted line with its band, and that line worked by hand."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Rows
from core.data.dataset import Dataset, Kind
from core.explain.worked import how_it_was_computed
from core.formula.evaluate import as_numbers, evaluate
from core.formula.syntax import spoken
from core.models.design.blueprint import Quantity, categories
from core.models.fit import Fit
from core.models.predicting.other_rows import at_excluded_rows
from core.models.predicting.prediction import needed_columns, predict
from core.models.predicting.predictors import predictors
from core.models.predicting.scales import response_scale
from core.report.blocks import Section
from core.report.figures import Axis, Band, Figure, Intervals, Line, Mark, Points
from core.report.formatting import percent

_MOST_LEVELS = 30


def fitted_line(fit: Fit, level: float) -> Iterator[Figure]:
    design = fit.design
    if len(design.spec.main.predictors) != 1 or len(needed_columns(fit)) != 1:
        return
    predictor = predictors(fit)[design.spec.main.predictors[0]]
    column, levels = predictor.column, predictor.levels
    if levels and not levels.closed:
        levels = None
    if levels and len(levels.names) > _MOST_LEVELS:
        return

    def places(rows: Rows) -> Floats:
        if levels is None:
            return as_numbers(column)[rows]
        coded = column
        if not column.has_levels:
            coded = categories(design.blueprint.factors[0].learnt, design.data)
        known = {name: place for place, name in enumerate(levels.names)}
        by_code = np.array([known.get(name, np.nan) for name in coded.level_names])
        x: Floats = by_code[coded.values[rows]]
        return x + np.random.default_rng(0).uniform(-0.15, 0.15, len(x))

    linear = predict(fit, Dataset((predictor.grid,))).linear
    middle, low, high = response_scale(fit).with_limits(linear, level)
    marks: list[Mark] = [Points(places(design.sample.index), design.y, design.sample.positions)]
    if excluded := at_excluded_rows(fit):
        rows = excluded.design.sample.positions
        marks.append(
            Points(places(rows), excluded.design.y, rows, "alert", "cross", name="Excluded")
        )
    if levels:
        axis = Axis(column.name, levels.names)
        marks.append(
            Intervals(
                np.arange(0.27, len(middle), dtype=np.float64), middle, low, high, colour="fit"
            )
        )
    else:
        axis, grid = Axis(column.name), as_numbers(predictor.grid)
        axis = replace(axis, scale="date") if column.kind is Kind.DATE else axis
        marks += [Band(grid, low, high), Line(grid, middle)]
    event = design.outcome.event
    yield Figure(
        "fitted_line",
        f"{design.outcome_name} against {column.name}",
        axis,
        Axis(design.outcome_name if event is None else response_scale(fit).label),
        marks,
        help=f"The fitted mean, with its {percent(level)} confidence limits.",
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

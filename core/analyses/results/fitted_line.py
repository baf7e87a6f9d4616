"""With one predictor: the data, and the fitted line with its confidence band."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.data.dataset import DATE_TYPE, Dataset, Kind
from core.explain.method import percent
from core.formula.evaluate import as_numbers
from core.models.blueprint import categories
from core.models.fit import Fit
from core.models.prediction import fitted_ranges, needed_columns, predict
from core.report.figures import Axis, Band, Figure, Intervals, Line, Mark, Points

_GRID_POINTS = 120
_MOST_LEVELS = 30
_MICROSECONDS_A_DAY = 86_400e6


def fitted_line(fit: Fit, level: float) -> Iterator[Figure]:
    design = fit.design
    if len(design.spec.main.predictors) != 1 or len(needed_columns(fit)) != 1:
        return
    column = design.data[design.spec.main.predictors[0]]
    marks: list[Mark]
    if factors := design.blueprint.factors:
        if column.name in fitted_ranges(fit) or len(factors[0].levels) > _MOST_LEVELS:
            return
        codes = categories(factors[0].learnt, design.data)
        used = codes.values[design.sample.index]
        present, examples = np.unique(used, return_index=True)
        grid = np.arange(len(present), dtype=np.float64)
        values = design.in_rows(column.name)[examples]
        x = np.searchsorted(present, used) + np.random.default_rng(0).uniform(-0.15, 0.15, fit.n)
        axis = Axis(column.name, [codes.level_names[code] for code in present])
    elif column.name in fitted_ranges(fit):
        values = grid = np.linspace(*fitted_ranges(fit)[column.name], _GRID_POINTS)
        x, axis = as_numbers(column)[design.sample.index], Axis(column.name)
        if column.kind is Kind.DATE:
            values = (grid * _MICROSECONDS_A_DAY).astype(np.int64).astype(DATE_TYPE)
            axis = replace(axis, scale="date")
    else:
        return
    linear = predict(fit, Dataset((replace(column, values=values),))).linear
    middle, low, high = map(fit.link.mean, (linear.values, *linear.limits(level)))
    marks = [Points(x, design.y, design.sample.positions)]
    if factors:
        marks.append(Intervals(grid + 0.27, middle, low, high, colour="fit"))
    else:
        marks += [Band(grid, low, high), Line(grid, middle)]
    yield Figure(
        "fitted_line",
        f"{design.outcome_name} against {column.name}",
        axis,
        Axis(design.outcome_name),
        marks,
        help=f"The fitted mean, with its {percent(level)} confidence limits.",
        size="full",
    )

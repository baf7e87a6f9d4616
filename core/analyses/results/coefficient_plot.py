"""The coefficients with their limits; for a link that gives ratios, a forest plot."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from core.analyses.results.standardised import standardised_unit, standardisers
from core.explain.fields import LARGEST_LEGIBLE_LOG_RATIO
from core.explain.method import ratio_name
from core.explain.reading.outcome import plural
from core.models.fit import Fit
from core.models.inference.limits import coefficient_limits
from core.options import Model
from core.report.blocks import Block
from core.report.controls import Controls, Toggle
from core.report.figures import Axis, Figure, Intervals, Rule
from core.report.formatting import percent

_MOST_SHOWN = 40


def coefficient_plot(fit: Fit, model: Model, *, alone: bool = True) -> Figure:
    ratio, standardised = ratio_name(fit), model.results.plot_standardised
    values = np.array([fit.estimates, *coefficient_limits(fit, model.level, model.intervals)])
    label = ratio or "Estimate"
    if standardised:
        values *= standardisers(fit)
        label = f"{ratio or standardised_unit(fit)}, per SD of a numeric predictor"
    drawable = abs(values).max(axis=0) < (LARGEST_LEGIBLE_LOG_RATIO if ratio else np.inf)
    drawable &= fit.readable
    first = int(fit.spec.main.intercept)
    columns = first + np.flatnonzero(drawable[first:])[:_MOST_SHOWN]
    estimate, low, high = np.exp(values[:, columns]) if ratio else values[:, columns]
    title = f"{plural(ratio) if ratio else 'Coefficients'} with {percent(model.level)} CIs"
    if len(columns) < (total := int(fit.readable.sum()) - first):
        title += f" ({len(columns)} of {total:,})"
    return Figure(
        "coefficient_plot",
        title,
        Axis(label, scale="log" if ratio else "linear"),
        Axis(categories=[fit.parameters[column].label for column in columns.tolist()]),
        [
            Rule("x", 1.0 if ratio else 0.0),
            Intervals(np.arange(len(columns), dtype=np.float64), estimate, low, high, along="y"),
        ],
        help="An interval that crosses the line leaves the direction open. Unless it is "
        "standardised, the size of an estimate depends on its predictor’s unit.",
        absent="" if len(columns) else "No coefficient has an interval that can be drawn.",
        size="full" if alone else "half",
    )


def plot_controls(fit: Fit, model: Model) -> Iterator[Block]:
    blueprint = fit.design.blueprint
    if len(blueprint.factors) < len(blueprint.variables) or model.results.plot_standardised:
        toggle = Toggle(
            "Plot per standard deviation",
            model.results.plot_standardised,
            lambda on: replace(model, results=replace(model.results, plot_standardised=on)),
            "Puts numeric predictors of different units on one footing.",
        )
        yield Controls([toggle], "coefficient_plot")

"""Coefficients in standard deviations, so that predictors in different units can be compared."""

import math

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.explain.fields import name_fields
from core.explain.method import errors_used
from core.formula.evaluate import as_numbers, evaluate
from core.models.design.blueprint import Factor, Variable
from core.models.design.building import Design
from core.models.fit import Fit
from core.models.inference.limits import coefficient_limits
from core.options import Model
from core.report.blocks import Absent, Cell, Field, Format, Table
from core.report.formatting import percent

_CURVE = "The columns of a polynomial or a spline have no unit to standardise."


@remembered
def standardisers(fit: Fit) -> Floats:
    """What to multiply each coefficient by; NaN for the intercept and for the parts of a curve."""
    design = fit.design
    spreads = {v.expr: _spread_of(v, design) for v in design.blueprint.variables}
    factors: Floats = np.full(design.matrix.width, np.nan)
    for term, span in zip(fit.spec.main.terms, design.matrix.spans, strict=True):
        factors[span.start : span.stop] = math.prod(spreads[expr] for expr in term)
    outcome = _spread(design.y, design) if fit.family.least_squares else 1.0
    return factors / (outcome or math.nan)


def standardised_unit(fit: Fit) -> str:
    if fit.family.least_squares:
        return f"SDs of {fit.design.outcome_name}"
    return f"units of the {fit.link.name} link"


def standardised_table(fit: Fit, model: Model) -> Table:
    first, factors = int(fit.spec.main.intercept), standardisers(fit)
    low, high = coefficient_limits(fit, model.level, model.intervals)
    curved, level = np.isnan(factors[first:]).tolist(), percent(model.level)

    def field(key: str, heading: str, values: Floats) -> Field:
        scaled = zip((values * factors)[first:].tolist(), curved, strict=True)
        cells: list[Cell] = [Absent(_CURVE) if curve else value for value, curve in scaled]
        return Field(key, heading, cells, Format.PROPORTION, absent="As in the coefficients above.")

    parameters = fit.parameters[first:]
    fields = [
        *name_fields(parameters),
        field("estimate", "Standardised", fit.estimates),
        field("conf_low", f"{level} low", low),
        field("conf_high", f"{level} high", high),
    ]
    return Table("standardised", "Standardised coefficients", fields, [_how_scaled(fit)])


def _how_scaled(fit: Fit) -> str:
    weighted = "weighted " * (fit.design.weights is not None)
    notes = [f"In {standardised_unit(fit)}, for one {weighted}SD of each numeric predictor."]
    if fit.design.blueprint.factors:
        notes.append("Factors are not scaled: each level is still compared with its reference.")
    if any(len(term) > 1 for term in fit.spec.main.terms):
        notes.append(
            "An interaction is scaled by the SD of each numeric variable in it, not by that of "
            "their product. Nothing is centred, so main effects hold where they did before."
        )
    return " ".join([*notes, "The intervals take the SDs as known.", errors_used(fit)])


def _spread_of(variable: Variable, design: Design) -> float:
    if isinstance(variable, Factor):
        return 1.0
    if variable.basis:
        return math.nan
    return _spread(as_numbers(evaluate(variable.learnt, design.data, design.sample.index)), design)


def _spread(values: Floats, design: Design) -> float:
    squares = (values - np.average(values, weights=design.weights)) ** 2
    n = len(values)
    return math.sqrt(np.average(squares, weights=design.weights) * n / max(n - 1, 1))

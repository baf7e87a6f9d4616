"""Predictions for new rows. A row that cannot be predicted costs only itself.

A live fit and a frozen model go the same way, through their equation.
"""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from core.data.dataset import Dataset
from core.data.reading.convert import converted
from core.errors import UserError
from core.formula.evaluate import as_numbers, evaluate
from core.formula.syntax import Name, column_names, spoken
from core.models.design.blueprint import Factor, categories
from core.models.design.filling import filled, indicator_names
from core.models.design.replay import term_columns
from core.models.fit import Fit
from core.models.inference.delta import open_directions
from core.models.inference.wald import Estimates
from core.models.predicting.equation import Equation, equation
from core.report.formatting import quoted
from core.stats.matrix import Matrix, quadratic_form

NOT_PREDICTED = "No prediction: the note gives the reason."


@dataclass(frozen=True, eq=False)
class Prediction:
    linear: Estimates  # on the scale of the link
    new_row: Estimates | None  # for one more observation, where the family has such limits
    faults: dict[str, Mask]  # why rows have no prediction
    outside: dict[str, Mask]  # by column, the rows beyond the range that was fitted

    def faults_given(self, means: Floats) -> dict[str, Mask]:
        """Also the rows whose prediction does not exist on the outcome's own scale."""
        impossible = np.isfinite(self.linear.values) & ~np.isfinite(means)
        beyond = {"the model gives a value there that the outcome cannot have": impossible}
        return self.faults | (beyond if impossible.any() else {})


def _plain(fit: Fit | Equation) -> Equation:
    return equation(fit) if isinstance(fit, Fit) else fit


def offset_columns(fit: Fit | Equation) -> tuple[str, ...]:
    exposure = [Name(fit.spec.exposure)] if fit.spec.exposure else []
    return column_names(*fit.spec.main.offsets, *exposure)


def needed_columns(fit: Fit | Equation) -> tuple[str, ...]:
    """Not the indicators of missing values, which the model makes for itself."""
    made = indicator_names((fit.design if isinstance(fit, Fit) else fit).blueprint.fills)
    given = (name for name in fit.spec.main.predictors if name not in made)
    return tuple(dict.fromkeys([*given, *offset_columns(fit)]))


def helpful_columns(fit: Fit | Equation) -> tuple[str, ...]:
    """Those that are needed, and the weights where the limits for one case depend on them."""
    weights = [fit.spec.weights] if fit.spec.weights and fit.family.least_squares else []
    return tuple(dict.fromkeys([*needed_columns(fit), *weights]))


def conformed(fit: Fit | Equation, data: Dataset) -> Dataset:
    """The new table as the model takes it: `retyped`, and with gaps filled as in training."""
    return filled(_plain(fit).blueprint.fills, retyped(fit, data))


def retyped(fit: Fit | Equation, data: Dataset) -> Dataset:
    """The new table, with the model's columns of the kinds that they were fitted as."""
    if absent := [name for name in needed_columns(fit) if name not in data]:
        raise UserError(f"The new data have no column {quoted(absent)}, which the model needs.")
    kinds = dict(_plain(fit).kinds)
    for name in (name for name in helpful_columns(fit) if name in data):
        data = data.with_column(converted(data[name], kinds[name]))
    return data


def new_matrix(fit: Fit | Equation, data: Dataset) -> Matrix:
    """The design of conformed rows, to which the fit's coefficients and covariance apply."""
    blueprint, origin = _plain(fit).blueprint, np.array(_plain(fit).origin)
    return Matrix(term_columns(blueprint, data), blueprint.intercept, range(data.row_count), origin)


def new_offset(fit: Fit | Equation, data: Dataset) -> Floats:
    total = np.zeros(data.row_count)
    for learnt in _plain(fit).blueprint.offsets:
        total += as_numbers(evaluate(learnt, data, slice(None)))
    if fit.spec.exposure:
        total += np.log(as_numbers(data[fit.spec.exposure]))
    return total


def predict(fit: Fit | Equation, data: Dataset) -> Prediction:
    fit = _plain(fit)
    data, df = conformed(fit, data), math.inf if fit.df is None else fit.df
    matrix = new_matrix(fit, data)
    with np.errstate(all="ignore"):
        values = matrix.times(np.array(fit.coefficients)) + new_offset(fit, data)
        variances = np.concatenate(list(matrix.sweep(quadratic_form(matrix, fit.root.matrix))))
        faults = _faults(fit, data, matrix, ~np.isfinite(values))
        for rows in faults.values():
            values[rows] = variances[rows] = np.nan
        linear = Estimates(values, np.sqrt(np.maximum(variances, 0)), df)
        new_row = None
        if fit.variance is not None:
            total = linear.errors**2 + fit.variance / _new_weights(fit, data)
            new_row = Estimates(values, np.sqrt(total), df)
    outside = {}
    for name, low, high in fit.ranges:
        x = as_numbers(data[name])
        if (beyond := ((x < low) | (x > high)) & np.isfinite(values)).any():
            outside[name] = beyond
    return Prediction(linear, new_row, faults, outside)


def inestimable(fit: Fit, matrix: Matrix) -> Mask:
    """Rows that depend on what the data leave open, and of which they so say nothing."""
    return _moved_by(*open_directions(fit), matrix)


def _moved_by(directions: Floats, tolerances: Floats, matrix: Matrix) -> Mask:
    if not len(tolerances):
        return np.zeros(matrix.row_count, dtype=np.bool_)
    parts = matrix.sweep(
        lambda block: (abs(block.times(directions)) > tolerances[:, None]).any(axis=0),
        len(tolerances),
    )
    return np.concatenate(list(parts))


def _new_weights(fit: Equation, data: Dataset) -> Floats | float:
    if (name := fit.spec.weights) is None:
        return 1.0
    if name not in data:
        return math.nan
    weights = as_numbers(data[name])
    return np.where(weights > 0, weights, np.nan)


def _faults(fit: Equation, data: Dataset, matrix: Matrix, failed: Mask) -> dict[str, Mask]:
    found = {f"“{name}” has no usable value": data[name].missing() for name in needed_columns(fit)}
    for variable in fit.blueprint.variables if failed.any() else ():
        if isinstance(variable, Factor):
            column = categories(variable.learnt, data)
            unseen = np.append(~column.levels.isin(variable.levels), False)
            levels = quoted(column.levels[unseen[:-1]])
            reason = f"“{spoken(variable.expr)}” has an unseen level ({levels})"
            found[reason] = unseen[column.values]
        else:
            values = as_numbers(evaluate(variable.learnt, data, slice(None)))
            found[f"{spoken(variable.expr)} cannot be computed"] = ~np.isfinite(values)
    found["its offset or exposure cannot be computed"] = failed
    unknown = "no fitted row had this combination of values"
    if fit.separated:
        unknown = "it depends on a coefficient that has no bound, because of separation"
    found[unknown] = _moved_by(fit.directions.matrix, np.array(fit.tolerances), matrix)
    faults, explained = {}, np.zeros(data.row_count, dtype=np.bool_)
    for reason, rows in found.items():
        if (rows & ~explained).any():
            faults[reason] = rows & ~explained
            explained |= rows
    return faults

"""A fitted curve's heights, on the scale of the link and measured from its average."""

import numpy as np

from core.arrays import Floats, Ints
from core.formula.evaluate import as_numbers, evaluate
from core.models.additive.curves import Curve
from core.models.additive.fit import AdditiveFit
from core.models.design.blueprint import categories
from core.models.inference.covariance import covariance
from core.models.inference.wald import Estimates
from core.models.residuals import residuals
from core.stats.sweep import sweep


def own_rows(fit: AdditiveFit, curve: Curve) -> Ints:
    """Positions among the rows in use."""
    if curve.by is None:
        return np.arange(fit.n)
    column = categories(curve.by.learnt, fit.design.data)
    codes = column.values[fit.design.sample.index]
    return np.flatnonzero(codes == column.level_names.index(curve.level))


def places(fit: AdditiveFit, curve: Curve) -> Floats:
    """The x of s(x) in every row in use."""
    return as_numbers(evaluate(curve.variable.learnt, fit.design.data, fit.design.sample.index))


def heights(fit: AdditiveFit, curve: Curve, x: Floats) -> Estimates:
    basis, errors = curve.basis.evaluator()(x).T, covariance(fit)
    spreads = np.linalg.norm(np.dot(basis, errors.root[curve.columns]), axis=1)
    return Estimates(np.dot(basis, fit.solution.coefficients[curve.columns]), spreads, errors.df)


def partial_residuals(fit: AdditiveFit, curve: Curve, x: Floats) -> Floats:
    """The curve's height at each row's x, plus the row's residual."""
    basis, coefficients = curve.basis.evaluator(), fit.solution.coefficients[curve.columns]
    parts = sweep(fit.n, 2 * len(coefficients), lambda span: np.dot(coefficients, basis(x[span])))
    values: Floats = np.concatenate(list(parts)) + residuals(fit)
    return values

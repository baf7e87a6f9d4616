"""A fitted curve's heights, on the scale of the link and measured from its average."""

import numpy as np

from core.arrays import Floats, Ints
from core.formula.evaluate import as_numbers, evaluate
from core.models.additive.curves import Curve
from core.models.additive.fit import AdditiveFit
from core.models.assumptions.influence import terms_part
from core.models.design.blueprint import categories
from core.models.inference.covariance import covariance
from core.models.inference.wald import Estimates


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


def term_heights(fit: AdditiveFit, term: int) -> Floats:
    """Of each row's own curve."""
    columns = fit.estimated_columns(term)
    origin = np.dot(fit.design.matrix.origin[columns], fit.solution.coefficients[columns])
    return terms_part(fit, [term]) + float(origin)

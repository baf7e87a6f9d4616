"""What each row contributes to one coefficient or one term."""

from functools import singledispatch

import numpy as np

from core.arrays import Floats
from core.models import residuals
from core.models.fit import Fit


@singledispatch
def unique_part(fit: Fit, column: int) -> Floats:
    """A column of the design less what the others explain of it, weighted like the residuals."""
    root = fit.solution.root
    weights = np.dot(root, root[column])
    return fit.design.matrix.times(weights / weights[column]) * residuals.root_working_weights(fit)


def dfbetas(fit: Fit, column: int) -> Floats:
    """The coefficient with each row less that without it, in classical standard errors.

    Exact for a linear model, and otherwise to first order.
    """
    pearson, room = residuals.pearson_residuals(fit), 1 - residuals.leverage(fit)
    room[room == 0] = np.nan
    variance: Floats | float = residuals.dispersion(fit)
    if fit.family.least_squares:
        left = fit.deviance - pearson**2 / room
        variance = np.where(left > 1e-13 * fit.deviance, left, np.nan) / max(fit.df_residual - 1, 1)
    scale = float(np.linalg.norm(fit.solution.root[column]))
    return unique_part(fit, column) * scale * pearson / (room * np.sqrt(variance))


def terms_part(fit: Fit, terms: list[int]) -> Floats:
    """These terms' share of the linear predictor, up to a constant."""
    coefficients = np.zeros(fit.design.matrix.width)
    columns = np.concatenate([fit.estimated_columns(term) for term in terms])
    coefficients[columns] = fit.solution.coefficients[columns]
    return fit.design.matrix.times(coefficients)


@singledispatch
def working_residuals(fit: Fit) -> Floats:
    """On the scale of the linear predictor, where a separated row has none."""
    roots = residuals.root_working_weights(fit)
    return residuals.pearson_residuals(fit) / np.where(roots == 0, np.nan, roots)

"""What a fit says about each of its rows. NaN marks a value that does not exist."""

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.models.fit import Fit
from core.stats.matrix import quadratic_form

_NEARLY_ONE = 1 - 1e-10


@remembered
def linear_predictor(fit: Fit) -> Floats:
    eta, offset = fit.design.matrix.times(fit.solution.coefficients), fit.design.offset
    return eta if offset is None else eta + offset


@remembered
def fitted(fit: Fit) -> Floats:
    return fit.link.mean(linear_predictor(fit))


@remembered
def residuals(fit: Fit) -> Floats:
    """Observed less fitted."""
    return np.zeros(fit.n) if fit.is_perfect else fit.design.y - fitted(fit)


@remembered
def pearson_residuals(fit: Fit) -> Floats:
    if fit.family.least_squares:
        return _weighted(fit, residuals(fit))
    return _weighted(fit, residuals(fit) / np.sqrt(fit.distribution.variance(fitted(fit))))


@remembered
def deviance_residuals(fit: Fit) -> Floats:
    if fit.family.least_squares:
        return pearson_residuals(fit)
    sizes = np.sqrt(np.maximum(fit.distribution.unit_deviance(fit.design.y, fitted(fit)), 0))
    return _weighted(fit, np.copysign(sizes, residuals(fit)))


def root_working_weights(fit: Fit) -> Floats | float:
    """The roots of the weights of the last least-squares step, signed like the link's slope."""
    if fit.family.least_squares:
        return 1.0 if fit.design.weights is None else np.sqrt(fit.design.weights)
    slope = fit.link.slope(linear_predictor(fit), fitted(fit))
    return _weighted(fit, slope / np.sqrt(fit.distribution.variance(fitted(fit))))


def score_factors(fit: Fit) -> Floats:
    """Times a row of the design, these give that row's score at a dispersion of 1."""
    return pearson_residuals(fit) * root_working_weights(fit)


@remembered
def dispersion(fit: Fit) -> float:
    if not fit.family.free_dispersion:
        return 1.0
    if fit.family.least_squares:
        return fit.deviance / fit.df_residual
    return float(np.dot(pearson_residuals(fit), pearson_residuals(fit))) / fit.df_residual


@remembered
def leverage(fit: Fit) -> Floats:
    matrix = fit.design.matrix
    values = np.concatenate(list(matrix.sweep(quadratic_form(matrix, fit.solution.root))))
    values *= root_working_weights(fit) ** 2
    values[values > _NEARLY_ONE] = 1.0
    return values


@remembered
def standardised_residuals(fit: Fit) -> Floats:
    return _divided(deviance_residuals(fit), np.sqrt(dispersion(fit) * (1 - leverage(fit))))


def studentised_residuals(fit: Fit) -> Floats:
    """Each against the fit without its own row: exactly for a linear model, else to first order."""
    deviance, room = deviance_residuals(fit), 1 - leverage(fit)
    squares = deviance**2
    if not fit.family.least_squares:
        squares = squares + leverage(fit) * _divided(pearson_residuals(fit) ** 2, room)
        values = np.copysign(np.sqrt(squares), deviance)
    else:
        values = _divided(deviance, np.sqrt(room))
    if not fit.family.free_dispersion:
        return values
    left = fit.deviance - _divided(deviance**2, room)
    left[~(left > 1e-13 * fit.deviance) | (fit.df_residual < 2)] = 0.0
    return _divided(values, np.sqrt(left / max(fit.df_residual - 1, 1)))


@remembered
def cooks_distance(fit: Fit) -> Floats:
    scale = (1 - leverage(fit)) ** 2 * (dispersion(fit) * fit.solution.rank)
    return _divided(pearson_residuals(fit) ** 2 * leverage(fit), scale)


def _weighted(fit: Fit, values: Floats) -> Floats:
    return values if fit.design.weights is None else values * np.sqrt(fit.design.weights)


def _divided(top: Floats, bottom: Floats) -> Floats:
    with np.errstate(all="ignore"):
        result = top / bottom
    result[bottom == 0] = np.nan
    return result

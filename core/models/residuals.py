"""What a fit says about each of its rows. NaN marks a value that does not exist."""

from collections.abc import Callable
from functools import singledispatch

import numpy as np
import scipy

from core.arrays import Floats
from core.cache import remembered
from core.models.fit import Fit
from core.stats.sweep import blocks, sweep

_NEARLY_ONE = 1 - 1e-10
_SEED = 1996


@singledispatch
@remembered
def linear_predictor(fit: Fit) -> Floats:
    """Infinite in rows that are separated."""
    matrix, coefficients = fit.design.matrix, fit.solution.coefficients
    eta = np.concatenate(list(matrix.sweep(lambda b: fit.problem.predictor(b, coefficients))))
    if fit.separation:
        eta[fit.separation.rows] = np.where(fit.design.y[fit.separation.rows] > 0, np.inf, -np.inf)
    return eta


@singledispatch
@remembered
def fitted(fit: Fit) -> Floats:
    mean = fit.link.mean(linear_predictor(fit))
    return np.where(fit.separation.rows, fit.design.y, mean) if fit.separation else mean


@singledispatch
@remembered
def residuals(fit: Fit) -> Floats:
    """Observed less fitted."""
    return np.zeros(fit.n) if fit.is_perfect else fit.design.y - fitted(fit)


@singledispatch
@remembered
def pearson_residuals(fit: Fit) -> Floats:
    if fit.family.least_squares:
        return root_weighted(fit, residuals(fit))
    y, mean, variance = fit.design.y, fitted(fit), fit.distribution.variance
    return _by_blocks(fit, lambda rows: (y[rows] - mean[rows]) / np.sqrt(variance(mean[rows])))


@singledispatch
@remembered
def deviance_residuals(fit: Fit) -> Floats:
    if fit.family.least_squares or fit.is_perfect:
        return root_weighted(fit, residuals(fit))
    y, mean = fit.design.y, fitted(fit)

    def signed_root(rows: slice) -> Floats:
        squares = np.maximum(fit.distribution.unit_deviance(y[rows], mean[rows]), 0)
        return np.copysign(np.sqrt(squares), y[rows] - mean[rows])

    return _by_blocks(fit, signed_root)


@singledispatch
@remembered
def quantile_residuals(fit: Fit) -> Floats | None:
    """Normal if the model is right, even for discrete outcomes (Dunn and Smyth).

    Each row's draw depends only on its place in the table. Quasi families have none.
    """
    if fit.family.log_likelihood is None:
        return None
    if fit.is_perfect:
        return np.full(fit.n, np.nan)
    y, mean = fit.design.y, fitted(fit)
    given = fit.design.weights if fit.family.free_dispersion else fit.design.outcome.trials
    sizes = np.broadcast_to((1.0 if given is None else given) / dispersion(fit), fit.n)
    return from_tails(fit, lambda rows: fit.distribution.tails(y[rows], mean[rows], sizes[rows]))


def from_tails(fit: Fit, tails: Callable[[slice], tuple[Floats, Floats]]) -> Floats:
    """Quantile residuals, given the chances of less and of more than each row's outcome."""
    sample = fit.design.sample
    draws = np.random.default_rng(_SEED).random(sample.total)[sample.index]

    def visit(rows: slice) -> Floats:
        below, above = tails(rows)
        own = 0.0 if fit.family.free_dispersion else np.maximum(1 - below - above, 0)
        below, above = below + draws[rows] * own, above + (1 - draws[rows]) * own
        # The smaller tail keeps its digits, however far out the row is.
        size = scipy.special.ndtri(np.maximum(np.minimum(below, above), 1e-300))
        signed: Floats = np.copysign(size, below - above)
        return signed

    return np.concatenate(list(sweep(fit.n, 1, visit)))


@singledispatch
def root_working_weights(fit: Fit) -> Floats | float:
    """The roots of the weights of the last least-squares step, signed like the link's slope."""
    if fit.family.least_squares:
        return 1.0 if fit.design.weights is None else np.sqrt(fit.design.weights)
    eta, mean, variance = linear_predictor(fit), fitted(fit), fit.distribution.variance
    return _by_blocks(
        fit, lambda rows: fit.link.slope(eta[rows], mean[rows]) / np.sqrt(variance(mean[rows]))
    )


def score_factors(fit: Fit) -> Floats:
    """Times a row of the design, these give that row's score at a dispersion of 1."""
    return pearson_residuals(fit) * root_working_weights(fit)


@singledispatch
@remembered
def dispersion(fit: Fit) -> float:
    if fit.known_dispersion is not None:
        return fit.known_dispersion
    if not fit.family.free_dispersion:
        return 1.0
    if fit.no_inference:  # it has no residual df
        return np.nan
    if fit.family.least_squares or fit.is_perfect:
        return fit.deviance / fit.df_residual
    return float(np.dot(pearson_residuals(fit), pearson_residuals(fit))) / fit.df_residual


@singledispatch
@remembered
def leverage(fit: Fit) -> Floats:
    values = fit.design.matrix.variances(fit.solution.root)
    values *= root_working_weights(fit) ** 2
    values[values > _NEARLY_ONE] = 1.0
    return values


@singledispatch
@remembered
def standardised_residuals(fit: Fit) -> Floats:
    return _divided(deviance_residuals(fit), np.sqrt(dispersion(fit) * (1 - leverage(fit))))


@singledispatch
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


@singledispatch
@remembered
def cooks_distance(fit: Fit) -> Floats:
    pearson, hat, unit = pearson_residuals(fit), leverage(fit), dispersion(fit)
    distances = np.empty(len(hat))
    for rows in blocks(len(hat)):  # whole, it would take three more arrays
        scale = (1 - hat[rows]) ** 2 * (unit * (fit.n - fit.df_residual))
        distances[rows] = _divided(pearson[rows] ** 2 * hat[rows], scale)
    return distances


def _by_blocks(fit: Fit, compute: Callable[[slice], Floats]) -> Floats:
    """Times the roots of the weights, and at their limit of zero in rows that are separated."""
    values = np.concatenate(list(sweep(fit.n, 1, compute)))
    if fit.separation:
        values[fit.separation.rows] = 0.0
    return root_weighted(fit, values)


def root_weighted(fit: Fit, values: Floats) -> Floats:
    return values if fit.design.weights is None else values * np.sqrt(fit.design.weights)


def _divided(top: Floats, bottom: Floats) -> Floats:
    with np.errstate(all="ignore"):
        result = top / bottom
    result[bottom == 0] = np.nan
    return result

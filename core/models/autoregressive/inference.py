"""Rho's limits, and the measures for which the plain formulas do not hold."""

import math
from dataclasses import replace

from core.cache import remembered
from core.models.autoregressive.fit import SerialFit
from core.models.inference.covariance import Covariance, covariance, model_covariance
from core.models.inference.measures import Criteria, adjusted_r_squared, criteria, r_squared
from core.models.inference.particulars import Particular, particulars
from core.models.linear import likelihood_of_squares
from core.stats.autoregressive.likelihood import BOUND
from core.stats.tails import critical_value


@remembered
def _free_error(fit: SerialFit) -> float:
    return fit.serial.error_of(fit.best)


def rho_limits(fit: SerialFit, level: float) -> tuple[float, float]:
    """Wald's, on the scale where rho has no bounds. NaN where the likelihood is flat."""
    margin = critical_value(level, math.inf) * _free_error(fit)
    if math.isnan(margin):
        return math.nan, math.nan
    rho, free = fit.serial.chain.rho, fit.best.free
    return rho(max(free - margin, -BOUND)), rho(min(free + margin, BOUND))


def rho_error(fit: SerialFit) -> float:
    slope = (1 - fit.rho**2) / 2 if fit.serial.chain.even else fit.rho * (1 - fit.rho)
    return slope * _free_error(fit)


def sigma(fit: SerialFit) -> float:
    return math.sqrt(fit.deviance / fit.n)


@covariance.register
def _covariance(fit: SerialFit) -> Covariance:
    return replace(model_covariance(fit), description="those of generalised least squares")


@criteria.register
def _criteria(fit: SerialFit) -> Criteria:
    value = likelihood_of_squares(fit.deviance, fit.n) - fit.best.whitening.log_determinant / 2
    return Criteria.of(value, fit.rank + 2, fit.n)


@r_squared.register
@adjusted_r_squared.register
def _no_r_squared(fit: SerialFit) -> float:
    return math.nan


@particulars.register
def _particulars(fit: SerialFit) -> list[Particular]:
    return [Particular("Rho", fit.rho, rho_error(fit)), Particular("Residual SD", sigma(fit))]

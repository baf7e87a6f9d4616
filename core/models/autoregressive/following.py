"""What follows from a fit with AR(1) errors, where the plain formula does not hold."""

import math
from dataclasses import replace

from core.arrays import Floats
from core.cache import remembered
from core.explain.method import errors_used, method
from core.models import residuals
from core.models.assumptions import influence
from core.models.autoregressive.fitting import SerialFit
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


def step_in_words(fit: SerialFit, steps: float = 1) -> str:
    words = fit.timeline.pace.times(steps)
    return words if fit.spec.time else words.replace("unit", "row")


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


@residuals.pearson_residuals.register
@residuals.deviance_residuals.register
@remembered
def _new_part(fit: SerialFit) -> Floats:
    left = residuals.residuals(fit)
    return fit.best.whitening.of(left) if _has_own_rows(fit) else left


def _has_own_rows(fit: SerialFit) -> bool:
    """Rows that the fit has not seen follow none, and so carry nothing over."""
    return fit.design.sample is fit.ordinary.design.sample


@influence.unique_part.register
def _unique_part(fit: SerialFit, column: int) -> Floats:
    plain = fit.whitened if _has_own_rows(fit) else replace(fit.whitened, design=fit.design)
    return influence.unique_part(plain, column)


influence.working_residuals.register(SerialFit, residuals.residuals)


@residuals.leverage.register
def _leverage(fit: SerialFit) -> Floats:
    return residuals.leverage(fit.whitened)


@particulars.register
def _particulars(fit: SerialFit) -> list[Particular]:
    return [Particular("Rho", fit.rho, rho_error(fit)), Particular("Residual SD", sigma(fit))]


@method.register
def _method(fit: SerialFit) -> str:
    spec = fit.spec
    order = f"“{spec.time}”" if spec.time else "the file"
    within = f", within each “{spec.series}”" if spec.series else ""
    return (
        f"Linear regression with AR(1) errors in the order of {order}{within}, by exact maximum "
        f"likelihood. One step is {step_in_words(fit)}. {errors_used(fit)}"
    )

"""What a fit with AR(1) errors says about each row: of the part that is new in it."""

from dataclasses import replace

from core.arrays import Floats
from core.cache import remembered
from core.models import residuals
from core.models.assumptions import influence
from core.models.autoregressive.fit import SerialFit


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


@residuals.leverage.register
def _leverage(fit: SerialFit) -> Floats:
    return residuals.leverage(fit.whitened)


influence.working_residuals.register(SerialFit, residuals.residuals)

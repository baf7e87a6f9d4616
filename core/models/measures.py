"""How well a model fits as a whole."""

import math
from typing import NamedTuple

from core.cache import remembered
from core.models.fit import Fit


class Criteria(NamedTuple):
    """NaN for a family without a likelihood, and for a perfect fit."""

    log_likelihood: float
    aic: float
    bic: float


@remembered
def criteria(fit: Fit) -> Criteria:
    if fit.family.log_likelihood is None or fit.is_perfect:
        return Criteria(math.nan, math.nan, math.nan)
    value = fit.family.log_likelihood(fit)
    count = fit.solution.rank + fit.family.extra_parameters
    return Criteria(value, 2 * (count - value), count * math.log(fit.n) - 2 * value)


def r_squared(fit: Fit) -> float:
    """Of a linear model. Without an intercept, it is measured from zero."""
    if not fit.spec.main.terms:
        return 0.0
    return max(0.0, 1 - fit.deviance / fit.solution.total_ss) if fit.deviance else 1.0


def adjusted_r_squared(fit: Fit) -> float:
    return 1 - (1 - r_squared(fit)) * (fit.n - fit.spec.main.intercept) / fit.df_residual

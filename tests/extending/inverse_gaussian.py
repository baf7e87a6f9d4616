"""A family, as it would be added to core/models/families/."""

import math

import numpy as np
from scipy import stats

from core.models import generalised, outcome
from core.models.families.record import Family, InScripts
from core.stats.distributions import Distribution

_IN_PYTHON = """\
shape = weights.sum() / model.deviance
log_likelihood = weights @ stats.invgauss.logpdf(y, mu / shape, scale=shape)"""


def _tails(y, mean, shape):
    distribution = stats.invgauss(mean / shape, scale=shape)
    return distribution.cdf(y), distribution.sf(y)


_DISTRIBUTION = Distribution(
    variance=lambda mean: mean**3,
    variance_slope=lambda mean: 3 * mean**2,
    unit_deviance=lambda y, mean: np.where(mean > 0, (y - mean) ** 2 / (y * mean**2), np.nan),
    start=lambda y, _: y,
    tails=_tails,
)


def _log_likelihood(fit):
    y = fit.design.y
    total = generalised.weighted_sum(fit, np.ones_like(y))
    spread = total * (1 + math.log(2 * math.pi * fit.deviance / total))
    return -(spread + 3 * generalised.weighted_sum(fit, np.log(y))) / 2


FAMILY = Family(
    "inverse_gaussian",
    "Inverse Gaussian",
    "For positive amounts with a very long tail.",
    ("log", "identity"),
    outcome.positive_outcome,
    generalised.fit_generalised,
    _log_likelihood,
    lambda _: _DISTRIBUTION,
    free_dispersion=True,
    extra_parameters=1,
    takes_profile=True,
    in_scripts=InScripts("inverse.gaussian", "InverseGaussian", _IN_PYTHON),
)

"""Positive amounts whose spread grows with their mean."""

import math

import numpy as np

from core.models import generalised, outcome
from core.models.families.record import Family, InScripts
from core.models.fit import Fit
from core.models.generalised import weighted_sum
from core.stats import distributions

_IN_PYTHON = """\
shape = weights.sum() / model.deviance  # as in R
log_likelihood = weights @ stats.gamma.logpdf(y, shape, scale=mu / shape)"""


def _log_likelihood(fit: Fit) -> float:
    """As in R, the shape is the one that the deviance gives."""
    y = fit.design.y
    total = weighted_sum(fit, np.ones_like(y))
    shape = total / fit.deviance
    each = shape * (math.log(shape) - 1) - math.lgamma(shape) - 0.5
    return total * each - weighted_sum(fit, np.log(y))


FAMILY = Family(
    "gamma",
    "Gamma",
    "For positive, skewed amounts such as costs and durations.",
    ("log", "inverse", "identity"),
    outcome.positive_outcome,
    generalised.fit_generalised,
    _log_likelihood,
    lambda _: distributions.GAMMA,
    free_dispersion=True,
    extra_parameters=1,
    takes_profile=True,
    typed_link="inverse",
    in_scripts=InScripts("Gamma", "Gamma", _IN_PYTHON),
)

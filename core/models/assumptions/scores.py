"""Residuals on a scale where every row should look alike."""

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.models import residuals
from core.models.assumptions.curvature import missed_curve
from core.models.assumptions.probe import probe_of
from core.models.fit import Fit


def has_quantile_residuals(fit: Fit) -> bool:
    return not fit.family.least_squares and fit.family.log_likelihood is not None


def quantile_residuals(fit: Fit) -> Floats:
    """For a fit that is known to have them."""
    values = residuals.quantile_residuals(fit)
    assert values is not None
    return values


def is_yes_or_no(fit: Fit) -> bool:
    """Its mean then fixes its spread and its shape, which leaves neither to be checked."""
    return fit.design.outcome.event is not None


@remembered
def probe_scores(fit: Fit) -> Floats:
    """For the probe's rows, with a mean square of 1. NaN where the leverage is 1."""
    places = probe_of(fit).places
    room = 1 - residuals.leverage(fit)[places]
    if has_quantile_residuals(fit):
        values = quantile_residuals(fit)[places]
    else:
        values = residuals.pearson_residuals(fit)[places] - missed_curve(fit)
    scores: Floats = values / np.sqrt(np.where(room > 0, room, np.nan))
    return scores / (float(np.sqrt(np.nanmean(scores**2))) or 1.0)

"""Confidence limits for coefficients: Wald's, or from the profile of the likelihood."""

import math
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered, remembered_for_each
from core.models.fit import Fit
from core.models.inference.hypotheses import by_likelihood
from core.models.inference.refits import firth_deviance
from core.models.inference.wald import coefficients
from core.models.kinds import kind_of
from core.models.residuals import dispersion
from core.stats.glm.profile import Profile
from core.stats.tails import critical_value, two_sided_p

MOST_PROFILED = 200
_QUICK_PENALISED_WORK = 3e6  # rows times the square of the coefficients

Kind = Literal["wald", "profile"]


def limits_kind(fit: Fit, wanted: str) -> Kind:
    """What is used in fact. Firth's method is profiled unasked, unless that would be slow."""
    if kind_of(fit.spec) or not by_likelihood(fit) or fit.rank > MOST_PROFILED:
        return "wald"
    unasked = fit.spec.firth and max(fit.n, 2000) * fit.rank**2 <= _QUICK_PENALISED_WORK
    return "profile" if wanted == "profile" or unasked else "wald"


def coefficient_limits(fit: Fit, level: float, kind: str) -> tuple[Floats, Floats]:
    """On the scale of the link, and NaN where there is none."""
    if limits_kind(fit, kind) == "wald":
        return coefficients(fit).limits(level)
    return _profile_limits(fit, level)


@remembered_for_each
def _profile_limits(fit: Fit, level: float) -> tuple[Floats, Floats]:
    reach = critical_value(level, math.inf) * math.sqrt(dispersion(fit))
    found = np.full((2, len(fit.estimates)), np.nan)
    found[:, _settled(fit)] = _profile(fit).limits(_settled(fit), reach)
    return found[0], found[1]


def coefficient_p_values(fit: Fit, kind: str) -> Floats:
    """Firth's follow the penalised likelihood whenever his limits do, so that the two agree."""
    if fit.spec.firth and limits_kind(fit, kind) == "profile":
        return _penalised_p_values(fit)
    return coefficients(fit).p_values()


@remembered
def _penalised_p_values(fit: Fit) -> Floats:
    columns, roots = _settled(fit), np.full(len(fit.estimates), np.nan)
    roots[columns] = _profile(fit).heights(columns, -fit.estimates[columns])
    return two_sided_p(roots, math.inf)


def _settled(fit: Fit) -> Ints:
    return np.flatnonzero(np.isfinite(fit.estimates))


def _profile(fit: Fit) -> Profile:
    return Profile(fit.overlap, fit.solution, firth_deviance(fit) if fit.spec.firth else None)

"""How much worse a generalised model fits without some of its columns."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.cache import remembered
from core.models.fit import Fit
from core.models.inference.wald import lost_directions
from core.progress import stage
from core.stats.convergence import NotConverged
from core.stats.glm.firth import firth_from
from core.stats.glm.irls import maximum_likelihood
from core.stats.glm.restricted import restricted_deviances
from core.stats.glm.separation import needed_terms
from core.stats.large_products import multiplied
from core.stats.restrictions import Restriction

Loss = tuple[float, int]
"""A rise in the deviance, NaN if the smaller model cannot be fitted, and its df."""


def deviance_losses(fit: Fit, dropped: Sequence[Ints]) -> list[Loss]:
    sets = {columns.tobytes(): columns for columns in dropped if len(columns)}
    restrictions = {
        key: without(fit, columns)
        for key, columns in sets.items()
        if not (fit.spec.firth or fit.unsettled[columns].any())
    }
    with stage(0, 0.5):
        deviances = restricted_deviances(fit.overlap, fit.solution, list(restrictions.values()))
    found: dict[bytes, Loss] = {b"": (0.0, 0)}
    for (key, restriction), deviance in zip(restrictions.items(), deviances, strict=True):
        if np.isfinite(deviance):
            found[key] = (float(deviance) - fit.solution.loss, restriction.df)
    left = [key for key in sets if key not in found]
    for done, key in enumerate(left):
        with stage(0.5 + done / len(left) / 2, 0.5 + (done + 1) / len(left) / 2):
            found[key] = (_firth_loss if fit.spec.firth else _refitted_loss)(fit, sets[key])
    return [found[columns.tobytes()] for columns in dropped]


def without(fit: Fit, columns: Ints) -> Restriction:
    """It starts at the lowest point of the full fit's parabola that lacks these columns."""
    root, coefficients = fit.solution.root, fit.solution.coefficients
    tested, lost, df = lost_directions(fit, root, columns)
    barred = multiplied(root[tested].T, lost)
    start = coefficients - np.dot(root, np.dot(barred, np.dot(coefficients[tested], lost)))
    return Restriction(start, barred, df)


@remembered
def firth_deviance(fit: Fit) -> float:
    return firth_from(fit.problem, fit.solution.coefficients, fit.aliased, fit.aliased).deviance


def _held(fit: Fit, columns: Ints) -> Mask:
    return np.isin(np.arange(fit.design.matrix.width), columns)


@remembered
def separating_terms(fit: Fit) -> list[int]:
    return needed_terms(fit.problem, fit.separation) if fit.separation else []


@remembered
def _spare(fit: Fit) -> Mask:
    """Under complete separation, columns without all of which it is still complete."""
    spare, matrix = np.ones_like(fit.aliased), fit.design.matrix
    if fit.separation and fit.separation.complete and not fit.aliased.any():
        spare[: matrix.intercept] = False
        for term in separating_terms(fit):
            spare[matrix.spans[term]] = False
        with suppress(NotConverged):
            if (left := maximum_likelihood(fit.problem, held=spare).separation) and left.complete:
                return spare
    return np.zeros_like(spare)


def _refitted_loss(fit: Fit, columns: Ints) -> Loss:
    if _spare(fit)[columns].all():
        return 0.0, len(columns)
    with suppress(NotConverged):
        solution, separation = maximum_likelihood(fit.problem, held=_held(fit, columns))
        rank = (separation.whole if separation else solution).rank
        return solution.loss - fit.solution.loss, fit.rank - rank
    return math.nan, int(np.count_nonzero(~fit.aliased[columns]))


def _firth_loss(fit: Fit, columns: Ints) -> Loss:
    """The penalty stays that of the full model, so that the two deviances can be compared."""
    held, restriction = _held(fit, columns) | fit.aliased, without(fit, columns)
    if restriction.df == np.count_nonzero(~fit.aliased[columns]):  # no column stands in for them
        start: Floats = np.where(held, 0.0, restriction.start)
        for share in (1.0, 0.0):
            with suppress(NotConverged):
                smaller = firth_from(fit.problem, share * start, fit.aliased, held)
                return smaller.deviance - firth_deviance(fit), restriction.df
    return math.nan, restriction.df

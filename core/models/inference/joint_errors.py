"""Robust, clustered and bootstrap errors for a model with several linear predictors.

A kind that takes them registers its `scores`, and passes its fit through `with_chosen_errors`.
"""

from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
from msgspec import structs

from core.arrays import Floats
from core.cache import remembered
from core.errors import UserError
from core.models.fit import Fit
from core.models.inference import covariance as plain
from core.models.inference.blind_spots import blind_root
from core.models.inference.covariance import Covariance
from core.models.joint import JointFit, PartFit
from core.models.spec import Errors
from core.report.controls import Button
from core.stats.joint.newton import maximise, runaway_directions

Joint = TypeVar("Joint", bound=JointFit)

_UNSEEN = 1e-5  # a robust error, over the classical one, that is only rounding


def with_chosen_errors(fit: Joint) -> Joint:
    """Each part gets its lines of the whole's covariance, which is found when first wanted."""
    if fit.spec.errors.method == "classical":
        return fit
    parts = tuple(
        replace(part, solution=replace(part.solution, robust=partial(_lines, fit, span)))
        for part, span in zip(fit.parts, fit.joint.spans, strict=True)
    )
    return replace(fit, parts=parts, solution=parts[0].solution)


def _lines(fit: JointFit, span: slice) -> Covariance:
    return replace(found := _of_all_parts(fit), root=found.root[span])


@remembered
def _of_all_parts(fit: JointFit) -> Covariance:
    """Rows say nothing along a run to infinity, so there the model's own vast variance stays."""
    found, maximum = plain.robust_covariance(fit), fit.maximum
    unit = np.sqrt(fit.joint.mean_weight)
    root = np.hstack([found.root, runaway_directions(fit.joint, maximum) * unit])
    whitened = maximum.root.T @ maximum.information @ root
    if np.linalg.matrix_rank(whitened, _UNSEEN * unit) < fit.parameter_count:
        raise _too_few_units(fit, found)
    return replace(found, root=root)


def _too_few_units(fit: JointFit, found: Covariance) -> UserError:
    cause = "A coefficient rests on a single row, as for a level with only one that tells of it."
    if found.clusters:
        cause = (
            "A coefficient belongs to a single cluster, as when that column is also a predictor."
            if found.clusters > fit.parameter_count
            else f"They need more clusters than the model's {fit.parameter_count:,} parameters."
        )
    return UserError(
        f"Errors that are {found.description} would be far too small for this model. {cause}",
        remedies=(Button("Use classical errors", structs.replace(fit.asked, errors=Errors())),),
    )


@plain.covariance.register
def _covariance(part: PartFit) -> Covariance:
    robust = part.solution.robust
    return robust() if robust else plain.covariance.dispatch(Fit)(part)


@blind_root.register
def _blind_root(part: PartFit) -> Floats:
    """Errors that would miss anything are refused."""
    return np.zeros((len(part.aliased), 0))


@plain.reweighted.register
def _reweighted(fit: JointFit, weights: Floats) -> Floats | None:
    held, lost = np.concatenate([part.aliased for part in fit.parts]), fit.maximum.unbounded
    start = fit.start if lost.any() else fit.maximum.coefficients
    again = maximise(replace(fit.joint, weights=weights), start, held)
    alike = np.array_equal(again.unbounded, lost) and again.root[~held].any(axis=1).all()
    return again.coefficients if alike else None

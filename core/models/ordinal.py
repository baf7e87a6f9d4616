"""Ordinal regression: one set of slopes, and thresholds that cut a latent scale into levels."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from core.cache import remembered
from core.errors import UserError
from core.models.design.building import Design
from core.models.design.cases import level_totals
from core.models.fit import Fit
from core.models.inference.particulars import Particular, equations, particulars
from core.models.inference.wald import Estimates
from core.models.joint import PartFit, constant_design
from core.models.levels.estimating import fitted_levels
from core.models.levels.fit import LevelFit
from core.models.spec import ModelSpec
from core.report.controls import Button
from core.stats.joint.levels import LATENTS, Cumulative
from core.stats.joint.newton import as_reported
from core.stats.links import Link

if TYPE_CHECKING:
    from core.models.families import Family


@dataclass(frozen=True, eq=False, kw_only=True)
class OrdinalFit(LevelFit):
    """The intercept of its first part is minus the first threshold."""

    response: Cumulative

    @property
    def splits(self) -> list[str]:
        return [f"{lower} | {upper}" for lower, upper in pairwise(self.levels)]


def ordinal_fit(fit: Fit) -> OrdinalFit:
    assert isinstance(fit, OrdinalFit)
    return fit


def response(spec: ModelSpec) -> Cumulative:
    return Cumulative(LATENTS[spec.link or "logit"])


def estimate(design: Design, family: Family, link: Link) -> OrdinalFit:
    if not design.matrix.intercept:
        restored = structs.replace(design.asked.main, intercept=True)
        raise UserError(
            "An ordinal model cannot go without an intercept: its thresholds are its intercepts.",
            remedies=(Button("Put it back", structs.replace(design.asked, main=restored)),),
        )
    totals = level_totals(design)
    cuts = link.of_mean(np.cumsum(totals)[:-1] / totals.sum())
    shift = 0.0 if design.offset is None else design.offset.mean()
    at = np.append(-cuts[0] - shift, cuts[1:] - cuts[0])
    designs = [design, *[constant_design(design)] * (len(cuts) - 1)]
    return OrdinalFit(**fitted_levels(designs, family, link, response(design.spec), at))


def thresholds(fit: OrdinalFit) -> Estimates:
    """Where all terms are zero. NaN where separation leaves one without a finite estimate."""
    places, found = [span.start for span in fit.joint.spans], fit.maximum
    lines = as_reported(fit.joint, np.column_stack([found.coefficients, found.root]))[places]
    lines[0] *= -1
    lines[1:] += lines[0]
    lines[found.unbounded[places] | found.unbounded[0]] = np.nan
    return Estimates(lines[:, 0], np.linalg.norm(lines[:, 1:], axis=1), np.inf)


@remembered
def slopes(fit: OrdinalFit) -> PartFit:
    """The first part without its intercept, for reading its coefficients and for nothing else."""
    design, found = fit.design, fit.solution
    lines = ("coefficients", "uncentred", "root", "aliased", "unbounded", "_places")
    design = replace(
        design,
        spec=structs.replace(design.spec, main=structs.replace(design.spec.main, intercept=False)),
        blueprint=structs.replace(design.blueprint, intercept=False),
        matrix=replace(design.matrix, intercept=False, origin=design.matrix.origin[1:]),
    )
    solution = replace(found, **{name: getattr(found, name)[1:] for name in lines})
    return replace(fit.parts[0], design=design, solution=solution)


@equations.register
def _equations(fit: OrdinalFit) -> dict[str, Fit]:
    return {"": slopes(fit)}


@particulars.register
def _particulars(fit: OrdinalFit) -> list[Particular]:
    found = thresholds(fit)
    each = zip(fit.splits, found.values.tolist(), found.errors.tolist(), strict=True)
    return [Particular(f"Threshold {split}", value, error) for split, value, error in each]

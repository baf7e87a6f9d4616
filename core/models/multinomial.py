"""Multinomial regression: an equation for the odds of each level against a baseline."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from core.errors import UserError
from core.models.design.building import Design
from core.models.design.cases import level_totals
from core.models.fit import Fit
from core.models.inference.particulars import equations
from core.models.levels.estimating import fitted_levels
from core.models.levels.fit import LevelFit
from core.models.spec import ModelSpec
from core.report.controls import Button
from core.stats.joint.levels import Softmax
from core.stats.links import Link

if TYPE_CHECKING:
    from core.models.families import Family

MOST_COEFFICIENTS = 2_000


@dataclass(frozen=True, eq=False, kw_only=True)
class MultinomialFit(LevelFit):
    """It has a part for each level but the first, which is the baseline."""


def response(spec: ModelSpec) -> Softmax:
    return Softmax()


def estimate(design: Design, family: Family, link: Link) -> MultinomialFit:
    if design.offset is not None:
        without = replace(design.asked, main=replace(design.asked.main, offsets=()))
        raise UserError(
            "A multinomial model takes no offset: its meaning would change with the baseline.",
            remedies=(Button("Go without the offset", without),),
        )
    totals, width = level_totals(design), design.matrix.width
    if (count := width * (len(totals) - 1)) > MOST_COEFFICIENTS:
        raise UserError(
            f"This model needs {count:,} coefficients, {width:,} for each level of "
            f"“{design.outcome_name}” but one, and the limit is {MOST_COEFFICIENTS:,}. Merge "
            "levels, or take out some terms."
        )
    at = np.log(totals[1:] / totals[0])
    return MultinomialFit(**fitted_levels([design] * len(at), family, link, Softmax(), at))


@equations.register
def _equations(fit: MultinomialFit) -> dict[str, Fit]:
    names = (f"{level} vs {fit.levels[0]}" for level in fit.levels[1:])
    return dict(zip(names, fit.parts, strict=True))

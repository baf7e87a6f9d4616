"""From a design to a fit whose errors follow one another."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from core.data.timeline import Timeline
from core.errors import UserError
from core.models.autoregressive.fit import SerialFit
from core.models.autoregressive.ordering import independent, timeline_of
from core.models.design.building import Design, refuse_tiny_values
from core.models.fit import Fit
from core.models.linear import fit_linear
from core.models.residuals import residuals
from core.report.formatting import counted
from core.stats.autoregressive.likelihood import BOUND, SerialProblem
from core.stats.autoregressive.whitening import Chain
from core.stats.links import Link

if TYPE_CHECKING:
    from core.models.families import Family

_LEAST_SPARE = 3  # rows beyond the coefficients, and pairs of neighbours


def estimate(design: Design, family: Family, link: Link) -> SerialFit:
    timeline = timeline_of(design)
    plain = replace(design, spec=structs.replace(design.spec, ar1=False))
    ordinary = fit_linear(plain, family, link)
    _require_errors(ordinary, timeline)
    chain = Chain.along(timeline.order, timeline.steps(timeline.pace), timeline.pace.even)
    y = design.less_offset(design.y)
    origin = float(y.mean()) if design.matrix.intercept else 0.0
    problem = SerialProblem(design.matrix, y - origin, chain, ordinary.aliased)
    best = problem.maximised(residuals(ordinary), timeline.order)
    if abs(best.whitening.rho) >= chain.rho(BOUND - 1):
        raise UserError(
            f"Within a series, each error of “{design.outcome_name}” fixes the next exactly, so "
            "rho has no estimate. Check whether the rows are copies of one another.",
            remedies=(independent(design.asked),),
        )
    coefficients = best.solution.coefficients.copy()
    coefficients[0] += origin
    uncentred = design.matrix.at_zero(coefficients)
    solution = replace(best.solution, coefficients=coefficients, uncentred=uncentred)
    return SerialFit(
        *(design, family, link, ordinary.distribution, solution, solution.residual_ss),
        timeline=timeline,
        ordinary=ordinary,
        serial=problem,
        best=best,
    )


def _require_errors(ordinary: Fit, timeline: Timeline) -> None:
    design, pairs = ordinary.design, int(np.count_nonzero(~timeline.starts))
    refuse_tiny_values(design, ordinary.solution, ordinary.deviance)
    if ordinary.df_residual < _LEAST_SPARE:
        why = (
            f"With {counted(ordinary.rank, 'coefficient')}, AR(1) errors need at least "
            f"{ordinary.rank + _LEAST_SPARE:,} rows, and there are {ordinary.n:,}."
        )
    elif pairs < _LEAST_SPARE:
        why = (
            f"Nearly every series in “{design.spec.series}” has a single row, so too few rows "
            "follow another to estimate rho. Choose the column that repeats along a series."
        )
    elif ordinary.is_perfect:
        why = (
            f"The terms reproduce “{design.outcome_name}” exactly, so no errors are left to model."
        )
    else:
        return
    raise UserError(why, remedies=(independent(design.asked),))

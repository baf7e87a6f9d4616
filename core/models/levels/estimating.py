"""Fits the linear predictors of an outcome's levels together, or says why it cannot."""

from typing import Any

import numpy as np

from core.arrays import Floats
from core.errors import UserError
from core.models.design.building import Design, refuse_tiny_values
from core.models.families.record import Family
from core.models.joint import fields_of, parts_of, plain_solution
from core.report.formatting import counted, quoted
from core.stats.convergence import NotConverged
from core.stats.joint.levels import Cumulative, LevelProblem, Softmax
from core.stats.joint.newton import maximise
from core.stats.least_squares import Solution
from core.stats.links import Link

_MOST_INFLATION = 1e10  # past it, the information has too few digits left


def fitted_levels(
    designs: list[Design], family: Family, link: Link, response: Cumulative | Softmax, at: Floats
) -> dict[str, Any]:
    """The fields of a `LevelFit`, given each part's design and its intercept without any terms."""
    design = designs[0]
    plains = {each: plain_solution(each) for each in dict.fromkeys(designs)}
    _require_usable(design, plains[design], sum(plains[each].rank for each in designs))
    matrices, offsets = zip(*((each.matrix, each.offset) for each in designs), strict=True)
    problem = LevelProblem(matrices, offsets, design.y, design.weights, response)
    start = np.zeros(problem.width)
    start[[span.start for span in problem.spans]] = at * design.matrix.intercept
    maximum = maximise(problem, start, np.concatenate([plains[each].aliased for each in designs]))
    if maximum.log_likelihood > -1e-3 * problem.mean_weight:
        raise UserError(
            f"“{design.outcome_name}” is predicted perfectly by "
            f"{quoted(design.spec.main.predictors)} in every row (complete separation), so no "
            "coefficient has a finite estimate. Check whether one of them was made from it."
        )
    if not np.isfinite(maximum.root).all():
        raise NotConverged
    parts = parts_of(problem, maximum, family, [(each, plains[each], link) for each in designs])
    own = {"response": response, "joint": problem, "maximum": maximum, "start": start}
    return fields_of(parts[0]) | own | {"parts": parts}


def _require_usable(design: Design, plain: Solution, count: int) -> None:
    refuse_tiny_values(design, plain)
    names = quoted(design.spec.main.predictors)
    if design.spec.main.terms and plain.rank == design.matrix.intercept:
        raise UserError(f"{names} cannot explain anything: every row in use has the same value.")
    if count >= (rows := len(design.sample)) * (len(design.outcome.levels) - 1):
        raise UserError(
            f"The model has {count:,} parameters and only {counted(rows, 'row')} to use. Take out "
            f"some of {names}, merge levels, or add rows."
        )
    if ((plain.root**2).sum(axis=1) * plain.gram.diagonal()).max() > _MOST_INFLATION:
        raise UserError(
            f"Some of {names} are too nearly collinear for this model to tell apart. Centre them "
            "before taking powers or products, or take one out."
        )

"""The fit that ordinal and multinomial models share."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from core.arrays import Floats
from core.errors import UserError
from core.models.design.building import Design, refuse_tiny_values
from core.models.design.cases import case_count
from core.models.fit import Fit
from core.models.inference.joint import refitted_null_deviance
from core.models.inference.measures import Criteria, criteria, null_deviance
from core.models.joint import JointFit, fields_of, parts_of, plain_solution
from core.report.formatting import counted, quoted
from core.stats.convergence import NotConverged
from core.stats.joint.levels import Cumulative, LevelProblem, Softmax
from core.stats.joint.newton import maximise
from core.stats.least_squares import Solution
from core.stats.links import Link
from core.stats.sweep import sweep

if TYPE_CHECKING:
    from core.models.families import Family

_MOST_INFLATION = 1e10  # past it, the information has too few digits left


@dataclass(frozen=True, eq=False, kw_only=True)
class LevelFit(JointFit):
    response: Cumulative | Softmax

    @property
    def levels(self) -> tuple[str, ...]:
        return self.design.outcome.levels

    @cached_property
    def probabilities(self) -> Floats:
        """(levels, rows)"""
        linear, means = self.linear, self.response.means
        return np.hstack(list(sweep(self.n, 8 * len(linear), lambda rows: means(linear[:, rows]))))


def level_fit(fit: Fit) -> LevelFit:
    assert isinstance(fit, LevelFit)
    return fit


def level_totals(design: Design) -> Floats:
    return np.bincount(design.y.astype(np.intp), design.weights).astype(np.float64)


@criteria.register
def _criteria(fit: LevelFit) -> Criteria:
    """BIC counts the cases that weights stand for, so a table of counts has that of its cases."""
    return Criteria.of(fit.maximum.log_likelihood, fit.parameter_count, case_count(fit.design))


@null_deviance.register
def _null_deviance(fit: LevelFit) -> float:
    """Intercepts alone give each level its share of the rows, which needs no fitting."""
    if fit.design.offset is not None or not fit.design.matrix.intercept:
        return refitted_null_deviance(fit)
    totals = level_totals(fit.design)
    return float(-2 * np.dot(totals, np.log(totals / totals.sum())))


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

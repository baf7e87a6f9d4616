"""Models with several linear predictors: for two parts of a count, or for an outcome's levels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from msgspec import structs

from core.arrays import Floats, Mask
from core.models.design.blueprint import Blueprint
from core.models.design.building import Design
from core.models.fit import Fit
from core.models.residuals import linear_predictor
from core.models.spec import Part
from core.stats.distributions import NORMAL
from core.stats.joint.newton import Maximum, as_reported
from core.stats.joint.problem import Problem
from core.stats.least_squares import Solution, fixed_target, least_squares
from core.stats.links import Link
from core.stats.matrix import Matrix

if TYPE_CHECKING:
    from core.models.families import Family
    from core.models.inference.covariance import Covariance


class Response(Protocol):
    """From linear predictors, a line for each part, to what the model says of each row."""

    def means(self, linear: Floats) -> Floats:
        """(outputs, rows): the expected count alone, or the probability of each level."""

    def slopes(self, linear: Floats) -> Floats:
        """(outputs, parts, rows): the derivatives of the means."""

    def log_likelihoods(self, linear: Floats, y: Floats) -> Floats:
        """Of each row's count, or of its level as a position among the outcome's."""


@dataclass(frozen=True, eq=False, kw_only=True)
class PartSolution(Solution):
    """Its root is some lines of the joint one, and says nothing of which columns are redundant."""

    plain: Solution
    unbounded: Mask
    robust: Callable[[], Covariance] | None = None  # if other than classical errors were chosen

    @cached_property
    def dependencies(self) -> Floats:
        return self.plain.dependencies


@dataclass(frozen=True, eq=False)
class PartFit(Fit):
    """One linear predictor. Only its coefficients and their covariance mean anything alone."""

    solution: PartSolution

    @property
    def unbounded(self) -> Mask:
        return self.solution.unbounded


@dataclass(frozen=True, eq=False, kw_only=True)
class JointFit(PartFit):
    """Its own design and solution are those of the first part.

    Each part is a `Fit` to the same rows, whose `solution.root` holds its own lines of one root of
    the joint covariance. So a gradient times its part's root can be added across parts.
    """

    parts: tuple[PartFit, ...]
    response: Response
    joint: Problem
    maximum: Maximum
    start: Floats  # coefficients from which a refit without any of the terms can set out

    @property
    def parameter_count(self) -> int:
        return sum(part.rank for part in self.parts)

    @property
    def df_residual(self) -> int:
        return self.n - self.parameter_count

    @cached_property
    def linear(self) -> Floats:
        """(parts, rows)"""
        return np.array([linear_predictor(part) for part in self.parts])


def plain_solution(design: Design) -> Solution:
    """Least squares, for what it tells of the columns: their sums, and which are redundant."""
    return least_squares(design.matrix, fixed_target(design.y, design.weights), spare_digits=10)


def constant_design(design: Design) -> Design:
    """For a part that is a single number."""
    matrix = Matrix((), True, design.matrix.rows, np.zeros(1))
    spec = structs.replace(design.spec, main=Part(), exposure=None)
    return replace(design, spec=spec, blueprint=Blueprint(True, (), ()), matrix=matrix, offset=None)


def parts_of(
    problem: Problem,
    maximum: Maximum,
    family: Family,
    each: list[tuple[Design, Solution, Link]],
) -> tuple[PartFit, ...]:
    """`each` has a part's design, `plain_solution` and link."""
    uncentred, deviance = as_reported(problem, maximum.coefficients), -2 * maximum.log_likelihood

    def part(span: slice, design: Design, plain: Solution, link: Link) -> PartFit:
        own = replace(plain, coefficients=maximum.coefficients[span], uncentred=uncentred[span])
        own = replace(own, root=maximum.root[span], loss=deviance)
        solution = PartSolution(**fields_of(own), plain=plain, unbounded=maximum.unbounded[span])
        return PartFit(design, family, link, NORMAL, solution, deviance)

    return tuple(part(span, *own) for span, own in zip(problem.spans, each, strict=True))


def fields_of(record: Fit | Solution) -> dict[str, Any]:
    """With which to make one of a subclass."""
    return {field.name: getattr(record, field.name) for field in fields(record)}

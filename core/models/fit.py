"""A fitted model. Whatever follows from one is a function of it, in a module of its own."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.models.design.blueprint import Parameter, parameters
from core.models.design.building import Design
from core.models.spec import ModelSpec
from core.stats.distributions import Distribution
from core.stats.glm.problem import Problem
from core.stats.glm.separation import Separation
from core.stats.least_squares import Solution
from core.stats.links import Link

if TYPE_CHECKING:
    from core.models.families import Family


@dataclass(frozen=True, eq=False)
class Fit:
    design: Design
    family: Family
    link: Link
    distribution: Distribution
    solution: Solution  # under separation, of the rows that are not predicted perfectly
    deviance: float
    separation: Separation | None = None
    known_dispersion: float | None = None  # where the design's rows are not those that were fitted

    @property
    def spec(self) -> ModelSpec:
        return self.design.spec

    @property
    def asked(self) -> ModelSpec:
        """Before any selection or indicators, and so the spec that a remedy must change."""
        return self.design.asked

    @property
    def no_inference(self) -> str:
        """Why there is no covariance, and so no test, limit, leverage or AIC; or nothing."""
        return ""

    @property
    def n(self) -> int:
        return len(self.design.sample)

    @property
    def whole(self) -> Solution:
        """Of all rows even under separation, and so the one that tells redundant columns."""
        return self.separation.whole if self.separation else self.solution

    @property
    def rank(self) -> int:
        return self.whole.rank

    @property
    def aliased(self) -> Mask:
        return self.whole.aliased

    @property
    def unbounded(self) -> Mask:
        """The coefficients that separation leaves without a finite estimate."""
        return self.separation.unbounded if self.separation else np.zeros_like(self.aliased)

    @cached_property
    def unsettled(self) -> Mask:
        """The same for the solution's coefficients, whose intercept is at the matrix's origin."""
        return np.asarray(self.separation.free.any(axis=1)) if self.separation else self.unbounded

    @cached_property
    def problem(self) -> Problem:
        return self.design.problem(self.link, self.distribution)

    @cached_property
    def overlap(self) -> Problem:
        """The problem that the solution solves."""
        return self.problem.without(self.separation.rows) if self.separation else self.problem

    @property
    def df_model(self) -> float:
        """What the fit spends of the rows' degrees of freedom: the sum of their leverages."""
        return self.solution.rank

    @property
    def df_residual(self) -> float:
        return self.n - self.rank

    @property
    def readable(self) -> Mask:
        """The coefficients that mean something by themselves, and so are reported."""
        return np.ones_like(self.aliased)

    @property
    def is_perfect(self) -> bool:
        """No error is left from which to estimate a variance."""
        return self.family.free_dispersion and self.deviance == 0 and not self.no_inference

    @property
    def parameters(self) -> list[Parameter]:
        return parameters(self.design.blueprint)

    @property
    def estimates(self) -> Floats:
        """The coefficients as they are reported: NaN where one cannot be estimated."""
        return np.where(self.aliased | self.unbounded, np.nan, self.solution.uncentred)

    def estimated_columns(self, term: int) -> Ints:
        span = self.design.matrix.spans[term]
        return span.start + np.flatnonzero(~self.solution.aliased[span.start : span.stop])

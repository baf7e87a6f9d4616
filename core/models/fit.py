"""A fitted model. Whatever follows from one is a function of it, in a module of its own."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Floats, Ints
from core.models.blueprint import Parameter, parameters
from core.models.design import Design
from core.models.spec import ModelSpec
from core.stats.distributions import Distribution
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
    solution: Solution
    deviance: float

    @property
    def spec(self) -> ModelSpec:
        return self.design.spec

    @property
    def n(self) -> int:
        return len(self.design.sample)

    @property
    def df_residual(self) -> int:
        return self.n - self.solution.rank

    @property
    def is_perfect(self) -> bool:
        """No error is left from which to estimate a variance."""
        return self.family.free_dispersion and self.deviance == 0

    @property
    def parameters(self) -> list[Parameter]:
        return parameters(self.design.blueprint)

    @property
    def estimates(self) -> Floats:
        """The coefficients as they are reported: NaN where one cannot be estimated."""
        return np.where(self.solution.aliased, np.nan, self.solution.uncentred)

    def estimated_columns(self, term: int) -> Ints:
        span = self.design.matrix.spans[term]
        return span.start + np.flatnonzero(~self.solution.aliased[span.start : span.stop])

"""All that predicting takes from a fit, as plain data that holds none of its rows."""

from __future__ import annotations

import math

import numpy as np
from msgspec import Struct

from core.arrays import Floats
from core.cache import remembered
from core.data.dataset import Kind
from core.formula.syntax import Expr, column_names
from core.models.design.blueprint import Blueprint, Quantity
from core.models.families import FAMILIES, Family
from core.models.fit import Fit
from core.models.inference.covariance import covariance
from core.models.inference.delta import open_directions
from core.models.predicting.predictors import predictors
from core.models.residuals import dispersion
from core.models.spec import ModelSpec
from core.stats.links import Link

_DOUBLE = np.dtype("<f8")


class Packed(Struct, frozen=True):
    """A matrix as bytes, since it may be large and may hold NaN, which JSON cannot."""

    shape: tuple[int, int]
    values: bytes

    def __post_init__(self) -> None:
        if min(self.shape) < 0 or len(self.values) != math.prod(self.shape) * _DOUBLE.itemsize:
            raise ValueError("a matrix is not of the size that it claims")

    @classmethod
    def of(cls, matrix: Floats) -> Packed:
        return cls(matrix.shape, matrix.astype(_DOUBLE).tobytes())

    @property
    def matrix(self) -> Floats:
        return np.frombuffer(self.values, _DOUBLE).reshape(self.shape)


class Equation(Struct, frozen=True):
    spec: ModelSpec
    blueprint: Blueprint
    outcome: Expr  # as it was learnt
    levels: tuple[str, str] | None  # of an outcome with two values: the event, then the other
    kinds: tuple[tuple[str, Kind], ...]  # of the model's columns
    ranges: tuple[tuple[str, float, float], ...]  # of those that enter as quantities
    origin: tuple[float, ...]  # from which each column of the design is measured
    coefficients: tuple[float, ...]
    root: Packed  # of their covariance
    df: float | None  # None for normal limits
    variance: float | None  # of one more observation, where the family has limits for that
    directions: Packed  # that the data leave open, with their tolerances
    tolerances: tuple[float, ...]
    separated: bool

    def __post_init__(self) -> None:
        sizes = {len(self.origin), self.root.shape[0], self.directions.shape[0]}
        if sizes != {len(self.coefficients)}:
            raise ValueError("a model's coefficients are not as many as its columns")
        if self.spec.family not in FAMILIES or self.spec.link not in (None, *self.family.links):
            raise ValueError("a model has a family or a link that does not exist")

    @property
    def family(self) -> Family:
        return FAMILIES[self.spec.family]

    @property
    def link(self) -> Link:
        return self.family.link(self.spec.link)


@remembered
def equation(fit: Fit) -> Equation:
    design, errors, outcome = fit.design, covariance(fit), fit.design.outcome
    directions, tolerances = open_directions(fit)
    variance = dispersion(fit) if fit.family.least_squares and not fit.no_inference else math.nan
    return Equation(
        fit.spec,
        design.blueprint,
        outcome.learnt,
        None if outcome.event is None or outcome.other is None else (outcome.event, outcome.other),
        tuple((column.name, column.kind) for column in design.data.columns),
        tuple((name, *ends) for name, ends in _fitted_ranges(fit).items()),
        tuple(design.matrix.origin.tolist()),
        tuple(fit.solution.coefficients.tolist()),
        Packed.of(errors.root),
        float(errors.df) if math.isfinite(errors.df) else None,
        float(variance) if math.isfinite(variance) else None,
        Packed.of(directions),
        tuple(tolerances.tolist()),
        fit.separation is not None,
    )


def _fitted_ranges(fit: Fit) -> dict[str, tuple[float, float]]:
    """Of the columns that enter as quantities."""
    design = fit.design
    names = column_names(*(v.expr for v in design.blueprint.variables if isinstance(v, Quantity)))
    return {name: predictors(fit)[name].range for name in names if not design.data[name].has_levels}

"""All that predicting takes from a fit, as plain data that holds none of its rows."""

from __future__ import annotations

import math
from functools import singledispatch

from msgspec import Struct, structs

from core.cache import remembered
from core.data.dataset import Kind
from core.formula.syntax import Expr, column_names
from core.models.design.blueprint import Blueprint, Quantity
from core.models.families import FAMILIES, Family
from core.models.fit import Fit
from core.models.inference.blind_spots import blind_root
from core.models.inference.covariance import covariance
from core.models.inference.delta import open_directions
from core.models.predicting.groups import Groups
from core.models.predicting.packed import Packed
from core.models.predicting.parts import linear_parts
from core.models.predicting.predictors import predictors
from core.models.residuals import dispersion
from core.models.spec import ModelSpec
from core.stats.links import Link


class Linear(Struct, frozen=True):
    """One linear predictor."""

    blueprint: Blueprint
    origin: tuple[float, ...]  # from which each column of the design is measured
    coefficients: tuple[float, ...]
    root: Packed  # its own lines of a root of the covariance of all parts' coefficients
    directions: Packed  # that the data leave open, with their tolerances
    tolerances: tuple[float, ...]
    separated: bool

    def __post_init__(self) -> None:
        sizes = {len(self.origin), self.root.shape[0], self.directions.shape[0]}
        if sizes != {len(self.coefficients)}:
            raise ValueError("a model's coefficients are not as many as its columns")


class Equation(Linear, frozen=True, omit_defaults=True):
    """It is its own first linear predictor."""

    spec: ModelSpec
    outcome: Expr  # as it was learnt
    levels: tuple[str, str] | None  # of an outcome with two values: the event, then the other
    kinds: tuple[tuple[str, Kind], ...]  # of the model's columns
    ranges: tuple[tuple[str, float, float], ...]  # of those that enter as quantities
    df: float | None  # None for normal limits
    variance: float | None  # of one more observation, where the family has limits for that
    further: tuple[Linear, ...] = ()
    outcomes: tuple[str, ...] = ()  # the outcome's levels, where each has its own probability
    groups: tuple[Groups, ...] = ()
    blind: Packed | None = None  # a root of the covariance that robust errors miss

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.further and len({part.root.shape[1] for part in self.parts}) > 1:
            raise ValueError("a model's parts do not share one covariance")
        if self.blind and self.blind.shape[0] != len(self.coefficients):
            raise ValueError("a model's coefficients are not as many as its columns")
        if any(not 0 <= tie.outer < len(self.groups) for x in self.groups for tie in x.ties):
            raise ValueError("a model's groups lie within groups that it does not have")
        if self.spec.family not in FAMILIES or self.spec.link not in (None, *self.family.links):
            raise ValueError("a model has a family or a link that does not exist")

    @property
    def parts(self) -> tuple[Linear, ...]:
        return (self, *self.further)

    @property
    def runs_away(self) -> bool:
        return bool(self.further) and any(part.separated for part in self.parts)

    @property
    def family(self) -> Family:
        return FAMILIES[self.spec.family]

    @property
    def link(self) -> Link:
        return self.family.link(self.spec.link)


@remembered
def equation(fit: Fit) -> Equation:
    design, outcome, df = fit.design, fit.design.outcome, covariance(fit).df
    variance = dispersion(fit) if fit.family.least_squares and not fit.no_inference else math.nan
    first, *further = map(_linear, linear_parts(fit))
    plain = Equation(
        **structs.asdict(first),
        spec=fit.spec,
        outcome=outcome.learnt,
        levels=outcome_pair(fit),
        kinds=tuple((column.name, column.kind) for column in design.data.columns),
        ranges=tuple((name, *ends) for name, ends in _fitted_ranges(fit).items()),
        df=float(df) if math.isfinite(df) else None,
        variance=float(variance) if math.isfinite(variance) else None,
        further=tuple(further),
        outcomes=outcome.levels,
        blind=Packed.of(blind_root(fit)) if blind_root(fit).size else None,
    )
    return completed(fit, plain)


@singledispatch
def completed(fit: Fit, plain: Equation) -> Equation:
    """With what only this kind of model knows."""
    return plain


def outcome_pair(fit: Fit) -> tuple[str, str] | None:
    event, other = fit.design.outcome.event, fit.design.outcome.other
    return None if event is None or other is None else (event, other)


def _linear(part: Fit) -> Linear:
    directions, tolerances = open_directions(part)
    return Linear(
        part.design.blueprint,
        tuple(part.design.matrix.origin.tolist()),
        tuple(part.solution.coefficients.tolist()),
        Packed.of(covariance(part).root),
        Packed.of(directions),
        tuple(tolerances.tolist()),
        bool(part.separation or part.unbounded.any()),
    )


def _fitted_ranges(fit: Fit) -> dict[str, tuple[float, float]]:
    """Of the columns that enter as quantities."""
    variables = (v for part in linear_parts(fit) for v in part.design.blueprint.variables)
    names = column_names(*(v.expr for v in variables if isinstance(v, Quantity)))
    quantities = (name for name in names if not fit.design.data[name].has_levels)
    return {name: predictors(fit)[name].range for name in quantities}


def equation_of(fit: Fit | Equation) -> Equation:
    return equation(fit) if isinstance(fit, Fit) else fit

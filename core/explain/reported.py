"""A model's coefficients as a paper gives them, from however many linear predictors it has."""

from dataclasses import replace
from typing import Literal, NamedTuple

from msgspec import structs

from core.explain.method import ratio_name
from core.explain.sample import reference_levels
from core.models.design.building import Design
from core.models.fit import Fit
from core.models.inference.limits import coefficient_limits, coefficient_p_values
from core.models.inference.particulars import equations
from core.models.inference.wald import coefficients


class Reported(NamedTuple):
    equation: str
    name: str
    label: str
    is_intercept: bool
    ratio: str | None  # what its exponential is called
    estimate: float
    error: float
    p_value: float
    low: float
    high: float

    @property
    def whole_label(self) -> str:
        return f"{self.equation}: {self.label}" if self.equation else self.label


def references_of(fit: Fit) -> str:
    return reference_levels(joined_design(fit))


def joined_design(fit: Fit) -> Design:
    """With the terms of all its linear predictors together."""
    blueprints = [part.design.blueprint for part in equations(fit).values()]
    terms = tuple(term for blueprint in blueprints for term in blueprint.terms)
    joined = structs.replace(fit.design.blueprint, terms=terms)
    return replace(fit.design, blueprint=joined)


def reported(fit: Fit, level: float, intervals: Literal["wald", "profile"]) -> list[Reported]:
    rows = []
    for equation, part in equations(fit).items():
        kind = intervals if part is fit else "wald"
        found, ratio, lead = coefficients(part), ratio_name(part), equation and f"{equation}: "
        numbers = (found.values, found.errors, coefficient_p_values(part, kind))
        columns = (each.tolist() for each in (*numbers, *coefficient_limits(part, level, kind)))
        rows += [
            Reported(equation, lead + each.name, each.label, each.term is None, ratio, *own)
            for each, readable, *own in zip(part.parameters, part.readable, *columns, strict=True)
            if readable
        ]
    return rows

"""The curves that a model's terms ask for, and the columns of each."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from core.arrays import Ints
from core.errors import UserError
from core.formula.syntax import Call, Expr, spoken
from core.formula.terms import term_label, term_name
from core.models import editing
from core.models.design.blueprint import Factor, Quantity, Variable
from core.models.design.building import Design
from core.models.spec import ModelSpec
from core.report.controls import Button
from core.stats.additive.basis import Smooth
from core.stats.additive.smoothness import Roughness

MOST_CURVE_COLUMNS = 600


@dataclass(frozen=True, eq=False)
class Curve:
    """A smooth term, or its share for one level of a factor."""

    term: int
    variable: Quantity
    basis: Smooth
    columns: Ints  # its straight line first
    by: Factor | None = None
    level: str = ""

    @property
    def inner(self) -> Expr:
        """The x of s(x)."""
        assert isinstance(self.variable.expr, Call)
        return self.variable.expr.arguments[0]

    @property
    def against(self) -> str | None:
        """The level from whose curve this one is a difference, if it is one."""
        return self.by.levels[0] if self.by and self.by.labels != self.by.levels else None

    @property
    def name(self) -> str:
        if self.by is None:
            return term_name((self.variable.expr,))
        return f"{term_name((self.variable.expr, self.by.expr))}[{self.level}]"

    @property
    def label(self) -> str:
        if self.by is None:
            return spoken(self.variable.expr)
        return f"{term_label((self.variable.expr, self.by.expr))}: {self.level}"


def curves_of(design: Design) -> list[Curve]:
    curves = []
    for position, term in enumerate(design.blueprint.terms):
        for variable in term:
            if isinstance(variable, Quantity) and isinstance(variable.basis, Smooth):
                by, columns = _grouping(design, variable, term), design.matrix.spans[position]
                levels = by.labels if by else ("",)
                curves += [
                    Curve(position, variable, variable.basis, own, by, level)
                    for own, level in zip(
                        np.reshape(columns, (-1, len(levels))).T, levels, strict=True
                    )
                ]
    if (width := sum(len(curve.columns) for curve in curves)) > MOST_CURVE_COLUMNS:
        raise UserError(
            f"These {len(curves):,} smooth curves need {width:,} coefficients, and the limit is "
            f"{MOST_CURVE_COLUMNS}. Use fewer curves, merge levels, or give a smaller k: s(x, 5)."
        )
    if not (design.matrix.intercept or any(map(_is_lone_factor, design.blueprint.terms))):
        raise UserError(
            f"{curves[0].label} averages zero, so the model needs an intercept to set its height.",
            remedies=(Button("Put the intercept back", editing.set_intercept(design.asked, True)),),
        )
    return curves


def roughness_of(curves: list[Curve], width: int) -> Roughness:
    weights = np.zeros(width)
    for curve in curves:
        weights[curve.columns] = curve.basis.roughness
    return Roughness(weights, tuple(curve.columns for curve in curves))


def straightened(spec: ModelSpec, *curves: Curve) -> ModelSpec:
    for curve in curves:
        spec = editing.replace_variable(spec, curve.variable.expr, curve.inner)
    return spec


def _is_lone_factor(term: tuple[Variable, ...]) -> bool:
    return len(term) == 1 and isinstance(term[0], Factor)


def _grouping(design: Design, smooth: Quantity, term: tuple[Variable, ...]) -> Factor | None:
    """The factor that has a curve for each level. No other product with a curve is fitted."""
    spec, whole = design.asked, tuple(variable.expr for variable in term)
    match [variable for variable in term if variable is not smooth]:
        case []:
            return None
        case [Factor() as by] if (by.expr,) in spec.main.terms:
            return by
        case [Factor() as by]:
            name = spoken(by.expr)
            raise UserError(
                f"The curves of {term_label(whole)} give each level its shape but not its height, "
                f"so “{name}” must be in the model by itself too.",
                remedies=(Button(f"Add {name}", editing.add_terms(spec, (by.expr,))),),
            )
    others = tuple(each for each in spec.main.terms if each != whole)
    apart = editing.add_terms(
        replace(spec, main=replace(spec.main, terms=others)), *((expr,) for expr in whole)
    )
    raise UserError(
        f"{term_label(whole)} cannot be fitted: a smooth curve can interact only with one "
        "categorical column, which gives a curve for each level. A natural spline, ns(x, 3), can "
        "interact with anything.",
        remedies=(Button("Go without the interaction", apart),),
    )

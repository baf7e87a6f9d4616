"""Edits of a model, shared by the builder and by the remedies in reports.

Each returns a new spec in which interactions and squares still agree with their main effects.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Literal

from msgspec.structs import replace

from core.errors import UserError
from core.formula.forms import Form, Scale, Shape, box_cox, outcome_base, power, power_base
from core.formula.syntax import Call, Expr, Name, Number, call, column_names
from core.models.spec import Folds, ModelSpec, Part, Term, Zeros

MOST_INTERACTING = 8  # which bring 255 terms


def with_part(spec: ModelSpec, part: Part) -> ModelSpec:
    """Forgets what was said of the columns and terms that have left the model."""
    used = set(replace(spec, main=part).predictors)
    references = tuple(pair for pair in spec.references if pair[0] in used)
    spec = replace(spec, main=part, references=references, reml=spec.reml or not part.groupings)
    return _sparing(spec, filter(spec.penalty.spares, part.terms)) if spec.penalty else spec


def set_penalised(spec: ModelSpec, penalised: bool, *terms: Term) -> ModelSpec:
    others = [term for term in _spared(spec) if term not in terms]
    return _sparing(spec, others if penalised else [*others, *terms])


def set_folds(spec: ModelSpec, folds: Folds) -> ModelSpec:
    """A column that only names the folds is no predictor."""
    if folds.given is not None:
        spec = remove_everywhere(spec, folds.given)
    return replace(spec, folds=folds)


def add_terms(spec: ModelSpec, *terms: Term) -> ModelSpec:
    return _with_terms(spec, (*spec.main.terms, *terms))


def add_predictors(spec: ModelSpec, *names: str) -> ModelSpec:
    return add_terms(spec, *((Name(name),) for name in names))


def remove_terms(spec: ModelSpec, *terms: Term) -> ModelSpec:
    """The interactions and powers that rest on the terms go with them."""
    removed = [set(term) for term in terms]

    def stays(term: Term) -> bool:
        contained = {*term, *map(power_base, term)}
        return not any(variables <= contained for variables in removed)

    spec = _with_slopes(spec, lambda slopes: (x for x in slopes if stays((x,))))
    return _with_terms(spec, filter(stays, spec.main.terms))


def remove_predictors(spec: ModelSpec, *names: str) -> ModelSpec:
    """Removes every term and random slope of the main part that uses one of the columns."""
    gone = set(names)
    spec = _with_slopes(
        spec, lambda slopes: (x for x in slopes if gone.isdisjoint(column_names(x)))
    )
    return _with_terms(spec, (t for t in spec.main.terms if gone.isdisjoint(column_names(*t))))


def remove_everywhere(spec: ModelSpec, *names: str) -> ModelSpec:
    """From the zero part and the groups as well."""
    groupings = (g for g in spec.main.groupings if set(names).isdisjoint(column_names(*g.by)))
    spec = replace(spec, main=replace(spec.main, groupings=tuple(groupings)))
    for _ in spec.parts:
        spec = parts_swapped(remove_predictors(spec, *names))
    return spec


def parts_swapped(spec: ModelSpec) -> ModelSpec:
    """With any zero part as the main one, so that every edit applies to it. It undoes itself."""
    if spec.zeros is None:
        return spec
    return replace(spec, main=spec.zeros.part, zeros=replace(spec.zeros, part=spec.main))


def set_zeros(spec: ModelSpec, kind: Literal["inflated", "hurdle"] | None) -> ModelSpec:
    """A new hurdle takes the count's terms, or it would give all rows the same chance of a zero."""
    part = spec.zeros.part if spec.zeros else Part(spec.main.terms * (kind == "hurdle"))
    return with_part(replace(spec, zeros=kind and Zeros(kind, part)), spec.main)


def set_ar1(spec: ModelSpec, on: bool) -> ModelSpec:
    return replace(spec, ar1=on, series=spec.series if on else None)


def interact(spec: ModelSpec, *terms: Term) -> ModelSpec:
    """Adds the product of the terms, with its main effects and lower interactions."""
    variables = tuple(dict.fromkeys(variable for term in terms for variable in term))
    if len(variables) > MOST_INTERACTING:
        raise UserError(f"An interaction can join at most {MOST_INTERACTING} predictors.")
    degrees = range(1, len(variables) + 1)
    return add_terms(spec, *(term for size in degrees for term in combinations(variables, size)))


def add_square(spec: ModelSpec, variable: Expr) -> ModelSpec:
    return add_terms(spec, (variable,), (power(variable, 2),))


def replace_variable(spec: ModelSpec, old: Expr, new: Expr) -> ModelSpec:
    """Powers of the variable follow it, or fold into it if it now bends by itself."""

    def swapped(variable: Expr) -> Expr:
        match variable:
            case Call("I", (Call("^", (base, exponent)),)) if base == old:
                return call("I", call("^", new, exponent)) if Form.of(new).is_one_column else new
        return new if variable == old else variable

    def slope(variable: Expr) -> Expr:
        """About a curve, each group keeps its own straight departure."""
        return (
            variable
            if swapped(variable) == variable
            else Form.of(swapped(variable)).straight.variable
        )

    spec = _with_slopes(spec, lambda slopes: map(slope, slopes))
    spec = _sparing(spec, (tuple(map(swapped, term)) for term in _spared(spec)))
    return _with_terms(spec, (tuple(map(swapped, term)) for term in spec.main.terms))


def rescale(spec: ModelSpec, variable: Expr, scale: Scale | None) -> ModelSpec:
    """Takes the log or the square root beneath any centring or spline."""
    return replace_variable(spec, variable, Form.of(variable)._replace(scale=scale).variable)


def reshape(
    spec: ModelSpec, variable: Expr, shape: Shape | None, size: int | None = None
) -> ModelSpec:
    sizes = () if size is None else (Number(float(size)),)
    form = Form.of(variable)._replace(shape=shape, sizes=sizes)
    return replace_variable(spec, variable, form.variable)


def spline(spec: ModelSpec, variable: Expr, df: int = 3) -> ModelSpec:
    return reshape(add_terms(spec, (variable,)), variable, "ns", df)


def smooth(spec: ModelSpec, variable: Expr) -> ModelSpec:
    return reshape(add_terms(spec, (variable,)), variable, "s")


def smooths_as_splines(spec: ModelSpec, df: int = 4) -> ModelSpec:
    """A spline of fixed flexibility goes with every kind of model."""
    for variable in spec.main.smooths:
        spec = spline(spec, variable, df)
    return spec


def smooths_as_lines(spec: ModelSpec) -> ModelSpec:
    for variable in spec.main.smooths:
        spec = reshape(spec, variable, None)
    return spec


def interacts(spec: ModelSpec, variable: Expr) -> bool:
    return any(variable in map(power_base, term) for term in spec.main.terms if len(term) > 1)


def centre(spec: ModelSpec, *variables: Expr) -> ModelSpec:
    for variable in variables:
        spec = reshape(spec, variable, "center")
    return spec


def set_reference(spec: ModelSpec, column: str, level: str | None) -> ModelSpec:
    levels = {**dict(spec.references), column: level}
    pairs = ((name, chosen) for name, chosen in levels.items() if chosen is not None)
    return replace(spec, references=tuple(pairs))


def set_intercept(spec: ModelSpec, intercept: bool) -> ModelSpec:
    return replace(spec, main=replace(spec.main, intercept=intercept))


def set_offsets(spec: ModelSpec, *offsets: Expr) -> ModelSpec:
    return replace(spec, main=replace(spec.main, offsets=offsets))


def set_outcome(spec: ModelSpec, name: str | None) -> ModelSpec:
    """A column cannot predict itself, so it leaves the predictors. The family stays."""
    if name is None:
        return replace(spec, outcome=None, event=None, order=())
    spec = remove_everywhere(spec, name)
    return replace(spec, outcome=Name(name), event=None, order=(), preselected=False)


def transform_outcome(spec: ModelSpec, exponent: float) -> ModelSpec:
    """Replaces any earlier transformation, so that 1 restores the plain outcome."""
    if spec.outcome is None:
        return spec
    outcome = box_cox(outcome_base(spec.outcome), exponent)
    return _with_terms(replace(spec, outcome=outcome), spec.main.terms)


def _spared(spec: ModelSpec) -> tuple[Term, ...]:
    return spec.penalty.unpenalised if spec.penalty else ()


def _sparing(spec: ModelSpec, terms: Iterable[Term]) -> ModelSpec:
    return replace(spec, penalty=spec.penalty and replace(spec.penalty, unpenalised=tuple(terms)))


def _with_slopes(spec: ModelSpec, change: Callable[[Term], Iterable[Expr]]) -> ModelSpec:
    changed = (
        replace(grouping, slopes=tuple(dict.fromkeys(change(grouping.slopes))))
        for grouping in spec.main.groupings
    )
    kept = dict.fromkeys(each for each in changed if each.slopes or each.intercept)
    return replace(spec, main=replace(spec.main, groupings=tuple(kept)))


def _with_terms(spec: ModelSpec, terms: Iterable[Term]) -> ModelSpec:
    """Each term once and in order of degree, as reading the formula would give them."""
    distinct: dict[frozenset[Expr], Term] = {}
    for term in terms:
        distinct.setdefault(frozenset(term), tuple(dict.fromkeys(term)))
    ordered = sorted((term for term in distinct.values() if term != (spec.outcome,)), key=len)
    return with_part(spec, replace(spec.main, terms=tuple(ordered)))

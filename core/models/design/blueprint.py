"""What a model learns from its training rows before it is fitted, as plain data."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from core.arrays import Floats
from core.cache import remembered
from core.data.dataset import Column, Dataset, Kind
from core.data.reading.convert import as_categories
from core.errors import UserError
from core.formula.evaluate import as_numbers, evaluate, learn
from core.formula.syntax import Call, Expr, Name, Number, column_names, spoken, written
from core.formula.terms import LEAST_BASIS_COLUMNS
from core.models.design.filling import Fill
from core.models.design.sample import Sample
from core.models.design.smooths import learn_smooth, require_quantity
from core.models.editing import remove_predictors
from core.models.spec import ModelSpec, Part
from core.report.controls import Button
from core.report.formatting import counted, quoted
from core.stats.bases import Basis, Polynomial, Spline

MOST_COEFFICIENTS = 5_000
INTERCEPT = "(Intercept)"


class Quantity(Struct, frozen=True, tag="quantity"):
    expr: Expr  # as in the formula
    learnt: Expr  # the numbers that go into `basis`, or into the model if there is none
    basis: Basis | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(map(str, range(1, self.basis.size + 1))) if self.basis else ("",)


class Factor(Struct, frozen=True, tag="factor"):
    expr: Expr
    learnt: Expr
    levels: tuple[str, ...]  # those in use, the reference first
    contrasted: bool = True  # False in a term that gives every level a column

    @property
    def labels(self) -> tuple[str, ...]:
        """A lone level keeps its column, to be found constant like any other."""
        return self.levels[1:] if self.contrasted and len(self.levels) > 1 else self.levels


Variable = Quantity | Factor
Coded = tuple[Variable, ...]
"""A term, as it was learnt."""


class Parameter(NamedTuple):
    name: str  # x:group[level]
    label: str  # for people
    term: int | None  # its position among the terms; None for the intercept
    labels: tuple[str, ...]  # for each variable of the term, the level or the basis function


class Blueprint(Struct, frozen=True, dict=True):
    intercept: bool
    terms: tuple[tuple[Variable, ...], ...]
    offsets: tuple[Expr, ...]
    fills: tuple[Fill, ...] = ()  # rows pass through `filled` before all else

    @property
    def variables(self) -> list[Variable]:
        """Each once, coded as in the first term that has it."""
        first: dict[Expr, Variable] = {}
        for variable in chain.from_iterable(self.terms):
            first.setdefault(variable.expr, variable)
        return list(first.values())

    @property
    def factors(self) -> list[Factor]:
        return [variable for variable in self.variables if isinstance(variable, Factor)]


def learn_blueprint(spec: ModelSpec, data: Dataset, sample: Sample, part: Part) -> Blueprint:
    """`part` is the spec's own, with any indicators of missing values."""
    variables = {expr: _learn_variable(expr, spec, data, sample) for expr in part.variables}
    terms = tuple(_coded_terms(part, variables))
    widths = [math.prod(len(variable.labels) for variable in term) for term in terms]
    if sum(widths) > MOST_COEFFICIENTS:
        widest = part.terms[widths.index(max(widths))]
        raise UserError(
            f"This model needs {sum(widths):,} coefficients, and the limit is "
            f"{MOST_COEFFICIENTS:,}. {quoted(map(spoken, widest))} alone would take "
            f"{max(widths):,}: merge levels, or take it out."
        )
    offsets = tuple(learn(offset, data, sample.index) for offset in part.offsets)
    return Blueprint(part.intercept, terms, offsets)


@remembered
def parameters(blueprint: Blueprint) -> list[Parameter]:
    """One for each column of the design, in its order: the first factor varies fastest."""
    found = [Parameter(INTERCEPT, "Intercept", None, ())] if blueprint.intercept else []
    for position, term in enumerate(blueprint.terms):
        slowest_first = sorted(range(len(term)), key=lambda i: (isinstance(term[i], Factor), -i))
        names, words = [written(v.expr) for v in term], [spoken(v.expr) for v in term]
        for combination in product(*(term[i].labels for i in slowest_first)):
            labels = tuple(combination[slowest_first.index(i)] for i in range(len(term)))
            name = ":".join(n + (x and f"[{x}]") for n, x in zip(names, labels, strict=True))
            label = " × ".join(w + (x and f": {x}") for w, x in zip(words, labels, strict=True))
            found.append(Parameter(name, label, position, labels))
    return found


def categories(learnt: Expr, data: Dataset) -> Column:
    """The levels of a factor in every row of a table."""
    if isinstance(learnt, Name):
        return as_categories(data[learnt.name])
    return as_categories(evaluate(learnt, data, slice(None)))


def defined_numbers(expr: Expr, learnt: Expr, data: Dataset, sample: Sample) -> Floats:
    """The values in the rows in use, or a refusal that names the column at fault."""
    values = as_numbers(evaluate(learnt, data, sample.index))
    if np.isfinite(values).all():
        return values
    names = column_names(expr)
    for name in (name for name in names if data[name].kind is Kind.NUMERIC):
        message = f"“{name}” is infinite in <rows>. Correct or exclude those rows."
        sample.refuse(np.isinf(data[name].values[sample.index]), message)
    function = expr.function if isinstance(expr, Call) else ""
    cause = {
        "log": "is zero or negative, and so has no logarithm,",
        "sqrt": "is negative, and so has no square root,",
    }.get(function.rstrip("012"), "gives it no value")
    sample.refuse(
        ~np.isfinite(values),
        f"{spoken(expr)} cannot be computed: {quoted(names)} {cause} in <rows>. "
        "Choose another transformation, or exclude those rows.",
    )
    return values


def _learn_variable(expr: Expr, spec: ModelSpec, data: Dataset, sample: Sample) -> Variable:
    match expr:
        case Call("s", (inner, *_)):
            learnt = learn(inner, data, sample.index)
            require_quantity(expr, learnt, spec, data)
            x = defined_numbers(inner, learnt, data, sample)
            return Quantity(expr, learnt, learn_smooth(expr, x, spec))
        case Call(function, (inner, Number(size))) if function in LEAST_BASIS_COLUMNS:
            learnt = learn(inner, data, sample.index)
            x = defined_numbers(inner, learnt, data, sample)
            _require_distinct_values(expr, x, int(size) + 1)
            if function == "poly":
                return Quantity(expr, learnt, Polynomial.learn(x, int(size)))
            return Quantity(expr, learnt, Spline.learn(x, int(size), natural=function == "ns"))
        case Call("factor", (inner,)):
            return _learn_factor(expr, learn(inner, data, sample.index), spec, data, sample)
    learnt = learn(expr, data, sample.index)
    column = data[expr.name] if isinstance(expr, Name) else evaluate(learnt, data, slice(0, 1))
    if column.has_levels:
        return _learn_factor(expr, learnt, spec, data, sample)
    return Quantity(expr, learnt)


def _require_distinct_values(expr: Expr, x: Floats, needed: int) -> None:
    if len(np.unique(x[:1000])) < needed and (distinct := len(np.unique(x))) < needed:
        raise UserError(
            f"{spoken(expr)} needs at least {needed} different values, and "
            f"{quoted(column_names(expr))} has {distinct}. Choose a simpler curve, or treat the "
            "column as categorical."
        )


def _learn_factor(
    expr: Expr, learnt: Expr, spec: ModelSpec, data: Dataset, sample: Sample
) -> Factor:
    column, names = categories(learnt, data), column_names(expr)
    codes = column.values[sample.index]
    if column.missing_count:
        sample.refuse(codes < 0, f"{spoken(expr)} has no value in <rows>.")
    present = np.zeros(len(column.levels), dtype=np.bool_)
    present[codes] = True
    count = int(np.count_nonzero(present))
    if count > 2 and (count == len(sample) or count > max(20, 0.9 * len(sample))):
        raise UserError(
            f"{quoted(names)} has {count:,} different values in {counted(len(sample), 'row')}, so "
            "it looks like an identifier. A level for each row teaches nothing.",
            remedies=(Button("Take it out of the model", remove_predictors(spec, *names)),),
        )
    levels = [column.level_names[code] for code in np.flatnonzero(present).tolist()]
    if (reference := dict(spec.references).get(names[0])) in levels:
        levels.insert(0, levels.pop(levels.index(reference)))
    return Factor(expr, learnt, tuple(levels))


def _coded_terms(part: Part, variables: dict[Expr, Variable]) -> Iterator[tuple[Variable, ...]]:
    """R's rule: a factor loses its first level where the model has the term without it."""
    earlier: list[set[Expr]] = []
    has_constant = part.intercept
    for term in part.terms:
        coded = []
        for expr in term:
            variable = variables[expr]
            if isinstance(variable, Factor):
                margin = set(term) - {expr}
                covered = any(margin <= other for other in earlier) if margin else has_constant
                has_constant = has_constant or not margin
                variable = Factor(expr, variable.learnt, variable.levels, covered)
            coded.append(variable)
        earlier.append(set(term))
        yield tuple(coded)

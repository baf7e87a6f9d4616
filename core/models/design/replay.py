"""Replays a blueprint on any rows, training or new, to give their design matrix."""

from collections.abc import Callable
from functools import reduce
from math import prod

import numpy as np

from core.arrays import Floats, Ints, Rows
from core.data.dataset import Dataset, Kind
from core.formula.evaluate import as_numbers, evaluate
from core.formula.syntax import Call, Expr, Name, Number
from core.models.design.blueprint import Blueprint, Factor, Quantity, Variable, categories
from core.stats.extended import power_error
from core.stats.matrix import Product

Numbers = Callable[[Rows], Floats]
Indicators = Callable[[Rows], tuple[Ints, Floats]]

_HIGHEST_EXACT_POWER = 30


def term_columns(blueprint: Blueprint, data: Dataset) -> tuple[Product, ...]:
    """A row with a missing value, or a level that training never saw, comes out as NaN."""
    return tuple(_product(term, data) for term in blueprint.terms)


def _product(term: tuple[Variable, ...], data: Dataset) -> Product:
    quantities = [variable for variable in term if isinstance(variable, Quantity)]
    factors = [variable for variable in term if isinstance(variable, Factor)]
    return Product(
        depth=prod(len(quantity.labels) for quantity in quantities),
        numbers=reduce(_multiplied, (_numbers(q, data) for q in quantities))
        if quantities
        else None,
        cells=prod(len(factor.labels) for factor in factors),
        indicators=_indicators(factors, data) if factors else None,
        rounding=_rounding(term[0], data) if len(term) == 1 else None,
    )


def _values(learnt: Expr, data: Dataset) -> Numbers:
    if isinstance(learnt, Name) and data[learnt.name].kind is Kind.NUMERIC:
        return data[learnt.name].values.__getitem__
    return lambda rows: as_numbers(evaluate(learnt, data, rows))


def _numbers(quantity: Quantity, data: Dataset) -> Numbers:
    values = _values(quantity.learnt, data)
    if quantity.basis is None:
        return values
    basis = quantity.basis.evaluator()
    return lambda rows: basis(values(rows))


def _multiplied(fast: Numbers, slow: Numbers) -> Numbers:
    def numbers(rows: Rows) -> Floats:
        pairs = np.atleast_2d(slow(rows))[:, None] * fast(rows)
        return pairs.reshape(-1, pairs.shape[-1])

    return numbers


def _indicators(factors: list[Factor], data: Dataset) -> Indicators:
    tables, stride = [], 1
    for factor in factors:
        column = categories(factor.learnt, data)
        first_coded = len(factor.levels) - len(factor.labels)
        place = {level: i - first_coded for i, level in enumerate(factor.levels)}
        places = np.array([*(place.get(level, np.nan) for level in column.level_names), np.nan])
        cells = stride * np.fmax(places, 0).astype(np.intp)
        tables.append((column.values, cells, np.minimum(places + 1, 1.0)))
        stride *= len(factor.labels)

    def indicators(rows: Rows) -> tuple[Ints, Floats]:
        found = []
        for all_codes, cells, present in tables:
            codes = all_codes[rows].astype(np.intp)
            found.append((cells[codes], present[codes]))
        return reduce(lambda a, b: (a[0] + b[0], a[1] * b[1]), found)

    return indicators


def _rounding(variable: Variable, data: Dataset) -> Numbers | None:
    """Rounding x^10 to a double costs a polynomial fit six digits, so the rest is carried too."""
    match variable:
        case Quantity(_, Call("I", (Call("^", (base, Number(power))),)) as learnt, None):
            if power in range(2, _HIGHEST_EXACT_POWER):
                bases, powers = _values(base, data), _values(learnt, data)
                return lambda rows: power_error(bases(rows), int(power), powers(rows))
    return None

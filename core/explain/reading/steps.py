"""The comparison that a coefficient stands for, in a unit that suits the data."""

import math
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Mask
from core.data.dataset import Kind
from core.formula.evaluate import as_numbers, evaluate, learn
from core.formula.forms import logarithm
from core.formula.syntax import Call, Expr, Name, spoken
from core.models.design.blueprint import Factor, Variable, categories
from core.models.design.building import Design
from core.report.formatting import number

_SPANS = (
    (3652.5, "10 years"),
    (365.25, "a year"),
    (30, "30 days"),
    (7, "a week"),
    (1, "a day"),
    (1 / 24, "an hour"),
    (1 / 1440, "a minute"),
)
_GENEROSITY = 1.5  # a step may be this many standard deviations


class Step(NamedTuple):
    clause: str  # "age is 10 higher"
    noun: str  # "10 more in age"
    size: float = 1.0  # in the variable as it is fitted
    start: Mask | None = None  # the rows in use that it starts from, when it is between two groups


def step_in(variable: Variable, label: str, design: Design) -> Step:
    if isinstance(variable, Factor):
        column, reference = categories(variable.learnt, design.data), variable.levels[0]
        start = column.values[design.sample.index] == column.level_names.index(reference)
        return _between(spoken(variable.expr), label, reference, 1.0, start)
    return _step(variable.expr, design)


def at_zero(variable: Variable, design: Design) -> str | None:
    """Where all of the variable's columns are zero; None for a curve, which has no such place."""
    if isinstance(variable, Factor):
        return f"{spoken(variable.expr)} is {variable.levels[0]}"
    if variable.basis:
        return None
    match variable.expr:
        case Call("center" | "scale", (inner,)):
            return f"{spoken(inner)} is at its mean"
        case Name(name) if design.data[name].kind is Kind.DATE:
            return f"{name} is 1 January 1970"
        case Call("I", (Call("^", (Name(name), _)),)):
            return f"{name} is 0"
    logged = logarithm(variable.expr)
    return f"{spoken(logged[0])} is 1" if logged else f"{spoken(variable.expr)} is 0"


def zero_is_outside(variable: Variable, design: Design) -> bool:
    if isinstance(variable, Factor):
        return False
    values = _values(variable.learnt, design)
    return bool(values.min() > 0 or values.max() < 0)


def _step(expr: Expr, design: Design) -> Step:
    match expr:
        case Call("center", (inner,)):
            return _step(inner, design)
        case Call("scale", (inner,)):
            name, spread = spoken(inner), number(float(_values(inner, design).std(ddof=1)), 3)
            return Step(f"{name} is one SD ({spread}) higher", f"one SD more in {name}")
    values, name = _values(expr, design), spoken(expr)
    room = _GENEROSITY * float(values.std())
    if logged := logarithm(expr):
        return _proportional(spoken(logged[0]), math.log(logged[1]), room)
    if isinstance(expr, Name) and design.data[expr.name].kind is Kind.DATE:
        days, span = next((span for span in _SPANS if span[0] <= room), _SPANS[-1])
        return Step(f"{name} is {span} later", f"{name} {span} later", days)
    low, high = float(values.min()), float(values.max())
    if not any(((part > low) & (part < high)).any() for part in (values[:1000], values)):
        return _between(name, number(high, 6), number(low, 6), high - low, values == low)
    size = 10.0 ** math.floor(math.log10(room))
    if size < 1 and (values == np.rint(values)).all():
        size = 1.0
    return Step(f"{name} is {number(size)} higher", f"{number(size)} more in {name}", size)


def _between(name: str, this: str, that: str, size: float, start: Mask) -> Step:
    clause = f"{name} is {this} rather than {that}"
    return Step(clause, f"{name} {this} against {that}", size, start)


def _proportional(name: str, log_base: float, room: float) -> Step:
    if room * abs(log_base) >= math.log(2):
        return Step(f"{name} is twice as high", f"twice the {name}", math.log(2) / log_base)
    percent = 10 if room * abs(log_base) >= math.log(1.1) else 1
    size = math.log1p(percent / 100) / log_base
    return Step(f"{name} is {percent}% higher", f"{percent}% more in {name}", size)


def _values(expr: Expr, design: Design) -> Floats:
    rows = design.sample.index
    return as_numbers(evaluate(learn(expr, design.data, rows), design.data, rows))

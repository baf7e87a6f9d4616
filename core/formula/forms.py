"""What a variable is made of: its scale, its shape and its power."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple, get_args

from core.formula.syntax import Call, Expr, Number, call

Scale = Literal["log", "sqrt"]
Shape = Literal["center", "scale", "factor", "poly", "ns", "bs", "s"]
_CURVES = ("poly", "ns", "bs", "s")
_MANY_COLUMNS = ("factor", *_CURVES)


class Form(NamedTuple):
    """A variable in its layers: ns(log(x), 3) is the base x, on a scale, given a shape."""

    base: Expr
    scale: str | None = None
    shape: str | None = None
    sizes: tuple[Expr, ...] = ()  # a polynomial's degree, or a spline's degrees of freedom

    @classmethod
    def of(cls, variable: Expr) -> Form:
        match variable:
            case Call(shape, (inner, *sizes)) if shape in get_args(Shape):
                if (form := cls.of(inner)).shape is None:
                    return cls(form.base, form.scale, shape, tuple(sizes))
                return cls(inner, None, shape, tuple(sizes))
            case Call(scale, (inner,)) if scale in get_args(Scale):
                return cls(inner, scale)
        return cls(variable)

    @property
    def variable(self) -> Expr:
        scaled = call(self.scale, self.base) if self.scale else self.base
        return call(self.shape, scaled, *self.sizes) if self.shape else scaled

    @property
    def is_one_column(self) -> bool:
        return self.shape not in _MANY_COLUMNS

    @property
    def straight(self) -> Form:
        return self._replace(shape=None, sizes=()) if self.shape in _CURVES else self


def power(base: Expr, exponent: float) -> Expr:
    size = Number(abs(float(exponent)))
    return call("I", call("^", base, call("-", size) if exponent < 0 else size))


def power_base(variable: Expr) -> Expr:
    """x for I(x^2), and any other variable itself."""
    match variable:
        case Call("I", (Call("^", (base, Number() | Call("-", (Number(),)))),)):
            return base
    return variable


def outcome_base(outcome: Expr) -> Expr:
    """The outcome without its Box-Cox transformation."""
    form = Form.of(outcome)
    return form.base if form.scale and not form.shape else power_base(outcome)


def box_cox(base: Expr, exponent: float) -> Expr:
    """A power on Box and Cox's ladder, where 0 stands for the log."""
    named = {1.0: base, 0.5: call("sqrt", base), 0.0: call("log", base)}
    return named.get(exponent, power(base, exponent))


def logarithm(expr: Expr) -> tuple[Expr, float] | None:
    """What it is the logarithm of, and to which base."""
    match expr:
        case Call("I", (inner,)):
            return logarithm(inner)
        case Call("log", (inner,)):
            return inner, math.e
        case Call("log", (inner, Number(base))):
            return inner, base
        case Call("log2" | "log10" as function, (inner,)):
            return inner, float(function.removeprefix("log"))
    return None

"""The way back from a transformed outcome to its own units."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.formula.evaluate import as_numbers, evaluate
from core.formula.forms import logarithm
from core.formula.syntax import Call, Expr, Name, Number
from core.models.fit import Fit
from core.models.predicting.scales import Scale, response_scale
from core.models.residuals import residuals
from core.stats.links import IDENTITY, LOG, LOGIT

_LINK_WORDS = {"logit": "log odds", "probit": "probit", "cloglog": "log cumulative hazard"}


def original_scale(fit: Fit) -> Scale | None:
    """That of the column inside a linear model's transformed outcome, if there is a way back."""
    design = fit.design

    def has_negatives(expr: Expr) -> bool:
        return bool((as_numbers(evaluate(expr, design.data, design.sample.index)) < 0).any())

    if isinstance(design.outcome.learnt, Name) or not fit.family.least_squares:
        return None
    return undoing(design.outcome.learnt, has_negatives)


def undoing(outcome: Expr, has_negatives: Callable[[Expr], bool]) -> Scale | None:
    scale = Scale()
    while not isinstance(outcome, Name):
        if (found := _undone(outcome, has_negatives)) is None:
            return None
        outcome, undo = found
        scale = _followed_by(scale, undo)
    return replace(scale, measure="mean" if scale.straight else "median", subject=outcome.name)


def natural_scale(fit: Fit) -> Scale:
    return original_scale(fit) or response_scale(fit)


def model_scale(fit: Fit) -> Scale | None:
    """That of the linear predictor, where there is just one and it is not the natural one."""
    if response_scale(fit).combination:
        return None
    if fit.link is IDENTITY:
        return response_scale(fit) if original_scale(fit) else None
    measure = _LINK_WORDS.get(fit.link.name, f"{fit.link.name} mean")
    return Scale(measure=measure, subject=response_scale(fit).subject)


def smearing_factor(fit: Fit) -> float | None:
    """Duan's ratio of the mean to the median for a logged outcome. It needs an even spread."""
    match fit.design.outcome.learnt:
        case Call("log" | "log2" | "log10", (Name(), *_)) if not fit.spec.weights:
            if scale := original_scale(fit):
                return float(scale.value(residuals(fit)).mean())
    return None


def _undone(expr: Expr, has_negatives: Callable[[Expr], bool]) -> tuple[Expr, Scale] | None:
    """What the outermost function was applied to, and that function's inverse."""
    if logged := logarithm(expr):
        return logged[0], _exponential(logged[1])
    match expr:
        case Call("I", (inner,)):
            return inner, Scale()
        case Call("log1p", (inner,)):
            return inner, _followed_by(_exponential(math.e), _line(1, -1))
        case Call("logit", (inner,)):
            return inner, Scale(LOGIT.mean, LOGIT.slope, straight=False)
        case Call("-", (inner,)):
            return inner, _line(-1, 0)
        case Call("sqrt", (inner,)):
            return inner, _root(0.5)
        case Call("^" | "+" | "*" | "/" as operator, (left, right)):
            return _undone_arithmetic(operator, left, right, has_negatives)
    return None


def _undone_arithmetic(
    operator: str, left: Expr, right: Expr, has_negatives: Callable[[Expr], bool]
) -> tuple[Expr, Scale] | None:
    from_left, constant = _constant(left), _constant(right)
    inner = left if from_left is None else right
    if from_left is not None:
        constant = from_left
    if constant is None or (constant == 0 and operator != "+"):
        return None
    if operator in "+*":
        return inner, _line(1, -constant) if operator == "+" else _line(1 / constant, 0)
    if operator == "/" and inner is left:
        return inner, _line(constant, 0)
    if has_negatives(inner):  # a power can be undone only for values of one sign
        return None
    if operator == "/":
        return inner, _followed_by(_line(1 / constant, 0), _root(-1))
    return (inner, _root(constant)) if inner is left else None


def _constant(expr: Expr) -> float | None:
    match expr:
        case Number(value) | Call("-", (Number(value),)):
            return value if isinstance(expr, Number) else -value
    return None


def _line(factor: float, shift: float) -> Scale:
    return Scale(lambda x: x * factor + shift, lambda x, _: np.full_like(x, factor))


def _exponential(base: float) -> Scale:
    rate = math.log(base)
    return Scale(lambda x: LOG.mean(rate * x), lambda _, value: rate * value, straight=False)


def _root(power: float) -> Scale:
    """Below zero, a positive power has reached its floor, and a negative one has no bound."""
    beyond = 0.0 if power > 0 else np.nan
    return Scale(
        lambda x: np.where(x <= 0, beyond, abs(x) ** (1 / power)),
        lambda x, value: np.where(x <= 0, beyond, value / (power * x)),
        straight=False,
    )


def _followed_by(first: Scale, second: Scale) -> Scale:
    def slope(x: Floats, value: Floats) -> Floats:
        between = first.value(x)
        return first.slope(x, between) * second.slope(between, value)

    if (first.value, first.slope) == (IDENTITY.mean, IDENTITY.slope):
        return second
    straight = first.straight and second.straight
    return Scale(lambda x: second.value(first.value(x)), slope, straight)

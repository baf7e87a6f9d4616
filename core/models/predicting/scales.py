"""The scales on which a model's answers can be given, and the way there from the model's own."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.formula.evaluate import as_numbers, evaluate
from core.formula.syntax import Call, Expr, Name, Number, spoken
from core.models.families import Family
from core.models.fit import Fit
from core.models.inference.delta import Derived
from core.models.inference.wald import Estimates
from core.models.joint import JointFit, Response
from core.models.kinds import response_of
from core.models.predicting.combining import Combination, LogMean, LogOddsOfLevels, LogOddsOfZero
from core.models.predicting.equation import Equation
from core.models.residuals import residuals
from core.stats.links import IDENTITY, LOG, LOGIT, Link

_LINK_WORDS = {"logit": "log odds", "probit": "probit", "cloglog": "log cumulative hazard"}


@dataclass(frozen=True)
class Scale:
    """A monotone function of the linear predictor, or of a combination of several.

    NaN where it has no value.
    """

    value: Callable[[Floats], Floats] = IDENTITY.mean
    slope: Callable[[Floats, Floats], Floats] = IDENTITY.slope  # given the argument and the value
    straight: bool = True  # so that the average of its values is its value at the average
    measure: str = "mean"  # or "median", "probability", "log odds" and so on
    subject: str = ""  # what it is the measure of
    combination: Combination | None = None
    levels: tuple[str, ...] = ()  # of the outcome, where it has an output for each

    @property
    def outputs(self) -> int:
        return len(self.levels) or 1

    def only(self, output: int) -> Scale:
        if not isinstance(self.combination, LogOddsOfLevels) or not self.levels:
            return self
        one = replace(self.combination, chosen=slice(output, output + 1))
        subject = f"{self.subject} = {self.levels[output]}"
        return replace(self, subject=subject, combination=one, levels=())

    @property
    def phrase(self) -> str:
        return f"the {self.measure} of {'each level of ' * bool(self.levels)}{self.subject}"

    @property
    def label(self) -> str:
        words = self.phrase.removeprefix("the ")
        return self.subject if self.measure == "mean" else words[0].upper() + words[1:]

    @property
    def probability(self) -> bool:
        return self.measure == "probability"

    @property
    def median(self) -> bool:
        """Undoing a transformation of the outcome does not give its mean."""
        return self.measure == "median"

    def arguments(self, linear: Floats) -> Floats:
        """What `value` takes, a line for each output, given a line for each part."""
        with np.errstate(all="ignore"):
            return self.combination.values(linear) if self.combination else linear

    def combined(self, parts: Sequence[Derived]) -> Derived:
        """The same with gradients, one output after another."""
        if self.combination is None:
            return parts[0]
        linear = np.array([part.values for part in parts])
        with np.errstate(all="ignore"):
            slopes = self.combination.slopes(linear)
            gradients = [slopes[:, i, :, None] * part.gradients for i, part in enumerate(parts)]
        values = self.arguments(linear).ravel()
        return Derived(values, np.concatenate(gradients, axis=2).reshape(len(values), -1))

    def with_slopes(self, linear: Floats) -> tuple[Floats, Floats]:
        """Its values (outputs, rows), and their slopes (outputs, parts, rows)."""
        arguments = self.arguments(linear)
        values = self.value(arguments)
        slopes = self.slope(arguments, values)[:, None]
        return values, slopes * self.combination.slopes(linear) if self.combination else slopes

    def of(self, linear: Derived) -> Derived:
        with np.errstate(all="ignore"):
            values = self.value(linear.values)
            return Derived(values, linear.gradients * self.slope(linear.values, values)[:, None])

    def with_limits(self, linear: Estimates, level: float) -> tuple[Floats, Floats, Floats]:
        """The estimate, low and high. Formed on the model's scale, they stay in range on this."""
        with np.errstate(all="ignore"):
            middle, low, high = map(self.value, (linear.values, *linear.limits(level)))
            falling = self.slope(linear.values, middle) < 0
        low, high = np.where(falling, high, low), np.where(falling, low, high)
        low[np.isnan(middle)] = high[np.isnan(middle)] = np.nan
        return middle, low, high


def response_scale(fit: Fit | Equation) -> Scale:
    """That of the formula's left side: its mean, or the probability of its event or its levels."""
    assert fit.spec.outcome is not None
    subject, response = spoken(fit.spec.outcome), _response(fit)
    if isinstance(fit, Fit):
        event, levels = fit.design.outcome.event, fit.design.outcome.levels
    else:
        event, levels = fit.levels[0] if fit.levels else None, fit.outcomes
    if response is None:
        return _mean_scale(fit.family, fit.link, subject, event)
    if levels:
        return replace(_chance(subject, LogOddsOfLevels(response, slice(None))), levels=levels)
    return Scale(LOG.mean, LOG.slope, False, "expected count", subject, LogMean(response))


def zero_scale(fit: Fit | Equation) -> Scale | None:
    """The probability of a count of zero, where the model has a part for that."""
    if (response := _response(fit)) is None or not fit.family.for_counts:
        return None
    return _chance(f"{response_scale(fit).subject} = 0", LogOddsOfZero(response))


def _response(fit: Fit | Equation) -> Response | None:
    if isinstance(fit, Equation):
        return response_of(fit.spec)
    return fit.response if isinstance(fit, JointFit) else None


def _chance(subject: str, combination: Combination) -> Scale:
    return Scale(LOGIT.mean, LOGIT.slope, False, "probability", subject, combination)


def _mean_scale(family: Family, link: Link, subject: str, event: str | None) -> Scale:
    probability, measure = family.takes_event, "expected count" if family.for_counts else "mean"
    if probability:
        measure = "probability"
        subject += " in one trial" if event is None else f" = {event}"

    def possible_mean(linear: Floats) -> Floats:
        means = link.mean(linear)
        return np.where((means > 0) & np.isfinite(means), means, np.nan)

    always_possible = family.least_squares or probability or link is LOG
    value = link.mean if always_possible else possible_mean
    return Scale(value, link.slope, link is IDENTITY, measure, subject)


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
    if _response(fit):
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
    match expr:
        case Call("I", (inner,)):
            return inner, Scale()
        case Call("log", (inner,)):
            return inner, _exponential(math.e)
        case Call("log", (inner, Number(base))):
            return inner, _exponential(base)
        case Call("log2" | "log10" as function, (inner,)):
            return inner, _exponential(float(function.removeprefix("log")))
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

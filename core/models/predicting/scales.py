"""The scales on which a model's answers can be given, and the way there from the model's own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.formula.syntax import spoken
from core.models.families import Family
from core.models.fit import Fit
from core.models.inference.delta import Derived
from core.models.inference.wald import Estimates
from core.models.joint import JointFit, Response
from core.models.kinds import response_of
from core.models.predicting.combining import Combination, LogMean, LogOddsOfLevels, LogOddsOfZero
from core.models.predicting.equation import Equation
from core.report.formatting import capitalised
from core.stats.links import IDENTITY, LOG, LOGIT, Link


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
        return self.subject if self.measure == "mean" else capitalised(words)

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

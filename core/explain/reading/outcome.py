"""How a difference in the linear predictor reads, on the outcome's own scale."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Mask
from core.explain.method import ratio_name
from core.formula.forms import logarithm
from core.formula.syntax import Expr, spoken
from core.models.fit import Fit
from core.models.inference.limits import coefficient_limits
from core.options import Model
from core.report.formatting import number, percent
from core.stats.links import IDENTITY, LOGIT

_LARGEST_LOG_RATIO = math.log(1e9)


class Difference(NamedTuple):
    """In the linear predictor. A limit is NaN where it does not exist."""

    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Difference":
        low, high = (self.low, self.high) if factor > 0 else (self.high, self.low)
        return Difference(self.value * factor, low * factor, high * factor)


@dataclass(frozen=True)
class Wording:
    fit: Fit
    model: Model

    @property
    def speaks_of_odds(self) -> bool:
        return self.fit.link is LOGIT

    def coefficient(self, column: int) -> Difference:
        low, high = coefficient_limits(self.fit, self.model.level, self.model.intervals)
        return Difference(*(float(each[column]) for each in (self.fit.estimates, low, high)))

    def outcome_is(self, difference: Difference, compared: Mask | None = None) -> str:
        """As in "sales is 4.6 higher on average (95% CI: 4.1 to 5.1)".

        `compared` marks the rows that the difference starts from, if those are not just any.
        """
        subject, difference = self._subject, self._rescaled(difference)
        if not self._in_ratios(difference):
            if self._multiplies:
                subject = f"the logarithm of {subject}"
            average = " on average" * (self.fit.link is IDENTITY)
            claim = f"{subject} is {_shift(difference.value)}{average}"
            return claim + self._limits(difference) + self._example(difference, compared)
        verb = "are" if self.speaks_of_odds else "is typically" if self._logged else "is"
        claim = f"{subject} {verb} {_ratio(difference.value)} times as high"
        if not self.speaks_of_odds and abs(difference.value) < math.log(2):
            change = 100 * math.expm1(difference.value)
            claim += f", or {_shift(change, '%', 2)}"
        return claim + self._limits(difference) + self._example(difference, compared)

    def association_is(self, change: str, difference: Difference) -> str:
        """As in "the odds ratio for 10 more in age is 1.2 times as high (...)"."""
        difference = self._rescaled(difference)
        if self._in_ratios(difference):
            ratio = (ratio_name(self.fit) or "").lower() or f"ratio of typical {self._subject}"
            claim = f"the {ratio} for {change} is {_ratio(difference.value)} times as high"
        else:
            subject = "the logarithm of " * self._multiplies + self._subject
            claim = f"the difference in {subject} for {change} is {_shift(difference.value)}"
        return claim + self._limits(difference)

    def fitted_is(self, linear: float) -> str:
        """As in "the predicted sales is 2.9"."""
        fit, name = self.fit, self.fit.design.outcome_name
        with np.errstate(all="ignore"):
            mean = float(fit.link.mean(np.array([linear]))[0])
        before = " before the offset" * bool(fit.spec.main.offsets)
        if fit.family.takes_event:
            return f"the predicted probability {self._event}{before} is {_probability(mean)}"
        if fit.link is not IDENTITY and not 0 < mean < 1e12:
            return f"the {fit.link.name} of the predicted {name} is {number(linear, 3)}"
        per = f" per unit of {fit.spec.exposure}" if fit.spec.exposure else ""
        return f"the predicted {name}{per}{before} is {number(mean, 3)}"

    @cached_property
    def _logged(self) -> tuple[Expr, float] | None:
        outcome = self.fit.spec.outcome
        return logarithm(outcome) if outcome and self.fit.link is IDENTITY else None

    @property
    def _multiplies(self) -> bool:
        return self.fit.link.gives_ratios or self._logged is not None

    def _rescaled(self, difference: Difference) -> Difference:
        return difference.times(math.log(self._logged[1])) if self._logged else difference

    def _in_ratios(self, difference: Difference) -> bool:
        return self._multiplies and not any(abs(x) > _LARGEST_LOG_RATIO for x in difference)

    @property
    def _event(self) -> str:
        name, event = self.fit.design.outcome_name, self.fit.design.outcome.event
        return f"of {name} in one trial" if event is None else f"that {name} is {event}"

    @cached_property
    def _subject(self) -> str:
        fit, name = self.fit, self.fit.design.outcome_name
        if fit.link is IDENTITY:
            return spoken(self._logged[0]) if self._logged else name
        if self.speaks_of_odds:
            return f"the odds {self._event}"
        if fit.family.takes_event:
            mean = f"the probability {self._event}"
        else:
            mean = f"the {'rate' if fit.family.for_counts else 'mean'} of {name}"
        return mean if fit.link.gives_ratios else f"the {fit.link.name} of {mean}"

    def _limits(self, difference: Difference) -> str:
        _, low, high = difference
        if not math.isfinite(low + high) or low == high:
            return ""
        interval, ratios = f"{percent(self.model.level)} CI", self._in_ratios(difference)
        if low <= 0 <= high:
            ends = f"{_shift(low)} to {_shift(high)}"
            ends = f"{_ratio(low)} to {_ratio(high)} times" if ratios else ends
            return f", but the data leave the direction open ({interval}: {ends})"
        if ratios:
            return f" ({interval}: {_ratio(low)} to {_ratio(high)} times)"
        near, far = sorted((abs(low), abs(high)))
        digits = max(3, 1 + math.ceil(math.log10(far / (far - near))))
        return f" ({interval}: {number(near, digits)} to {number(far, digits)})"

    def _typical(self, rows: Mask | slice) -> float:
        y, weights = self.fit.design.y, self.fit.design.weights
        return float(np.average(y[rows], weights=None if weights is None else weights[rows]))

    def _example(self, difference: Difference, compared: Mask | None) -> str:
        """Odds, probits and inverses mean little until they are put back on the data's scale."""
        fit, link = self.fit, self.fit.link
        if not fit.family.takes_event and (link is IDENTITY or link.gives_ratios):
            return ""
        typical = self._typical(slice(None) if compared is None else compared)
        if not 0 < typical < fit.distribution.ceiling:  # a level without events, under Firth
            typical = self._typical(slice(None))
        with np.errstate(all="ignore"):
            after = float(link.mean(link.of_mean(np.array([typical])) + difference.value)[0])
        if not 0 < after < math.inf:
            return ""
        if not fit.family.takes_event:
            return f". A typical mean of {number(typical, 3)} becomes {number(after, 3)}"
        digits = 2 if abs(after - typical) > 0.02 else 3
        before, then = (_probability(value, digits) for value in (typical, after))
        return f". At that estimate, a typical probability of {before} becomes {then}"


def plural(ratio: str) -> str:
    """Of a ratio's name, be it "Odds ratio" or "Ratio of means"."""
    return ratio.replace("atio", "atios")


def _shift(value: float, unit: str = "", digits: int = 3) -> str:
    return f"{number(abs(value), digits)}{unit} {'lower' if value < 0 else 'higher'}"


def _ratio(log_ratio: float) -> str:
    """With enough digits to tell it from 1."""
    leading_zeros = -math.ceil(math.log10(abs(log_ratio))) if log_ratio else 0
    return number(math.exp(log_ratio), min(max(3, 2 + leading_zeros), 7))


def _probability(value: float, digits: int = 2) -> str:
    if not 1e-5 <= value <= 0.999:
        return "under 0.001%" if value < 0.5 else "over 99.9%"
    return f"{number(100 * value, 3 if value > 0.99 else digits)}%"

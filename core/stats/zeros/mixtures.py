"""What a zero-inflated or a hurdle model says of a row, given its linear predictors.

Those are the log of the count's mean, the zero part's logit and, for a negative binomial, the log
of theta. Either model gives the counts above zero a multiple of their plain chances, its `share`,
and gives zero what is left.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.stats.distributions import Distribution, negative_binomial_log_mass

FARTHEST = 100.0
"""A linear predictor that stands for infinity."""


def _exp(linear: Floats) -> Floats:
    return np.exp(np.clip(linear, -FARTHEST, FARTHEST))


def thetas(linear: Floats) -> Floats:
    """A Poisson is the limit of a negative binomial."""
    return _exp(linear[2] if len(linear) > 2 else np.array(FARTHEST))


def chance(logit: Floats) -> Floats:
    """It keeps its digits near zero, so the chance against is that of the negated logit."""
    return 1 / (1 + _exp(-logit))


class Plain(NamedTuple):
    """The count's distribution, before anything is done about its zeros."""

    mean: Floats
    theta: Floats

    @classmethod
    def of(cls, linear: Floats) -> "Plain":
        return cls(_exp(linear[0]), thetas(linear))

    @property
    def log_zero(self) -> Floats:
        return -self.theta * np.log1p(self.mean / self.theta)

    @property
    def positive(self) -> Floats:
        """The chance of a count above zero."""
        return -np.expm1(self.log_zero)

    @property
    def fall(self) -> Floats:
        """Of `log_zero` with the log of the mean. It is also the information about that."""
        return self.mean / (1 + self.mean / self.theta)

    def moments(self, share: Floats) -> tuple[Floats, Floats]:
        """The mean and the variance, once the chances of the counts above zero are multiplied."""
        mean = share * self.mean
        return mean, np.maximum(mean * (1 - mean + self.mean * (1 + 1 / self.theta)), 0)


def truncated_poisson_shape(mean: Floats) -> tuple[Floats, Floats]:
    """The standardised third and fourth moments of a Poisson count that is above zero."""
    zero, positive = np.exp(-mean), -np.expm1(-mean)
    shift = mean * zero / positive
    second, third, fourth = (
        (whole - zero * (-mean) ** power) / positive
        for power, whole in ((2, mean), (3, mean), (4, mean + 3 * mean**2))
    )
    variance = second - shift**2
    skewness = (third - 3 * shift * second + 2 * shift**3) / variance**1.5
    return skewness, (
        fourth - 4 * shift * third + 6 * shift**2 * second - 3 * shift**4
    ) / variance**2


class Mixture(ABC):
    @abstractmethod
    def share(self, linear: Floats) -> Floats: ...

    @abstractmethod
    def zero_chances(self, linear: Floats) -> Floats: ...

    @abstractmethod
    def expected_information(self, linear: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Of each row, about the count's predictor and about the zero part's."""

    @abstractmethod
    def best_means(self, y: Floats, theta: Floats) -> Floats:
        """The plain means under which these counts, all above zero, are likeliest."""

    @abstractmethod
    def _log_share_slopes(self, linear: Floats) -> list[Floats]: ...

    def means(self, linear: Floats) -> Floats:
        return (self.share(linear) * Plain.of(linear).mean)[None]

    def slopes(self, linear: Floats) -> Floats:
        relative = np.array(self._log_share_slopes(linear)[: len(linear)])
        relative[0] += 1
        return (relative * self.means(linear))[None]

    def variances(self, linear: Floats) -> Floats:
        return Plain.of(linear).moments(self.share(linear))[1]

    def log_likelihoods(self, linear: Floats, y: Floats) -> Floats:
        above = np.log(self.share(linear)) + negative_binomial_log_mass(y, *Plain.of(linear))
        return np.where(y == 0, np.log(self.zero_chances(linear)), above)

    def tails(self, linear: Floats, y: Floats, counts: Distribution) -> tuple[Floats, Floats]:
        """The chances of less than y and of more than y."""
        plain, share = Plain.of(linear), self.share(linear)
        below, above = counts.tails(y, plain.mean, plain.mean)
        between = np.maximum(below - np.exp(plain.log_zero), 0) * (y > 1)
        return np.where(y > 0, self.zero_chances(linear) + share * between, 0.0), share * above


class Inflated(Mixture):
    """The logit is that of an excess zero: of a row that could not have had a count."""

    def share(self, linear: Floats) -> Floats:
        return chance(-linear[1])

    def zero_chances(self, linear: Floats) -> Floats:
        return chance(linear[1]) + self.share(linear) * np.exp(Plain.of(linear).log_zero)

    def expected_information(self, linear: Floats, y: Floats) -> tuple[Floats, Floats]:
        plain, excess, share = Plain.of(linear), chance(linear[1]), self.share(linear)
        of_zeros = excess / self.zero_chances(linear)
        lost = np.exp(plain.log_zero) * plain.fall * of_zeros
        return share * plain.fall * (1 - lost), excess * of_zeros * share * plain.positive

    def best_means(self, y: Floats, theta: Floats) -> Floats:
        return y

    def _log_share_slopes(self, linear: Floats) -> list[Floats]:
        return [np.zeros_like(linear[0]), -chance(linear[1]), np.zeros_like(linear[0])]


class Hurdle(Mixture):
    """The logit is that of any count above zero."""

    def share(self, linear: Floats) -> Floats:
        return chance(linear[1]) / Plain.of(linear).positive

    def zero_chances(self, linear: Floats) -> Floats:
        return chance(-linear[1])

    def expected_information(self, linear: Floats, y: Floats) -> tuple[Floats, Floats]:
        plain = Plain.of(linear)
        kept = np.maximum(1 + self._log_share_slopes(linear)[0], 0)
        return (y > 0) * kept * plain.fall / plain.positive, chance(linear[1]) * chance(-linear[1])

    def best_means(self, y: Floats, theta: Floats) -> Floats:
        """Those whose truncated mean is y. For a count of 1, the smaller the better."""
        mean = y
        for _ in range(200):
            mean = y * Plain(mean, theta).positive
        return np.where(y > 1, mean, np.exp(-FARTHEST))

    def _log_share_slopes(self, linear: Floats) -> list[Floats]:
        plain = Plain.of(linear)
        odds = np.exp(plain.log_zero) / plain.positive
        return [-odds * plain.fall, chance(-linear[1]), odds * (plain.log_zero + plain.fall)]

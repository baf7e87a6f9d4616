"""The chances of an outcome's levels: cut from one latent scale, or each against a baseline."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from core.arrays import Floats, Ints
from core.stats.joint.problem import Problem, Rowwise

_FAR = 1e100  # stands for infinity, and can still be multiplied by zero


class LevelProblem(Problem):
    """Its outcome is a position among the levels."""

    def strata(self, y: Floats) -> Ints:
        return y.astype(np.intp)


class Latent(NamedTuple):
    """The distribution of the latent error, at some points. Both tails keep their digits."""

    below: Floats
    above: Floats
    density: Floats
    bend: Floats  # the slope of the density's logarithm


def _logistic(z: Floats) -> Latent:
    odds = np.exp(np.clip(z, -300, 300))
    above = 1 / (1 + odds)
    below = odds * above
    return Latent(below, above, below * above, above - below)


def _normal(z: Floats) -> Latent:
    z = np.clip(z, -30, 30)
    tail, low = scipy.special.ndtr(-abs(z)), z < 0
    density = np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
    return Latent(np.where(low, tail, 1 - tail), np.where(low, 1 - tail, tail), density, -z)


def _extreme(z: Floats) -> Latent:
    hazard = np.exp(np.clip(z, -300, 6))
    above = np.exp(-hazard)
    return Latent(-np.expm1(-hazard), above, hazard * above, 1 - hazard)


LATENTS: dict[str, Callable[[Floats], Latent]] = {
    "logit": _logistic,
    "probit": _normal,
    "cloglog": _extreme,
}


def _between(lower: Latent, upper: Latent) -> Floats:
    return np.where(lower.below > 0.5, lower.above - upper.above, upper.below - lower.below)


@dataclass(frozen=True)
class Cumulative:
    """P(Y <= j) = F(threshold j - xb).

    The first part is xb less the first threshold; the others are each later one less the first.
    """

    latent: Callable[[Floats], Latent]

    def cuts(self, linear: Floats) -> Floats:
        """(levels + 1, rows): the latent errors between which a row has each level."""
        cuts = np.empty((len(linear) + 2, linear.shape[1]))
        cuts[0], cuts[1], cuts[-1] = -_FAR, -linear[0], _FAR
        np.subtract(linear[1:], linear[0], out=cuts[2:-1])
        return cuts

    def around(self, linear: Floats, y: Floats) -> tuple[Latent, Latent]:
        """At the lower and the upper end of each row's own level."""
        cuts, places = self.cuts(linear).ravel(), _places(y)
        return self.latent(cuts[places]), self.latent(cuts[places + len(y)])

    def means(self, linear: Floats) -> Floats:
        at = self.latent(self.cuts(linear))
        return _between(Latent(*(x[:-1] for x in at)), Latent(*(x[1:] for x in at)))

    def slopes(self, linear: Floats) -> Floats:
        density, count = self.latent(self.cuts(linear)).density, len(linear)
        slopes = np.zeros((count + 1, *linear.shape))
        slopes[:, 0] = density[:-1] - density[1:]
        gaps = np.arange(1, count)
        slopes[gaps, gaps], slopes[gaps + 1, gaps] = density[2:-1], -density[2:-1]
        slopes *= self.means(linear)[:, None] > 0  # so far out that both of its ends are clipped
        return slopes

    def log_likelihoods(self, linear: Floats, y: Floats) -> Floats:
        return np.log(_between(*self.around(linear, y)))

    def expected_information(self, linear: Floats) -> Floats:
        """(1, rows): in the first part, with the thresholds held still."""
        changes = np.diff(self.latent(self.cuts(linear)).density, axis=0)
        total: Floats = (changes**2 / np.maximum(self.means(linear), 1e-100)).sum(0, keepdims=True)
        return total

    def __call__(self, linear: Floats, y: Floats) -> Rowwise:
        lower, upper = self.around(linear, y)
        chance = _between(lower, upper)
        pulls = _CutPairs(y, len(linear), -lower.density / chance, upper.density / chance)
        slopes = pulls.by_part(pulls.down, pulls.up)
        slopes[0] = -pulls.down - pulls.up
        return Rowwise(np.log(chance), slopes, _CutInformation(pulls, lower.bend, upper.bend))


def _places(y: Floats) -> Ints:
    """Of each row's own level, in a flattened array of (levels, rows)."""
    return y.astype(np.intp) * len(y) + np.arange(len(y))


class _CutPairs(NamedTuple):
    """The slopes of each row's log-likelihood in the lower and the upper end of its level."""

    y: Floats
    parts: int
    down: Floats
    up: Floats

    def by_part(self, lower: Floats, upper: Floats) -> Floats:
        """Each value in the line of the threshold that it belongs to."""
        lines, places = np.zeros((self.parts + 2, len(self.y))), _places(self.y)
        lines.ravel()[places], lines.ravel()[places + len(self.y)] = lower, upper
        return lines[1:-1]


@dataclass(frozen=True)
class _CutInformation:
    pulls: _CutPairs
    lower_bend: Floats
    upper_bend: Floats

    @cached_property
    def _lines(self) -> tuple[Floats, Floats, Floats]:
        down, up = self.pulls.down, self.pulls.up
        lower, upper, both = down * (down - self.lower_bend), up * (up - self.upper_bend), down * up
        with_first = self.pulls.by_part(-lower - both, -upper - both)
        with_first[0] = lower + upper + 2 * both
        return with_first, self.pulls.by_part(lower, upper), both

    def __getitem__(self, pair: tuple[int, int]) -> Floats | None:
        (first, second), (with_first, own, both) = pair, self._lines
        if first in (0, second):
            line: Floats = (own if first else with_first)[second]
            return line
        return both * (self.pulls.y == second) if second == first + 1 else None


@dataclass(frozen=True)
class Softmax:
    """Each part is the log of the odds of one level against the first."""

    def _logarithms(self, linear: Floats) -> tuple[Floats, Floats, Floats]:
        """Log-odds against the likeliest level, those odds, and their sum."""
        shifted = np.empty((len(linear) + 1, linear.shape[1]))
        shifted[0] = -linear.max(axis=0, initial=0.0)
        np.add(linear, shifted[0], out=shifted[1:])
        odds = np.exp(shifted)
        return shifted, odds, odds.sum(axis=0)

    def means(self, linear: Floats) -> Floats:
        _, odds, total = self._logarithms(linear)
        return odds / total

    def slopes(self, linear: Floats) -> Floats:
        chances = self.means(linear)
        slopes: Floats = chances[:, None] * (np.eye(len(chances))[:, 1:, None] - chances[1:])
        return slopes

    def log_likelihoods(self, linear: Floats, y: Floats) -> Floats:
        return self(linear, y).log_likelihoods

    def expected_information(self, linear: Floats) -> Floats:
        """(parts, rows): in each part, with the others held still."""
        chances = self.means(linear)[1:]
        return chances * (1 - chances)

    def __call__(self, linear: Floats, y: Floats) -> Rowwise:
        (shifted, odds, total), places = self._logarithms(linear), _places(y)
        slopes = odds * (-1 / total)
        slopes.ravel()[places] += 1
        values = shifted.ravel()[places] - np.log(total)
        return Rowwise(values, slopes[1:], _SoftmaxInformation(odds[1:], total))


@dataclass(frozen=True)
class _SoftmaxInformation:
    odds: Floats
    total: Floats

    @cached_property
    def _chances(self) -> Floats:
        return self.odds / self.total

    def __getitem__(self, pair: tuple[int, int]) -> Floats:
        first, second = pair
        line: Floats = self._chances[first] * ((first == second) - self._chances[second])
        return line

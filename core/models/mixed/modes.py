"""Each group's own effects, with their uncertainty."""

import math
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.models.inference.covariance import covariance
from core.models.inference.wald import Estimates
from core.models.mixed.fit import MixedFit, RandomEffects


class Effect(NamedTuple):
    """One of a grouping's random effects."""

    random: RandomEffects
    place: int

    @property
    def label(self) -> str:
        return self.random.groups.effects[self.place]

    @property
    def spoken(self) -> str:
        return self.random.groups.spoken_effects[self.place]

    @property
    def varies(self) -> bool:
        return bool(np.dot(self.random.to_zero[self.place], self.random.factor).any())

    @property
    def estimates(self) -> Estimates:
        """Their errors take the coefficients and the variances as known."""
        weights = self.random.to_zero[self.place]
        variances = np.dot(np.dot(self.random.uncertainty, weights), weights)
        values = np.dot(self.random.modes, weights)
        return Estimates(values, np.sqrt(np.maximum(variances, 0)), math.inf)


def effects_of(fit: MixedFit) -> list[Effect]:
    return [Effect(each, place) for each in fit.random for place in range(len(each.basis))]


def standardised(fit: MixedFit, effect: Effect) -> Floats:
    """Standard normal if the model is right, however many rows a group has.

    An intercept is taken in the middle of the slopes' values, where the rows say most about it.
    """
    random, at = effect
    through_coefficients = (np.dot(random.leaning[:, at], covariance(fit).root) ** 2).sum(axis=1)
    whole = random.covariance[at, at]
    variances = whole - random.uncertainty[:, at, at] - through_coefficients
    found: Floats = random.modes[:, at] / np.sqrt(
        np.where(variances > 1e-9 * whole, variances, np.nan)
    )
    return found

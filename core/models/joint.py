"""Models with several linear predictors: for two parts of a count, or for an outcome's levels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from core.arrays import Floats
from core.models.fit import Fit


class Response(Protocol):
    """From linear predictors, a line for each part, to what the model says of each row."""

    def means(self, linear: Floats) -> Floats:
        """(outputs, rows): the expected count alone, or the probability of each level."""

    def slopes(self, linear: Floats) -> Floats:
        """(outputs, parts, rows): the derivatives of the means."""

    def log_likelihoods(self, linear: Floats, y: Floats) -> Floats:
        """Of each row's count, or of its level as a position among the outcome's."""


@dataclass(frozen=True, eq=False, kw_only=True)
class JointFit(Fit):
    """Its own design and solution are those of the first part.

    Each part is a plain `Fit` to the same rows, whose `solution.root` holds its own lines of one
    root of the joint covariance. So a gradient times its part's root can be added across parts.
    """

    parts: tuple[Fit, ...]
    response: Response

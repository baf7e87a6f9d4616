"""What a model estimates besides the coefficients of its terms."""

import math
from functools import singledispatch
from typing import NamedTuple

from core.models.fit import Fit


class Particular(NamedTuple):
    label: str  # "SD of the intercept (school)". Models that share a label share a row.
    value: float
    error: float = math.nan


@singledispatch
def particulars(fit: Fit) -> list[Particular]:
    """Such as variance components, thresholds and effective df, for a journal's table."""
    return []


@singledispatch
def equations(fit: Fit) -> dict[str, Fit]:
    """The linear predictors whose coefficients are reported, each by a few words that name it.

    The name is empty for the one that is about the outcome itself.
    """
    return {"": fit}


class Shift(NamedTuple):
    """An estimate in one fit and in another."""

    label: str
    before: float
    after: float
    error: float  # in the first
    p_before: float
    p_after: float


@singledispatch
def curve_shifts(fit: Fit, other: Fit) -> list[Shift]:
    """For terms whose coefficients cannot be read: the height where it differs most."""
    return []

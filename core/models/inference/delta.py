"""The delta method, which gives every effect, adjusted mean and contrast its standard error."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.cache import remembered
from core.models.fit import Fit
from core.models.inference.blind_spots import blind_root, too_small
from core.models.inference.covariance import covariance
from core.models.inference.wald import Estimates
from core.stats.large_products import multiplied

_ROUNDING = 1e-5


@dataclass(frozen=True, eq=False)
class Derived:
    """Functions of the coefficients: their values, and in a row for each, their gradients."""

    values: Floats
    gradients: Floats

    @classmethod
    def joined(cls, parts: Sequence[Derived]) -> Derived:
        values = np.concatenate([part.values for part in parts])
        return cls(values, np.concatenate([part.gradients for part in parts]))

    def __getitem__(self, rows: Ints | slice) -> Derived:
        return Derived(self.values[rows], self.gradients[rows])

    def __sub__(self, other: Derived) -> Derived:
        return Derived(self.values - other.values, self.gradients - other.gradients)

    def average(self) -> Derived:
        return Derived(self.values.mean(keepdims=True), self.gradients.mean(axis=0, keepdims=True))


@singledispatch
def delta(fit: Fit, derived: Derived) -> Estimates:
    """With the model's chosen standard errors. NaN where the data do not determine a value."""
    errors = covariance(fit)
    with np.errstate(all="ignore"):
        spreads = np.linalg.norm(multiplied(derived.gradients, errors.root), axis=1)
        known = np.isfinite(derived.values + (0 if fit.no_inference else spreads))
        known &= ~_undetermined(fit, derived.gradients)
        unseen = np.square(multiplied(derived.gradients, blind_root(fit))).sum(axis=1)
        spreads[~known | too_small(spreads**2, unseen)] = np.nan
    return Estimates(np.where(known, derived.values, np.nan), spreads, errors.df)


@remembered
def open_directions(fit: Fit) -> tuple[Floats, Floats]:
    """In columns, the ways the coefficients could move unnoticed by the data; and for each,
    how far along it rounding alone could carry a row of the design."""
    aliased = fit.solution.aliased
    if not aliased.any():
        return np.zeros((len(aliased), 0)), np.zeros(0)
    directions = fit.solution.dependencies.copy()
    directions[np.flatnonzero(aliased), np.arange(directions.shape[1])] -= 1
    return directions, _ROUNDING * np.dot(_column_sizes(fit), abs(directions))


def _column_sizes(fit: Fit) -> Floats:
    squares = fit.solution.gram.diagonal()
    unit = squares[np.argmax(squares > 0)] or 1.0
    sizes: Floats = np.sqrt(squares / unit) + 1e-6 * abs(fit.design.matrix.origin)
    return sizes


def _undetermined(fit: Fit, gradients: Floats) -> Mask:
    directions, tolerances = open_directions(fit)
    if not len(tolerances):
        return np.zeros(len(gradients), dtype=np.bool_)
    kept = ~fit.solution.aliased
    lengths = (abs(gradients[:, kept]) / _column_sizes(fit)[kept]).max(axis=1, initial=0)
    moved = abs(multiplied(gradients, directions)) > np.outer(lengths, tolerances)
    return np.asarray(moved.any(axis=1))

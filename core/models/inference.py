"""Tests and limits for coefficients, for terms and for the model as a whole."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.models.covariance import covariance
from core.models.fit import Fit
from core.stats.tails import critical_value, joint_test, two_sided_p
from core.stats.triangular import whitener


@dataclass(frozen=True, eq=False)
class Estimates:
    """Any quantities with standard errors. NaN marks what does not exist."""

    values: Floats
    errors: Floats
    df: float

    def statistics(self, against: float = 0.0) -> Floats:
        return (self.values - against) / np.where(self.errors > 0, self.errors, np.nan)

    def p_values(self, against: float = 0.0) -> Floats:
        return two_sided_p(self.statistics(against), self.df)

    def limits(self, level: float) -> tuple[Floats, Floats]:
        margin = critical_value(level, self.df) * self.errors
        return self.values - margin, self.values + margin


class Test(NamedTuple):
    df: int
    statistic: float  # F, or chi-square where the covariance's df are infinite; NaN if absent
    p_value: float


@remembered
def coefficients(fit: Fit) -> Estimates:
    root, matrix = covariance(fit).root, fit.design.matrix
    variances = np.einsum("ij,ij->i", root, root)
    if matrix.intercept:
        at_zero = root[0] - np.dot(matrix.origin, root)
        variances[0] = np.dot(at_zero, at_zero)
    errors = np.where(fit.solution.aliased, np.nan, np.sqrt(variances))
    return Estimates(fit.estimates, errors, covariance(fit).df)


@remembered
def dependencies(fit: Fit) -> Floats:
    """Each aliased column as a combination of the estimated ones, in a column of its own."""
    root, gram, aliased = fit.solution.root, fit.solution.gram, fit.solution.aliased
    weights: Floats = np.dot(root, np.dot(root.T, gram[:, aliased]))
    norms = np.sqrt(gram.diagonal())
    weights[abs(weights) * norms[:, None] < 1e-6 * norms[aliased]] = 0.0
    return weights


def wald(fit: Fit, root: Floats, columns: Ints) -> tuple[float, int]:
    """Chi-square and df for the model's loss of these columns, given a root of the covariance."""
    aliased = fit.solution.aliased
    tested = columns[~aliased[columns]]
    if not len(tested):
        return 0.0, 0
    white = whitener(root[tested])
    distance, df = np.dot(fit.solution.coefficients[tested], white), len(tested)
    if aliased.any():  # the aliased columns that remain can stand in for some of those lost
        stand_ins = dependencies(fit)[tested][:, ~np.isin(np.flatnonzero(aliased), columns)]
        free = np.dot(stand_ins[:, stand_ins.any(axis=0)].T, white)
        directions = np.dot(whitener(free).T, free)
        distance -= np.dot(np.dot(directions, distance), directions)
        df -= int(directions.any(axis=1).sum())
    return float(np.dot(distance, distance)) if white.diagonal().all() else math.nan, df


def type_two_columns(fit: Fit) -> list[tuple[Ints, Ints]]:
    """For each term, the columns of the terms that contain it, with and without its own."""
    terms, spans = [set(term) for term in fit.spec.main.terms], fit.design.matrix.spans
    interactions = [(term, span) for term, span in zip(terms, spans, strict=True) if len(term) > 1]
    found = []
    for term, span in zip(terms, spans, strict=True):
        above = [columns for other, columns in interactions if term < other]
        found.append((_joined([*above, span]), _joined(above)))
    return found


def type_two_wald(fit: Fit, root: Floats) -> list[tuple[float, int]]:
    """With the unscaled root of a linear model, these are the Type II sums of squares."""
    found = []
    for together, above in type_two_columns(fit):
        (whole, whole_df), (rest, rest_df) = wald(fit, root, together), wald(fit, root, above)
        found.append((float(np.maximum(whole - rest, 0.0)), whole_df - rest_df))
    return found


@remembered
def term_tests(fit: Fit) -> list[Test]:
    errors = covariance(fit)
    return [
        Test(df, *joint_test(chi_square, df, errors.df))
        for chi_square, df in type_two_wald(fit, errors.root)
    ]


@remembered
def overall_test(fit: Fit) -> Test:
    """Of all terms against none."""
    errors, matrix = covariance(fit), fit.design.matrix
    df = fit.solution.rank - matrix.intercept
    if errors.robust or not fit.family.least_squares or fit.is_perfect:
        chi_square, df = wald(fit, errors.root, np.arange(matrix.intercept, matrix.width))
    else:
        explained = max(fit.solution.total_ss - fit.deviance, 0.0)
        chi_square = explained * fit.df_residual / fit.deviance
    return Test(df, *joint_test(chi_square, df, errors.df))


def _joined(spans: Iterable[range]) -> Ints:
    return np.array([column for span in spans for column in span], dtype=np.intp)

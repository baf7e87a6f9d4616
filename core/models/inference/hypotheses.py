"""Tests of terms, and of the model as a whole."""

import math
from collections.abc import Iterable, Sequence
from functools import singledispatch

import numpy as np

from core.arrays import Ints
from core.cache import remembered
from core.models.fit import Fit
from core.models.inference.blind_spots import blind_root
from core.models.inference.covariance import covariance
from core.models.inference.measures import total_variation
from core.models.inference.refits import Loss, deviance_losses
from core.models.inference.squares import loss_by_squares
from core.models.inference.wald import Test, wald
from core.models.residuals import dispersion
from core.stats.tails import joint_test


@singledispatch
def by_likelihood(fit: Fit) -> bool:
    """Whether tests compare refitted models. For least squares, Wald's test is that comparison."""
    return not (fit.family.least_squares or fit.is_perfect or covariance(fit).robust)


@singledispatch
def test_name(fit: Fit) -> str:
    errors = covariance(fit)
    symbol = "χ²" if math.isinf(errors.df) else "F"
    if errors.robust:
        return f"Wald {symbol}"
    if symbol == "F":
        return symbol
    return "Penalised likelihood-ratio χ²" if fit.spec.firth else "Likelihood-ratio χ²"


def losses(fit: Fit, dropped: Sequence[Ints]) -> list[Loss]:
    """Chi-square and df for the model's loss of each of these sets of columns."""
    if not by_likelihood(fit):
        distinct = {columns.tobytes(): columns for columns in dropped}
        found = {key: _without_refitting(fit, columns) for key, columns in distinct.items()}
        return [found[columns.tobytes()] for columns in dropped]
    return [(rise / dispersion(fit), df) for rise, df in deviance_losses(fit, dropped)]


def _without_refitting(fit: Fit, columns: Ints) -> Loss:
    return loss_by_squares(fit, columns) or wald(
        fit, covariance(fit).root, columns, blind_root(fit)
    )


def as_test(fit: Fit, chi_square: float, df: int) -> Test:
    return Test(df, *joint_test(float(np.maximum(chi_square, 0.0)), df, covariance(fit).df))


def type_two_columns(fit: Fit) -> list[tuple[Ints, Ints]]:
    """For each term, the columns of the terms that contain it, with and without its own."""
    terms, spans = [set(term) for term in fit.spec.main.terms], fit.design.matrix.spans
    interactions = [(term, span) for term, span in zip(terms, spans, strict=True) if len(term) > 1]
    found = []
    for term, span in zip(terms, spans, strict=True):
        above = [columns for other, columns in interactions if term < other]
        found.append((_joined([*above, span]), _joined(above)))
    return found


@singledispatch
@remembered
def term_tests(fit: Fit) -> list[Test]:
    sets = [columns for pair in type_two_columns(fit) for columns in pair]
    return type_two_tests(fit, losses(fit, sets))


def type_two_tests(fit: Fit, found: Sequence[Loss]) -> list[Test]:
    """From the loss of each set in `type_two_columns`, one after another."""
    return [
        as_test(fit, whole - rest, whole_df - rest_df)
        for (whole, whole_df), (rest, rest_df) in zip(found[::2], found[1::2], strict=True)
    ]


@singledispatch
@remembered
def overall_test(fit: Fit) -> Test:
    """Of all terms against none."""
    matrix = fit.design.matrix
    if covariance(fit).robust or fit.is_perfect or fit.spec.firth:
        return as_test(fit, *losses(fit, [np.arange(matrix.intercept, matrix.width)])[0])
    explained = total_variation(fit) - fit.deviance
    return as_test(fit, explained / dispersion(fit), fit.rank - matrix.intercept)


def _joined(spans: Iterable[range]) -> Ints:
    return np.array(sorted(column for span in spans for column in span), dtype=np.intp)

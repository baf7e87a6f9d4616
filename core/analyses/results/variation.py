"""Where the outcome's variation goes: the ANOVA table, and each term's share."""

import math
from collections.abc import Iterator

import numpy as np

from core.arrays import Floats
from core.explain.degenerate import PERFECT_FIT
from core.explain.fields import term_fields
from core.models.fit import Fit
from core.models.inference.covariance import covariance
from core.models.inference.hypotheses import overall_test, term_tests, test_name, type_two_columns
from core.models.inference.measures import total_variation
from core.models.inference.refits import deviance_losses
from core.models.inference.wald import wald
from core.models.residuals import dispersion
from core.report.blocks import Field, Format, Table


def variation_title(fit: Fit) -> str:
    return f"Analysis of {'variance' if fit.family.least_squares else 'deviance'}"


def anova_table(fit: Fit) -> Table:
    total, test, squares = total_variation(fit), overall_test(fit), fit.family.least_squares
    explained, df = max(total - fit.deviance, 0.0), fit.rank - fit.spec.main.intercept
    no_test = PERFECT_FIT if fit.is_perfect else "There is no test of all the terms together."
    means = [explained / df, fit.deviance / fit.df_residual if fit.df_residual else None, None]
    fields = [
        Field("source", "Source", ["Model", "Residual", "Total"], Format.TEXT),
        Field("df", "df", [df, fit.df_residual, df + fit.df_residual], Format.COUNT),
        Field(
            "sum_of_squares" if squares else "deviance",
            "Sum of squares" if squares else "Deviance",
            [explained, fit.deviance, total],
            absent="The model without predictors could not be fitted.",
        ),
        *([Field("mean_square", "Mean square", means)] if squares else []),
        Field(
            "statistic",
            test_name(fit),
            [test.statistic, None, None],
            Format.STATISTIC,
            absent=no_test,
        ),
        Field("p_value", "p", [test.p_value, None, None], Format.P_VALUE, absent=no_test),
    ]
    notes = ["The test rests on the chosen standard errors, not on the columns before it."]
    return Table("anova", variation_title(fit), fields, notes if covariance(fit).robust else [])


def term_shares(fit: Fit) -> Iterator[Table]:
    if fit.spec.firth:  # its tests are of a penalised deviance, which has no total
        return
    losses = _losses(fit)
    terms, squares = fit.spec.main.terms, fit.family.least_squares
    what = "variation" if squares else "deviance"
    with np.errstate(all="ignore"):
        partial = losses / (losses + fit.deviance)
        semipartial = losses / total_variation(fit)
    none = "The other terms leave nothing to share, or the model cannot be fitted without it."
    fields = [
        *term_fields(terms),
        Field(
            "sum_of_squares" if squares else "deviance",
            "Sum of squares" if squares else "Deviance",
            losses,
            absent=none,
        ),
        Field(
            "partial_r_squared",
            "Partial R²",
            partial,
            Format.PROPORTION,
            absent=none,
            help="The term’s share of the variation that the other terms leave.",
        ),
        Field(
            "semipartial_r_squared",
            "Semipartial R²",
            semipartial,
            Format.PROPORTION,
            absent=none,
            help="How far R² would fall without the term.",
        ),
    ]
    note = (
        f"Partial: the term’s share of the {what} that the other terms leave. Semipartial: its own "
        f"share of all the {what}. Type II, so what terms have in common counts for none of them."
    )
    yield Table("term_shares", "What each term accounts for", fields, [note])


def _losses(fit: Fit) -> Floats:
    """By how much the deviance grows without each term."""
    errors = covariance(fit)
    if not (errors.robust or fit.is_perfect):  # the tests of terms have found that already
        df, statistics = np.transpose([(test.df, test.statistic) for test in term_tests(fit)])
        chi_squares = statistics * (df if math.isfinite(errors.df) else 1)
        return np.where(df > 0, chi_squares * dispersion(fit), 0.0)
    dropped = [columns for pair in type_two_columns(fit) for columns in pair]
    if fit.family.least_squares:
        rises = [wald(fit, fit.solution.root, columns)[0] for columns in dropped]
    else:
        rises = [rise for rise, _ in deviance_losses(fit, dropped)]
    return np.maximum(np.subtract(rises[::2], rises[1::2]), 0.0)

"""How well the model fits, in one row."""

import math

from core.explain.degenerate import PERFECT_FIT
from core.models.covariance import covariance
from core.models.fit import Fit
from core.models.inference import overall_test
from core.models.measures import adjusted_r_squared, criteria, r_squared
from core.models.residuals import dispersion
from core.report.blocks import Field, Format, Table


def summary_table(fit: Fit) -> Table:
    fields = [
        Field("n", "Rows", [fit.n], Format.COUNT, "The number of rows in use."),
        *(_explained(fit) if fit.family.least_squares else _deviances(fit)),
        *_criteria(fit),
        Field(
            "df_residual",
            "Residual df",
            [fit.df_residual],
            Format.COUNT,
            "Rows less estimated coefficients.",
        ),
    ]
    notes = []
    if fit.family.least_squares and not fit.spec.main.intercept:
        notes.append(
            "Without an intercept, R² is measured from zero and not from the mean. It cannot be "
            "compared with that of a model with one."
        )
    return Table("summary", "Model fit", fields, notes, record=True)


def _explained(fit: Fit) -> list[Field]:
    test, errors = overall_test(fit), covariance(fit)
    no_test = "There are too few clusters to test all terms together."
    if fit.is_perfect or not test.df:
        no_test = PERFECT_FIT if fit.is_perfect else "There is no predictor to test."
    about_test = "Tests all the terms together against a model with none."
    return [
        Field(
            "r_squared",
            "R²",
            [r_squared(fit)],
            Format.PROPORTION,
            "The share of the outcome's variance that the model accounts for.",
        ),
        Field(
            "adj_r_squared",
            "Adjusted R²",
            [adjusted_r_squared(fit)],
            Format.PROPORTION,
            "R², less what so many terms would account for by chance.",
        ),
        Field(
            "sigma",
            "Residual SD",
            [math.sqrt(dispersion(fit))],
            help="The typical distance between an observed and a fitted value.",
        ),
        Field(
            "f_statistic",
            f"{'Wald ' * errors.robust}F({test.df:,}, {errors.df:,.0f})",
            [test.statistic],
            Format.STATISTIC,
            about_test,
            no_test,
        ),
        Field("p_value", "p", [test.p_value], Format.P_VALUE, about_test, no_test),
    ]


def _deviances(fit: Fit) -> list[Field]:
    return [
        Field("deviance", "Deviance", [fit.deviance], Format.STATISTIC),
        Field("dispersion", "Dispersion", [dispersion(fit)], shown=fit.family.free_dispersion),
    ]


def _criteria(fit: Fit) -> list[Field]:
    found = criteria(fit)
    absent = PERFECT_FIT if fit.is_perfect else "A quasi family has no likelihood."
    about = "Lower is better, among models of the same outcome and rows."
    return [
        Field("log_likelihood", "Log-likelihood", [found.log_likelihood], shown=False),
        Field("aic", "AIC", [found.aic], Format.STATISTIC, about, absent),
        Field("bic", "BIC", [found.bic], Format.STATISTIC, f"{about} Stricter than AIC.", absent),
    ]

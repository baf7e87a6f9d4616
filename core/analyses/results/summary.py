"""How well the model fits, in one row."""

import math
from collections.abc import Sequence

from core.explain.degenerate import PERFECT_FIT
from core.explain.method import pseudo_r_squared_name
from core.explain.separation import UNBOUNDED
from core.models.fit import Fit
from core.models.inference.covariance import covariance
from core.models.inference.hypotheses import overall_test, test_name
from core.models.inference.measures import (
    adjusted_r_squared,
    criteria,
    null_deviance,
    pseudo_r_squared,
    r_squared,
)
from core.models.kinds import takes
from core.models.residuals import dispersion
from core.report.blocks import Field, Format, Table

INFINITE_THETA = "Theta is infinite: the counts vary no more than a Poisson model allows."
_NO_NULL = "The model cannot be fitted without its predictors."


def summary_table(fit: Fit) -> Table:
    fields = [
        *(_explained(fit) if fit.family.least_squares else _deviances(fit)),
        *criteria_fields(fit),
        Field(
            "df_residual",
            "Residual df",
            [fit.df_residual],
            Format.COUNT,
            "Rows less estimated coefficients.",
            shown=covariance(fit).df != fit.df_residual,  # else the F test's heading gives it
        ),
    ]
    notes = []
    if fit.family.least_squares and not fit.spec.main.intercept:
        notes.append(
            "Without an intercept, R² is measured from zero and not from the mean. It cannot be "
            "compared with that of a model with one."
        )
    if fit.spec.weights and not fit.family.least_squares:
        advice = "use robust errors and disregard AIC and BIC"
        if not takes(fit.spec, "errors"):
            advice = "the standard errors, tests, AIC and BIC do not hold"
        notes.append(
            f"A row with a weight of 2 in “{fit.spec.weights}” counts twice in the likelihood, the "
            "deviance and R², and once in the rows and df. For sampling weights, "
            f"{advice}."
        )
    return fit_table(fit, fields, notes)


def fit_table(fit: Fit, fields: Sequence[Field], notes: Sequence[str] = ()) -> Table:
    rows = Field("n", "Rows", [fit.n], Format.COUNT, "The number of rows in use.")
    return Table("summary", "Model fit", [rows, *fields], notes, record=True)


def overall_fields(fit: Fit, key: str) -> list[Field]:
    test, df = overall_test(fit), covariance(fit).df
    if fit.is_perfect or not test.df:
        absent = PERFECT_FIT if fit.is_perfect else "There is no predictor to test."
    elif not covariance(fit).robust:
        absent = _NO_NULL
    else:
        absent = (
            UNBOUNDED
            if fit.separation
            else "There are too few clusters or rows to test all terms together."
        )
    name = test_name(fit)
    about = f"{name}: tests all the terms together against a model with none."
    heading = name if name.startswith("Wald") else name.split()[-1]
    heading += f"({test.df})" if math.isinf(df) else f"({test.df}, {df:.0f})"
    return [
        Field(key, heading, [test.statistic], Format.STATISTIC, about, absent),
        Field("p_value", "p", [test.p_value], Format.P_VALUE, about, absent),
    ]


def _explained(fit: Fit) -> list[Field]:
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
        *overall_fields(fit, "f_statistic"),
    ]


def _deviances(fit: Fit) -> list[Field]:
    fields = [
        Field(
            "pseudo_r_squared",
            pseudo_r_squared_name(fit),
            [pseudo_r_squared(fit)],
            Format.PROPORTION,
            "The share of the null deviance that the predictors account for. It runs lower than "
            "the R² of a linear model.",
            _NO_NULL,
        ),
        *overall_fields(fit, "statistic"),
        Field(
            "deviance",
            "Deviance",
            [fit.deviance],
            Format.STATISTIC,
            "How far the model is from fitting every row exactly.",
        ),
        Field(
            "null_deviance",
            "Null deviance",
            [null_deviance(fit)],
            Format.STATISTIC,
            "The deviance without any predictor.",
            _NO_NULL,
        ),
        Field(
            "dispersion",
            "Dispersion",
            [dispersion(fit)],
            help="Pearson's estimate of the factor by which the family's variance is multiplied.",
            shown=fit.family.free_dispersion,
        ),
    ]
    if (theta := fit.distribution.theta) is not None:
        about = "The variance is mean + mean² / theta, so a small theta means a wide spread."
        fields.append(Field("theta", "Theta", [theta], help=about, absent=INFINITE_THETA))
    return fields


def criteria_fields(fit: Fit) -> list[Field]:
    found = criteria(fit)
    absent = PERFECT_FIT if fit.is_perfect else "A quasi family has no likelihood."
    about = "Lower is better, among models of the same outcome and rows."
    return [
        Field("log_likelihood", "Log-likelihood", [found.log_likelihood], shown=False),
        Field("aic", "AIC", [found.aic], Format.STATISTIC, about, absent),
        Field("bic", "BIC", [found.bic], Format.STATISTIC, f"{about} Stricter than AIC.", absent),
    ]

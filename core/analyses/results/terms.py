"""One test for each term, however many coefficients it has."""

import math

from core.analyses.results.coefficients import OWN_DF
from core.explain.degenerate import PERFECT_FIT
from core.explain.fields import term_fields
from core.explain.separation import UNBOUNDED
from core.models.fit import Fit
from core.models.inference.covariance import covariance
from core.models.inference.hypotheses import by_likelihood, term_tests, test_name
from core.models.inference.wald import Test
from core.report.blocks import Absent, Cell, Field, Format, Table


def term_table(fit: Fit) -> Table:
    tests, terms, errors = term_tests(fit), fit.spec.main.terms, covariance(fit)

    def cell(test: Test, value: float) -> Cell:
        if not math.isnan(value):
            return value
        if fit.is_perfect:
            return Absent(PERFECT_FIT)
        if test.df < 1:
            return Absent("The other terms already hold all that this one does.")
        if by_likelihood(fit):
            return Absent("The model cannot be fitted without this term alone.")
        if fit.separation:
            return Absent(UNBOUNDED)
        return Absent("These standard errors rest on too few clusters or rows for this test.")

    df_format = Format.COUNT if fit.readable.all() else Format.STATISTIC
    fields = [
        *term_fields(terms),
        Field("df", "df", [test.df for test in tests], df_format, "Coefficients tested."),
        Field(
            "statistic",
            "χ²" if math.isinf(errors.df) else "F",
            [cell(test, test.statistic) for test in tests],
            Format.STATISTIC,
        ),
        Field("p_value", "p", [cell(test, test.p_value) for test in tests], Format.P_VALUE),
    ]
    if any(test.own_df is not None for test in tests):
        own = [cell(test, test.own_df or math.nan) for test in tests]
        fields.insert(3, Field("df_residual", "Error df", own, Format.STATISTIC, OWN_DF))
    note = "Type II: each term is tested after all others, except interactions that contain it."
    if errors.robust:
        note += " These are Wald tests on the chosen standard errors."
    elif by_likelihood(fit):
        note += f" {test_name(fit)} tests, from fitting the model again without the term"
        note += "." if fit.distribution.theta is None else ", at the same theta."
    return Table("terms", "Tests of terms", fields, [note])

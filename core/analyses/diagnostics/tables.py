"""The tests and factors that go with the diagnostic plots."""

import math

from core.explain.fields import term_fields
from core.models.assumptions import checks
from core.models.assumptions.collinearity import inflation
from core.models.fit import Fit
from core.report.blocks import Absent, Cell, Field, Format, Table

_CHECKS = {
    "breusch_pagan": ("Breusch-Pagan", "the spread is not constant", checks.breusch_pagan),
    "reset": ("RESET", "the relation is curved", checks.reset),
    "shapiro_wilk": ("Shapiro-Wilk", "the residuals are not normal", checks.shapiro_wilk),
    "durbin_watson": ("Durbin-Watson", "neighbouring rows are alike", checks.durbin_watson),
}


def check_table(fit: Fit) -> Table:
    titles, meanings, tests = zip(*_CHECKS.values(), strict=True)
    found = [test(fit) for test in tests]

    def cell(check: checks.Check, value: float) -> Cell:
        return Absent(check.absent) if math.isnan(value) else value

    fields = [
        Field("check", "Test", list(_CHECKS), Format.TEXT, shown=False),
        Field("label", "Test", titles, Format.TEXT),
        Field("statistic", "Statistic", [cell(c, c.statistic) for c in found], Format.PROPORTION),
        Field("df", "df", [check.df for check in found], Format.COUNT),
        Field("p_value", "p", [cell(check, check.p_value) for check in found], Format.P_VALUE),
        Field("meaning", "A small p suggests that", meanings, Format.TEXT),
    ]
    order = f"“{fit.spec.time}”" if fit.spec.time else "the rows"
    note = (
        "With many rows, harmless departures also give small p-values. "
        f"Durbin-Watson follows the order of {order}."
    )
    return Table("checks", "Tests of the assumptions", fields, [note])


def collinearity_table(fit: Fit) -> Table:
    terms, found = fit.spec.main.terms, inflation(fit)
    generalised = any(each.df > 1 for each in found)
    absent = "Too collinear with the other terms to have a value."
    fields = [
        *term_fields(terms),
        Field(
            "vif",
            "Generalised VIF" if generalised else "VIF",
            [each.vif for each in found],
            Format.STATISTIC,
            "1 for a term that is unrelated to the others.",
            absent,
        ),
        Field("df", "df", [each.df for each in found], Format.COUNT, shown=generalised),
        Field(
            "adjusted_vif",
            "For each df",
            [each.per_column for each in found],
            Format.STATISTIC,
            "The generalised VIF to the power 1/df, to be judged like an ordinary VIF.",
            absent,
            shown=generalised,
        ),
    ]
    notes = [] if fit.spec.main.intercept else ["Without an intercept, overlap is measured from 0."]
    return Table("collinearity", "Collinearity", fields, notes)

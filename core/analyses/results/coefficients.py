"""The table of coefficients."""

import math

from core.explain.degenerate import NOT_ESTIMABLE, why_no_test
from core.explain.method import method, percent
from core.explain.sample import reference_levels, rows_used
from core.models.fit import Fit
from core.models.inference import coefficients
from core.options import Model
from core.report.blocks import Field, Format, Table


def coefficient_table(fit: Fit, model: Model) -> Table:
    found, level = coefficients(fit), percent(model.level)
    low, high = found.limits(model.level)
    limits = f"The {level} confidence interval: the values that are compatible with the data."
    fields = [
        Field("term", "Term", [p.name for p in fit.parameters], Format.TEXT, shown=False),
        Field("label", "Term", [p.label for p in fit.parameters], Format.TEXT),
        Field(
            "estimate",
            "Estimate",
            found.values,
            help="The difference that goes with one more unit of the term, the others held fixed.",
            absent=NOT_ESTIMABLE,
        ),
        Field(
            "std_error",
            "Std. error",
            found.errors,
            help="How much the estimate would vary from sample to sample.",
            absent=NOT_ESTIMABLE,
        ),
        Field(
            "statistic",
            "z" if math.isinf(found.df) else "t",
            found.statistics(),
            Format.STATISTIC,
            "The estimate divided by its standard error.",
            why_no_test(fit),
        ),
        Field(
            "p_value",
            "p",
            found.p_values(),
            Format.P_VALUE,
            "How often an estimate this far from zero would arise if the true value were zero.",
            why_no_test(fit),
        ),
        Field("conf_low", f"{level} low", low, help=limits, absent=NOT_ESTIMABLE),
        Field("conf_high", f"{level} high", high, help=limits, absent=NOT_ESTIMABLE),
    ]
    notes = (method(fit), rows_used(fit.design.sample), reference_levels(fit.design))
    title = f"Coefficients for {fit.design.outcome_name}"
    return Table("coefficients", title, fields, [" ".join(filter(None, notes))])

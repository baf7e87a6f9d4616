"""The table of coefficients. Where they are logarithms of ratios, the ratios lead."""

import math

import numpy as np

from core.arrays import Floats
from core.explain.degenerate import NOT_ESTIMABLE, PERFECT_FIT
from core.explain.fields import as_ratios, name_fields
from core.explain.method import method, ratio_name
from core.explain.sample import reference_levels, rows_used
from core.explain.separation import UNBOUNDED
from core.models.fit import Fit
from core.models.inference.blind_spots import UNSEEN, blind_root
from core.models.inference.covariance import covariance
from core.models.inference.limits import (
    MOST_PROFILED,
    coefficient_limits,
    coefficient_p_values,
    limits_kind,
)
from core.models.inference.wald import coefficients
from core.options import Model
from core.report.blocks import Absent, Cell, Field, Format, Table
from core.report.formatting import paragraph, percent

OWN_DF = "Degrees of freedom: about how many independent pieces of information the test rests on."
_NO_LIMIT = "The likelihood cannot be followed far enough on this side to end the interval."
_NO_RATIO = "The ratio is too far from 1 to show. Centre the predictors, or use other units."


def coefficient_table(fit: Fit, model: Model) -> Table:
    found, level, ratio = coefficients(fit), percent(model.level), ratio_name(fit)
    low, high = coefficient_limits(fit, model.level, model.intervals)
    limits = f"The {level} confidence interval: the values that are compatible with the data."
    penalised = fit.spec.firth and limits_kind(fit, model.intervals) == "profile"
    no_test = PERFECT_FIT if fit.is_perfect else "Cannot be computed for this coefficient."
    change = "The difference that goes with one more unit of the term, the others held fixed."
    if not fit.family.least_squares:
        change += f" It is on the {fit.link.name} scale."

    def field(key: str, heading: str, values: Floats, help: str, shown: bool = True) -> Field:
        return Field(key, heading, _cells(fit, values, _NO_LIMIT), help=help, shown=shown)

    def ratios(key: str, heading: str, logarithms: Floats, help: str) -> Field:
        cells = _cells(fit, as_ratios(logarithms), _NO_LIMIT)
        return Field(key, heading, cells, Format.RATIO, help, _NO_RATIO)

    fields = name_fields(fit.parameters)
    if ratio:
        about = (
            "The factor that goes with one more unit of the term, the others held fixed. 1 means "
            "no difference. For the intercept, it is the value when all terms are zero."
        )
        fields += [
            ratios("ratio", ratio, found.values, about),
            ratios("ratio_low", f"{level} low", low, limits),
            ratios("ratio_high", f"{level} high", high, limits),
        ]
    fields += [
        field("estimate", "Estimate", found.values, change),
        field(
            "std_error",
            "Std. error",
            found.errors,
            "How much the estimate would vary from sample to sample.",
        ),
        *(
            [Field("df", "df", _cells(fit, found.df, no_test), Format.STATISTIC, OWN_DF)]
            if isinstance(found.df, np.ndarray)
            else []
        ),
        Field(
            "statistic",
            found.symbol,
            _cells(fit, found.statistics(), no_test),
            Format.STATISTIC,
            "The estimate divided by its standard error.",
            shown=not penalised,
        ),
        Field(
            "p_value",
            "p",
            _cells(fit, coefficient_p_values(fit, model.intervals), no_test),
            Format.P_VALUE,
            "How often an estimate this far from zero would arise if the true value were zero.",
        ),
        field("conf_low", f"{level} low", low, limits, shown=not ratio),
        field("conf_high", f"{level} high", high, limits, shown=not ratio),
    ]
    design = fit.design
    notes = (
        method(fit),
        _limits_used(fit, model),
        rows_used(design.sample),
        reference_levels(design),
    )
    title = f"Coefficients for {design.outcome_name}"
    return Table("coefficients", title, fields, [paragraph(*notes)]).only(fit.readable)


def _cells(fit: Fit, values: Floats, otherwise: str) -> list[Cell]:
    otherwise = UNSEEN if blind_root(fit).size else otherwise
    return [
        Absent(NOT_ESTIMABLE if aliased else UNBOUNDED if unbounded else otherwise)
        if math.isnan(value)
        else value
        for value, aliased, unbounded in zip(
            values.tolist(), fit.aliased, fit.unbounded, strict=True
        )
    ]


def _limits_used(fit: Fit, model: Model) -> str:
    if fit.family.least_squares:
        return ""
    if limits_kind(fit, model.intervals) == "profile":
        if fit.spec.firth:
            return "Intervals and p-values are from the penalised likelihood."
        return "Confidence intervals are from the profile likelihood."
    if covariance(fit).robust:
        unavailable = ": there are no profile intervals with these errors"
        return f"Confidence intervals are Wald's{unavailable * (model.intervals == 'profile')}."
    if fit.rank > MOST_PROFILED and (fit.spec.firth or model.intervals == "profile"):
        return f"Intervals are Wald's, since at most {MOST_PROFILED} coefficients are profiled."
    if fit.spec.firth:
        return "Intervals are Wald's; profile ones follow the penalised likelihood, but are slower."
    return "Confidence intervals are Wald's."

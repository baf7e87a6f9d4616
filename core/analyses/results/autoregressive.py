"""The Results tab of a regression with AR(1) errors."""

import math
from collections.abc import Iterator
from functools import partial

from core.analyses.results import framing
from core.analyses.results.coefficients import coefficient_table
from core.analyses.results.equation import equation
from core.analyses.results.fitted_line import fitted_line
from core.analyses.results.summary import criteria_fields, fit_table, overall_fields
from core.analyses.results.terms import term_table
from core.explain.autoregressive import before_and_after, rho_reading, serial_notices
from core.explain.fields import name_fields
from core.explain.reading import coefficient_reading
from core.explain.reading.overall import terms_reading
from core.explain.sample import status
from core.models.autoregressive.fit import SerialFit, serial_fit
from core.models.autoregressive.inference import rho_limits, sigma
from core.models.autoregressive.wording import step_in_words
from core.models.inference.wald import coefficients
from core.options import Model
from core.report.blocks import Block, Field, Format, Section, Table
from core.report.formatting import percent
from core.study import Study

__all__ = ["PARTS", "status"]


def _answer(model: Model, study: Study) -> Iterator[Block]:
    fit = serial_fit(study.fit(model.spec))
    yield from serial_notices(fit, study.data)
    yield from framing.notices(model, study)
    yield from framing.headline(coefficient_reading(fit, model))
    yield _summary(fit, model.level)
    yield rho_reading(fit, model.level)
    yield coefficient_table(fit, model)
    yield from framing.after_headline(coefficient_reading(fit, model))


def _detail(model: Model, study: Study) -> Iterator[Block]:
    fit = serial_fit(study.fit(model.spec))
    if study.figures:
        yield from before_and_after(fit)
        yield from fitted_line(fit, model.level)
    if fit.spec.main.terms:
        yield term_table(fit)
        yield from terms_reading(fit, model.level)
    yield Section("What AR(1) errors changed", [_changes(fit)])
    yield from framing.coefficient_sections(model, study)
    yield Section("The equation", [equation(fit)])
    yield from framing.row_sections(fit)


def _summary(fit: SerialFit, level: float) -> Table:
    about = f"The correlation of errors {step_in_words(fit)} apart."
    limits = [
        Field(
            f"rho_{side}",
            f"Rho {percent(level)} {side}",
            [limit],
            Format.PROPORTION,
            "The values of rho that are compatible with the data.",
            "The likelihood is too flat here to give rho an interval.",
        )
        for side, limit in zip(("low", "high"), rho_limits(fit, level), strict=True)
    ]
    series = int(fit.timeline.starts.sum())
    new = sigma(fit) * math.sqrt(1 - fit.rho**2)
    fields = [
        Field(
            "series",
            "Series",
            [series],
            Format.COUNT,
            shown=fit.spec.series is not None,
            help="How many separate time series there are.",
        ),
        Field("rho", "Rho", [fit.rho], Format.PROPORTION, about),
        *limits,
        Field("sigma", "Residual SD", [sigma(fit)], help="Of the errors, by maximum likelihood."),
        Field("innovation_sd", "SD of what is new in a step", [new], shown=False),
        *overall_fields(fit, "f_statistic"),
        *criteria_fields(fit),
        Field("df_residual", "Residual df", [fit.df_residual], Format.COUNT, shown=False),
    ]
    return fit_table(fit, fields)


def _changes(fit: SerialFit) -> Table:
    before, after = coefficients(fit.ordinary), coefficients(fit)
    plain = "With errors taken to be independent."
    serial = "Allowing for errors that carry over in time."
    field = partial(Field, absent="As in the coefficients above.")
    fields = [
        *name_fields(fit.parameters),
        field("plain_estimate", "Estimate before", before.values, help=plain),
        field("estimate", "Estimate after", after.values, help=serial),
        field("plain_std_error", "Std. error before", before.errors, help=plain),
        field("std_error", "Std. error after", after.errors, help=serial),
    ]
    note = "Before is ordinary least squares, which takes the errors to be independent."
    return Table("without_ar1", "Before and after AR(1) errors", fields, [note])


PARTS = (_answer, _detail)

"""The Results tab of an additive model: the curves first, and never their coefficients."""

from collections.abc import Iterator
from dataclasses import replace

from core.analyses.results import framing
from core.analyses.results.coefficient_plot import coefficient_plot
from core.analyses.results.coefficients import coefficient_table
from core.analyses.results.fitted_line import fitted_line
from core.analyses.results.summary import summary_table
from core.analyses.results.terms import term_table
from core.explain.additive import curve_figures, heights_table, smooth_table, straight_notices
from core.explain.calibration import calibration_plot
from core.explain.reading import coefficient_reading
from core.explain.reading.overall import fit_reading, terms_reading
from core.explain.sample import status
from core.models.additive.fit import AdditiveFit, additive_fit
from core.options import Model
from core.report.blocks import Block, Field, Format, Section, Table
from core.study import Study

__all__ = ["PARTS", "status"]

_NOT_SUMMARISED = ("f_statistic", "statistic", "p_value", "df_residual")
_TESTS = (
    "Approximate Wald tests, each given the other terms. A term with a curve for each level tests "
    "them together."
)


def _answer(model: Model, study: Study) -> Iterator[Block]:
    fit = additive_fit(study.fit(model.spec))
    yield from straight_notices(fit)
    yield from framing.notices(model, study)
    yield from framing.headline(coefficient_reading(fit, model))
    yield _summary(fit)
    yield from fit_reading(fit, model.level)
    if study.figures:
        yield from list(fitted_line(fit, model.level)) or curve_figures(fit, model.level)
    yield smooth_table(fit)
    yield coefficient_table(fit, model)


def _detail(model: Model, study: Study) -> Iterator[Block]:
    fit = additive_fit(study.fit(model.spec))
    yield from framing.after_headline(coefficient_reading(fit, model))
    yield from terms_reading(fit, model.level)
    yield Section("Tests of terms", [replace(term_table(fit), notes=[_TESTS])])
    yield Section("The curves as numbers", [heights_table(fit, model.level)])
    if study.figures and fit.readable[fit.spec.main.intercept :].any():
        yield Section("Coefficient plot", [coefficient_plot(fit, model)])
    if study.figures and fit.design.outcome.event is not None:
        yield Section("Calibration", [calibration_plot(fit, model.level)])
    yield from framing.row_sections(fit)


def _summary(fit: AdditiveFit) -> Table:
    table = summary_table(fit)
    about = "The coefficients that the model uses in effect, the intercept included."
    fields = [
        *(field for field in table.fields if field.key not in _NOT_SUMMARISED),
        Field("edf", "Effective df", [fit.df_model], Format.STATISTIC, about),
        Field("df_residual", "Residual df", [fit.df_residual], Format.STATISTIC, shown=False),
    ]
    return replace(table, fields=fields)


PARTS = (_answer, _detail)

"""The Results tab of a model: the answer first, and detail folded below it."""

from collections.abc import Iterator

from core.analyses.results import framing
from core.analyses.results.coefficient_plot import coefficient_plot, plot_controls
from core.analyses.results.coefficients import coefficient_table
from core.analyses.results.equation import equation
from core.analyses.results.fitted_line import fitted_line, worked_line
from core.analyses.results.summary import summary_table
from core.analyses.results.terms import term_table
from core.analyses.results.variation import anova_table, term_shares, variation_title
from core.explain.calibration import calibration_plot
from core.explain.reading import coefficient_reading
from core.explain.reading.overall import fit_reading, terms_reading
from core.explain.sample import status
from core.explain.selection import chosen_terms, search_section
from core.models.fit import Fit
from core.options import Model
from core.report.blocks import Block, Section
from core.study import Study

__all__ = ["PARTS", "status"]

_SHORT_EQUATION = 4  # coefficients
_QUICK_TO_SUMMARISE = 200


def _fit_comes_first(fit: Fit) -> bool:
    """Unless the coefficients would have to wait for it."""
    return len(fit.parameters) <= _QUICK_TO_SUMMARISE


def _fit(fit: Fit, model: Model) -> Iterator[Block]:
    yield summary_table(fit)
    yield from fit_reading(fit, model.level)


def _answer(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    yield from chosen_terms(fit)
    yield from framing.notices(model, study)
    if len(fit.parameters) <= _SHORT_EQUATION:
        yield equation(fit)
    yield from framing.headline(coefficient_reading(fit, model))
    if _fit_comes_first(fit):
        yield from _fit(fit, model)
    yield coefficient_table(fit, model)
    yield from search_section(fit)


def _meaning(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    yield from framing.after_headline(coefficient_reading(fit, model))
    if study.figures and fit.spec.main.terms and fit.link.gives_ratios:
        binary = fit.design.outcome.event is not None
        yield coefficient_plot(fit, model, alone=not binary)
        if binary:
            yield calibration_plot(fit, model.level)
        yield from plot_controls(fit, model)


def _whole(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    if study.figures:
        yield from fitted_line(fit, model.level)
    if not _fit_comes_first(fit):
        yield from _fit(fit, model)


def _term_tests(fit: Fit, model: Model) -> Iterator[Block]:
    """Folded where they only repeat the tests of the coefficients."""
    terms, table = fit.spec.main.terms, term_table(fit)
    single = all(df == 1 for df in table["df"]) and all(len(term) == 1 for term in terms)
    if single and fit.family.least_squares:
        yield from terms_reading(fit, model.level)
        yield Section(table.title, [table])
    else:
        yield table
        yield from terms_reading(fit, model.level)


def _detail(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    if fit.spec.main.terms:
        yield from _term_tests(fit, model)
        title = f"{variation_title(fit)}, and each term’s share"
        yield Section(title, [anova_table(fit), *term_shares(fit)])
    yield from framing.coefficient_sections(model, study)
    if len(fit.parameters) > _SHORT_EQUATION:
        yield Section("The equation", [equation(fit)])
    yield from worked_line(fit)
    yield from framing.row_sections(fit)


PARTS = (_answer, _meaning, _whole, _detail)

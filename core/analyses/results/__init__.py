"""The Results tab of a model: the answer first, and detail folded below it."""

from collections.abc import Iterator

from core.analyses.results.coefficients import coefficient_table
from core.analyses.results.equation import equation
from core.analyses.results.fitted_line import fitted_line
from core.analyses.results.summary import summary_table
from core.analyses.results.terms import term_table
from core.explain.degenerate import degeneracies
from core.explain.sample import dropped_rows, replaced_references, sample_table, status
from core.options import Model
from core.report.blocks import Block, Section
from core.study import Study

__all__ = ["PARTS", "status"]


def _answer(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    yield from degeneracies(fit)
    yield from replaced_references(fit.design)
    yield from dropped_rows(fit.design.sample)
    yield equation(fit)
    yield coefficient_table(fit, model)
    yield summary_table(fit)


def _detail(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    if study.figures:
        yield from fitted_line(fit, model.level)
    if fit.spec.main.terms:
        yield term_table(fit)
    if fit.n < fit.design.sample.total:
        yield Section("Rows used and left out", [sample_table(fit.design.sample)])


PARTS = (_answer, _detail)

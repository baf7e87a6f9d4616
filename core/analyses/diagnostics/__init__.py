"""The Diagnostics tab of a model."""

from collections.abc import Iterator

from core.analyses.diagnostics import plots
from core.analyses.diagnostics.choosing import appearance, further_plots
from core.analyses.diagnostics.counts import count_table
from core.analyses.diagnostics.saving import saving_section
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.tables import check_table, collinearity_table
from core.analyses.diagnostics.verdicts import headline, verdicts
from core.explain.rootogram import rootogram
from core.explain.sample import status
from core.options import Model
from core.report.blocks import Block, Section, Text
from core.study import Study

__all__ = ["PARTS", "status"]

_FIRST_PLOTS = (plots.residual_plot, plots.qq_plot, plots.cooks_plot, plots.inflation_plot)


def _first_screen(model: Model, study: Study) -> Iterator[Block]:
    subject = Subject(model, study.fit(model.spec), study.data)
    found = verdicts(subject.fit, study.data)
    if study.figures:
        yield headline(subject.fit, found)
        yield from (plot(subject) for plot in _FIRST_PLOTS)
        yield appearance(subject)
    yield Text("Verdicts", "heading")
    yield from found


def _further(model: Model, study: Study) -> Iterator[Block]:
    subject = Subject(model, study.fit(model.spec), study.data)
    if study.figures:
        yield from further_plots(subject)
        yield from rootogram(subject.fit)


def _tables(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    yield from count_table(fit)
    if fit.family.least_squares:
        yield check_table(fit)
    if fit.spec.main.terms:
        yield Section("Every term's VIF", [collinearity_table(fit)])
    if study.figures:
        yield saving_section(fit, study)


PARTS = (_first_screen, _further, _tables)

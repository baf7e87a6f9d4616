"""The Diagnostics tab of a model."""

from collections.abc import Iterator

from core.analyses.diagnostics import plots
from core.analyses.diagnostics.choosing import appearance, further_plots
from core.analyses.diagnostics.counts import count_table
from core.analyses.diagnostics.residual_plots import scale_location_plot
from core.analyses.diagnostics.saving import saving_section
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.tables import check_table, collinearity_table
from core.analyses.diagnostics.verdicts import headline, verdicts
from core.explain.rootogram import rootogram
from core.explain.sample import status
from core.options import Model
from core.report.blocks import Block, Section, Text
from core.report.figures import Figure
from core.study import Study

__all__ = ["PARTS", "status"]

_FIRST_PLOTS = (plots.residual_plot, plots.qq_plot, plots.cooks_plot)


def _first_screen(model: Model, study: Study) -> Iterator[Block]:
    subject = Subject(model, study.fit(model.spec), study.data)
    found = verdicts(subject.fit, study.data)
    if study.figures:
        yield headline(subject.fit, found)
        yield from (plot(subject) for plot in _FIRST_PLOTS)
        yield _fourth_plot(subject)
        yield appearance(subject)
    yield Text("Verdicts", "heading")
    yield from found


def _fourth_plot(subject: Subject) -> Figure:
    """A lone term overlaps with no other, so its place goes to a plot that says something."""
    lone = len(subject.fit.spec.main.terms) < 2 and "scale_location" not in subject.options.plots
    return scale_location_plot(subject) if lone else plots.inflation_plot(subject)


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
        yield Section("Overlap between the terms (VIF)", [collinearity_table(fit)])
    if study.figures:
        yield saving_section(fit, study)


PARTS = (_first_screen, _further, _tables)

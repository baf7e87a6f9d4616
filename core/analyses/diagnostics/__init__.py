"""The Diagnostics tab of a model."""

from collections.abc import Iterator

from core.analyses.diagnostics import layout, plots
from core.analyses.diagnostics.choosing import further_plots
from core.analyses.diagnostics.counts import count_table
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.tables import check_table
from core.analyses.diagnostics.verdicts import verdicts
from core.explain.rootogram import rootogram
from core.explain.sample import status
from core.options import Model
from core.report.blocks import Block
from core.study import Study

__all__ = ["PARTS", "status"]


def _first_plots(subject: Subject) -> Iterator[Block]:
    for plot in (plots.residual_plot, plots.qq_plot, plots.cooks_plot, layout.overlap_plot):
        yield plot(subject)


def _further(model: Model, study: Study) -> Iterator[Block]:
    if study.figures:
        yield from further_plots(Subject.of(model, study))
        yield from rootogram(study.fit(model.spec))


def _tables(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    yield from count_table(fit)
    if fit.family.least_squares:
        yield check_table(fit)


PARTS = (layout.first_screen(verdicts, _first_plots), _further, _tables, *layout.CLOSING)

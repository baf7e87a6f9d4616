"""The Diagnostics tab of a model."""

from collections.abc import Iterator

from core.analyses.diagnostics.plots import cooks_plot, inflation_plot, qq_plot, residual_plot
from core.analyses.diagnostics.tables import check_table, collinearity_table
from core.explain.sample import status
from core.options import Model
from core.report.blocks import Block
from core.study import Study

__all__ = ["PARTS", "status"]


def _plots(model: Model, study: Study) -> Iterator[Block]:
    if study.figures:
        fit = study.fit(model.spec)
        yield from (plot(fit) for plot in (residual_plot, qq_plot, cooks_plot, inflation_plot))


def _tables(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    if fit.family.least_squares:
        yield check_table(fit)
    if fit.spec.main.terms:
        yield collinearity_table(fit)


PARTS = (_plots, _tables)

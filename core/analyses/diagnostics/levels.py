"""What the Diagnostics tabs of ordinal and multinomial models share."""

from collections.abc import Callable, Iterator

from core.analyses.diagnostics import layout, plots
from core.analyses.diagnostics.saving import saving_section
from core.analyses.diagnostics.subject import Subject
from core.explain.validation.levels import calibration_figure
from core.models.design.cases import counts_cases
from core.models.validation import in_training
from core.options import Model
from core.report.blocks import Block, Text
from core.report.figures import Figure
from core.study import Study

_COUNTED = (
    "Each row counts several cases. Cook’s distance is that of one of them, and there are no plots "
    "of residuals, which would show a row of one case like a row of a hundred."
)


def first_plots(subject: Subject, *of_rows: Callable[[Subject], Figure]) -> Iterator[Block]:
    counted = counts_cases(subject.fit.design)
    yield calibration_figure(in_training(subject.fit))
    yield from (plot(subject) for plot in of_rows if not counted)
    yield plots.cooks_plot(subject)
    if len(subject.fit.spec.main.terms) > 1:
        yield plots.inflation_plot(subject)
    if counted:
        yield Text(_COUNTED, "caption")


def more_plots(model: Model, study: Study) -> Iterator[Block]:
    if not counts_cases(study.fit(model.spec).design):
        yield from layout.more_plots("column", "order")(model, study)


def _saving(model: Model, study: Study) -> Iterator[Block]:
    if study.figures:
        yield saving_section(study.fit(model.spec), study, ("leverage", "cooks_distance"))


CLOSING = (layout.overlap, _saving)

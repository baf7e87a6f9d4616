"""What the Diagnostics tabs of ordinal and multinomial models share."""

from collections.abc import Callable, Iterator

from core.analyses.diagnostics import layout, plots
from core.analyses.diagnostics.saving import saving_section
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.verdicts import LEAST_DF, ranked, unchecked
from core.analyses.diagnostics.verdicts.collinearity import collinearity
from core.analyses.diagnostics.verdicts.independence import independence
from core.analyses.diagnostics.verdicts.influence import influence
from core.analyses.diagnostics.verdicts.shape import linearity
from core.data.dataset import Dataset
from core.explain.validation.levels import calibration_figure
from core.models.assumptions.curvature import bends
from core.models.design.cases import counts_cases
from core.models.fit import Fit
from core.models.levels import level_fit
from core.models.levels.notices import level_notices, separation_notice
from core.models.levels.rows import working_fits
from core.models.validation import in_training
from core.options import Model
from core.report.blocks import Block, Notice, Text
from core.report.figures import Figure
from core.study import Study

_COUNTED = (
    "Each row counts several cases. Cook’s distance is that of one of them, and there are no plots "
    "of residuals, which would show a row of one case like a row of a hundred."
)


def level_verdicts(fit: Fit, data: Dataset, *own: Notice | None) -> list[Notice]:
    fit = level_fit(fit)
    if separated := separation_notice(fit):
        return ranked(fit, [separated, *own])  # the others need coefficients that all exist
    if fit.df_residual < LEAST_DF:
        return ranked(fit, [unchecked(), *own, collinearity(fit)])
    most_bent = max(working_fits(fit), key=lambda x: [(b.alarming, b.share) for b in bends(x)])
    # The rows of a table of counts are in the order of its layout, and add up within each line.
    alike = None if counts_cases(fit.design) else independence(fit, data)
    found = [influence(fit), linearity(most_bent), *own, alike]
    return ranked(fit, [*found, *level_notices(fit), collinearity(fit)])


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

"""The Penalty tab: what each lambda does to the coefficients, and to the error on unseen rows."""

from collections.abc import Iterator

from core.analyses.penalty import choosing, figures, selection
from core.explain.penalised import about_the_curve, kept
from core.explain.sample import status
from core.models.penalised.refits import tuning_of
from core.options import Model
from core.report.blocks import Block, Section, Text
from core.study import Study

__all__ = ["PARTS", "status"]


def _path(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    tuning = tuning_of(fit)
    yield choosing.controls(fit)
    # Whatever changes its height with lambda goes below the plots, or they would jump.
    if study.figures:
        yield figures.path_plot(fit, tuning)
        yield figures.error_plot(fit, tuning)
    yield Text(kept(fit))
    yield from about_the_curve(fit, tuning)
    yield choosing.marked_table(fit, tuning)
    yield Section("The error at every lambda", [choosing.curve_table(fit, tuning)])


def _selection(model: Model, study: Study) -> Iterator[Block]:
    yield from selection.blocks(model, study.fit(model.spec), study.figures)


PARTS = (_path, _selection)

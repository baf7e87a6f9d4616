"""The Diagnostics tab of a multinomial model."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.analyses.diagnostics import levels
from core.analyses.diagnostics.choosing import appearance
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.verdicts import headline
from core.explain.sample import status
from core.models.levels import LevelFit, level_fit
from core.models.residuals import fitted
from core.options import Model
from core.report.blocks import Block, Text
from core.report.figures import Axis, Figure
from core.study import Study

__all__ = ["PARTS", "status"]

_STRIP = 0.3


def _first_screen(model: Model, study: Study) -> Iterator[Block]:
    fit = level_fit(study.fit(model.spec))
    subject, found = Subject(model, fit, study.data), levels.level_verdicts(fit, study.data)
    if study.figures:
        yield headline(fit, found)
        yield levels.calibration_plot(fit)
        yield _own_level_plot(subject, fit)
        yield from levels.row_and_term_plots(subject, fit)
        colour, *_residual_kinds = (controls := appearance(subject)).controls
        yield replace(controls, controls=[colour])
    yield Text("Verdicts", "heading")
    yield from found


def _own_level_plot(subject: Subject, fit: LevelFit) -> Figure:
    strips = fit.design.y + np.random.default_rng(0).uniform(-_STRIP, _STRIP, fit.n)
    return Figure(
        "own_level",
        "How likely each row’s own level was",
        Axis("Predicted probability", limits=(0.0, 1.0)),
        Axis(categories=fit.levels),
        [subject.points(fitted(fit), strips, stand_out=np.log(fitted(fit)))],
        help="Rows near 0 surprise the model most. A level whose rows all lie to the left is one "
        "that the predictors say little about.",
    )


PARTS = (_first_screen, levels.inflation_section)

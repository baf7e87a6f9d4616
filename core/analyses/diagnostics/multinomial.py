"""The Diagnostics tab of a multinomial model."""

import numpy as np

from core.analyses.diagnostics import layout, levels
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.verdicts.levels import level_verdicts
from core.arrays import Floats
from core.explain.sample import status
from core.models.fit import Fit
from core.models.levels.fit import level_fit
from core.models.residuals import fitted
from core.report.figures import Axis, Figure

__all__ = ["PARTS", "status"]

_STRIP = 0.3


def _own_level_plot(subject: Subject) -> Figure:
    def place(fit: Fit) -> tuple[Floats, Floats]:
        return fitted(fit), fit.design.y + np.random.default_rng(0).uniform(-_STRIP, _STRIP, fit.n)

    points = subject.points(*place(subject.fit), stand_out=np.log(fitted(subject.fit)))
    return Figure(
        "own_level",
        "How likely each row’s own level was",
        Axis("Predicted probability", limits=(0.0, 1.0)),
        Axis(categories=level_fit(subject.fit).levels),
        [points, *subject.crosses(place)],
        help="Rows near 0 surprise the model most. A level whose rows all lie to the left is one "
        "that the predictors say little about.",
    )


PARTS = (
    layout.first_screen(level_verdicts, lambda x: levels.first_plots(x, _own_level_plot)),
    levels.more_plots,
    *levels.CLOSING,
)

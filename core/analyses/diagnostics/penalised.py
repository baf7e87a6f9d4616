"""The Diagnostics tab of a penalised model: what its residuals show without leverage or tests."""

from collections.abc import Iterator

from core.analyses.diagnostics import plots, residual_plots
from core.analyses.diagnostics.choosing import appearance
from core.analyses.diagnostics.subject import Subject
from core.explain.sample import status
from core.models.residuals import fitted
from core.options import Model
from core.report.blocks import Block, Notice
from core.report.figures import Axis, Figure, Line
from core.study import Study

__all__ = ["PARTS", "status"]

_LIMITS = (
    "A penalised fit has no leverage, Cook’s distance, variance inflation or tests of its "
    "assumptions: they rest on an unpenalised fit. The penalty draws fitted values towards the "
    "mean, so residuals that rise gently with them are expected."
)


def _residuals(model: Model, study: Study) -> Iterator[Block]:
    subject = Subject(model, study.fit(model.spec), study.data)
    yield Notice("unchecked", _LIMITS, "info")
    if study.figures:
        yield plots.residual_plot(subject)
        binary = subject.fit.design.outcome.event is not None
        yield residual_plots.binned_plot(subject) if binary else _observed(subject)
        yield appearance(subject)


def _observed(subject: Subject) -> Figure:
    fit = subject.fit
    ends = fitted(fit)[[fitted(fit).argmin(), fitted(fit).argmax()]]
    return Figure(
        "observed_fitted",
        "Observed against fitted",
        plots.fitted_axis(fit),
        Axis("Observed"),
        [
            Line(ends, ends, "guide", dashed=True),
            *subject.scatter(lambda each: (fitted(each), each.design.y)),
        ],
        help="Rows on the dashed line are fitted exactly. A steeper trend shows the shrinkage.",
    )


PARTS = (_residuals,)

"""The Diagnostics tab of a zero-inflated or a hurdle model."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.analyses.diagnostics import layout, plots
from core.analyses.diagnostics.choosing import further_plots
from core.analyses.diagnostics.counts import count_table
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.tables import collinearity_table
from core.analyses.diagnostics.verdicts.zeros import zeros_verdicts
from core.explain.rootogram import rootogram
from core.explain.sample import status
from core.models.zeros.checks import zeros_by_chance
from core.models.zeros.fit import ZerosFit, zeros_fit
from core.models.zeros.rows import working_fits
from core.options import Model
from core.report.blocks import Block, Section
from core.report.figures import Axis, Band, Figure, Line, Points
from core.study import Study

__all__ = ["PARTS", "status"]

_FURTHER = ("column", "order", "autocorrelation")
_WHICH = (
    "Dispersion is that of the counts above zero. What the model is fitted to match has no test."
)


def _first_plots(subject: Subject) -> Iterator[Block]:
    yield from rootogram(subject.fit)
    yield _zeros_plot(zeros_fit(subject.fit))
    yield plots.residual_plot(subject)
    yield plots.qq_plot(subject)


def _further(model: Model, study: Study) -> Iterator[Block]:
    fit = zeros_fit(study.fit(model.spec))
    if study.figures:
        subject = Subject.of(model, study)
        yield replace(plots.cooks_plot(subject), size="full")
        yield from further_plots(subject, _FURTHER)
    for table in count_table(fit):
        matched = ("zeros_p", *["dispersion_p"] * fit.family.extra_parameters)
        fields = [field for field in table.fields if field.key not in matched]
        yield replace(table, fields=fields, notes=[_WHICH])
    names = (("collinearity", "count"), ("zero_collinearity", "zero"))
    if tables := [
        replace(collinearity_table(part), name=name, title=f"Collinearity in the {title} part")
        for part, (name, title) in zip(working_fits(fit), names, strict=True)
        if part.spec.main.terms
    ]:
        yield Section(layout.OVERLAP, tables)


def _zeros_plot(fit: ZerosFit) -> Figure:
    expected, observed, errors = zeros_by_chance(fit)
    low, high = np.clip([expected - 1.96 * errors, expected + 1.96 * errors], 0, 1)
    ends = np.array([low.min(), high.max()])
    return Figure(
        "zeros_expected",
        "Zeros, observed and expected",
        Axis("Fitted chance of a zero"),
        Axis("Share that are zero"),
        [
            Band(expected, low, high, "guide"),
            Line(ends, ends, "guide", dashed=True),
            Points(expected, observed),
        ],
        help="Each point is a group of rows with a similar chance of a zero, from both parts "
        "together. If the model is right, about 95% of them lie in the band.",
    )


PARTS = (
    layout.first_screen(lambda fit, data: zeros_verdicts(zeros_fit(fit), data), _first_plots),
    _further,
    layout.saving,
)

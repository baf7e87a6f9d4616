"""The Diagnostics tab of an additive model."""

import math
from collections.abc import Iterator

import numpy as np

from core.analyses.diagnostics import layout, plots
from core.analyses.diagnostics.choosing import further_plots
from core.analyses.diagnostics.counts import count_table
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.verdicts.additive import HIGH_CONCURVITY, additive_verdicts
from core.explain.fields import name_fields
from core.explain.rootogram import rootogram
from core.explain.sample import status
from core.models.additive.checks import overlaps, rooms
from core.models.additive.fit import AdditiveFit, additive_fit
from core.options import Model
from core.report.blocks import Block, Field, Format, Table
from core.report.figures import Axis, Bars, Colour, Figure, Mark, Rule
from core.report.formatting import fixed
from core.study import Study

__all__ = ["PARTS", "status"]

_MOST_BARS = 12
_CONCURVITY = "The share of the fitted curve that the other terms could reproduce."


def _first_plots(subject: Subject) -> Iterator[Block]:
    yield from (plot(subject) for plot in (plots.residual_plot, plots.qq_plot, plots.cooks_plot))
    fit = additive_fit(subject.fit)
    yield _concurvity_plot(fit) if len(fit.spec.main.terms) > 1 else layout.overlap_plot(subject)


def _further(model: Model, study: Study) -> Iterator[Block]:
    fit = additive_fit(study.fit(model.spec))
    if not fit.separation:
        yield _curve_checks(fit)
    if study.figures:
        yield from further_plots(Subject.of(model, study))
        yield from rootogram(fit)
    yield from count_table(fit)


def _concurvity_plot(fit: AdditiveFit) -> Figure:
    shares = np.nan_to_num([each.observed for each in overlaps(fit)])
    shown = np.sort(np.argsort(-shares)[:_MOST_BARS])
    marks: list[Mark] = [Rule("x", HIGH_CONCURVITY, "high")]
    for high in (False, True):
        at = np.flatnonzero((shares[shown] >= HIGH_CONCURVITY) == high)
        colour: Colour = "alert" if high else "data"
        ends = shares[shown[at]]
        texts = [fixed(share, Format.STATISTIC) for share in ends]
        marks.append(Bars(at.astype(float), ends, along="y", colour=colour, texts=texts))
    return Figure(
        "concurvity",
        "Concurvity" + f" (highest {_MOST_BARS})" * (len(shares) > _MOST_BARS),
        Axis("Share that other terms could reproduce", limits=(0.0, 1.12)),
        Axis(categories=[fit.curves[at].label for at in shown]),
        marks,
        help=f"{_CONCURVITY} It is to curves what collinearity is to straight lines.",
    )


def _curve_checks(fit: AdditiveFit) -> Table:
    curves, bends = fit.curves, [room.bend for room in rooms(fit)]
    observed, worst = np.transpose(overlaps(fit))
    untried = "The rows leave no room for more knots."
    fields = [
        *name_fields(curves, "Curve"),
        Field("k", "k", [len(curve.basis.knots) for curve in curves], Format.COUNT, "Its knots."),
        Field("edf", "Effective df", list(map(fit.edf, curves)), Format.STATISTIC),
        Field(
            "gain",
            "Gain from more knots",
            [bend.net_share if bend else math.nan for bend in bends],
            Format.PERCENT,
            "The share of the residual variation that they would explain beyond chance.",
            untried,
        ),
        Field(
            "p_value",
            "p",
            [bend.p_value if bend else math.nan for bend in bends],
            Format.P_VALUE,
            "A small p suggests that k is too small. It allows for the number of curves.",
            untried,
        ),
        Field("concurvity", "Concurvity", observed, Format.PROPORTION, _CONCURVITY, "It is flat."),
        Field(
            "worst_concurvity",
            "At worst",
            worst,
            Format.PROPORTION,
            "The same share for the most reproducible shape that the curve could take.",
            "It is flat.",
        ),
    ]
    return Table("smooth_checks", "Checks of the curves", fields)


PARTS = (
    layout.first_screen(lambda fit, data: additive_verdicts(additive_fit(fit), data), _first_plots),
    _further,
    layout.saving,
)

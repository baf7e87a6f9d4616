"""The Diagnostics tab of a mixed model. Its residuals are from each row's own groups."""

from collections.abc import Iterator

import numpy as np

from core.analyses.diagnostics import layout, plots
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.verdicts.mixed import mixed_verdicts
from core.explain.mixed.caterpillar import MOST_PLOTS, units_of
from core.explain.sample import status
from core.models.mixed.fit import MixedFit, mixed_fit
from core.models.mixed.modes import Effect, effects_of, standardised
from core.report.blocks import Block, Text
from core.report.figures import Axis, Figure, Line, Points

__all__ = ["PARTS", "status"]

_WHICH = (
    "A fitted value includes the effects of the row’s own groups, and a residual is what those "
    "leave. With few rows in a group, residuals that rise gently with the fit are expected."
)


def _first_plots(subject: Subject) -> Iterator[Block]:
    fit = mixed_fit(subject.fit)
    yield plots.residual_plot(subject)
    yield plots.qq_plot(subject)
    varying = [effect for effect in effects_of(fit) if effect.varies][:MOST_PLOTS]
    yield from (_group_qq(fit, each, place) for place, each in enumerate(varying))
    yield plots.cooks_plot(subject)
    if not len(varying) % 2:
        yield layout.overlap_plot(subject)
    yield Text(_WHICH, "caption")


def _group_qq(fit: MixedFit, effect: Effect, place: int) -> Figure:
    """Every row is a point on its group, which links the group to its rows."""
    groups, y = effect.random.groups, standardised(fit, effect)
    count, x = int(np.count_nonzero(np.isfinite(y))), np.full(groups.count, np.nan)
    scores, envelope = plots.normal_order_statistics(max(count, 1))
    x[np.argsort(y)[:count]] = scores[:count]
    rows, ends = fit.design.sample.positions, scores[[0, -1]]
    points = Points(x[groups.codes], y[groups.codes], rows, units=units_of(effect))
    return Figure(
        f"qq_groups{f'_{place + 1}' * bool(place)}",
        f"Q-Q of {effect.spoken} by {groups.title}",
        Axis("Normal quantile"),
        Axis("Standardised group effect"),
        [envelope, Line(ends, ends, "guide", dashed=True), points],
        help="Each point is a group. Normal effects follow the line; one far from it is unlike "
        "the rest. Selecting a point selects the group’s rows.",
        absent="" if count else "The rows say too little about these effects.",
    )


PARTS = (
    layout.first_screen(lambda fit, data: mixed_verdicts(mixed_fit(fit), data), _first_plots),
    layout.more_plots("scale_location", "column", "order", "partial", "dfbetas"),
    *layout.CLOSING,
)

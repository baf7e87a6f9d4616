"""Fitted curves with their bands, and adjusted means with their limits."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.analyses.effects.curves import Curve, Subject
from core.arrays import Floats
from core.data.dataset import Kind
from core.explain.estimates import why_undetermined
from core.formula.evaluate import as_numbers
from core.models.inference.delta import delta
from core.report.figures import Axis, Band, Colour, Figure, Intervals, Line, Mark
from core.report.formatting import percent

_MOST_NAMED_LEVELS = 12
_MOST_NAMED_ALONE = 30
_MOST_WHISKERS = 60  # more would run together
_ROOM_FOR_NAMES = 52  # characters along the foot of a plot
_DODGE = 0.5


def figures(subject: Subject) -> Iterator[Figure]:
    drawn = {curve: _heights(curve) for curve in subject.curves}
    alone = [heights for curve, heights in drawn.items() if not curve.by]
    shared = _shared_limits(np.concatenate(alone, axis=1)) if len(alone) > 1 else None
    for curve, heights in drawn.items():
        outcome = Axis(subject.scale.label, limits=None if curve.by else shared)
        figure = Figure(
            f"effect:{curve.title}",
            curve.title,
            Axis(curve.predictor.name),
            outcome,
            [],
            subject.fit.no_inference
            or f"The fitted value with its {percent(subject.model.level)} confidence limits.",
            size="full" if subject.focus else "half",
        )
        if np.isfinite(heights[0]).sum() < min(2, heights.shape[1]):
            yield replace(figure, absent=why_undetermined(subject.fit))
        else:
            yield (_of_levels if curve.predictor.levels else _of_quantity)(figure, curve, heights)


def _heights(curve: Curve) -> Floats:
    """Rows of estimates, low limits and high limits."""
    subject = curve.subject
    return np.array(
        subject.scale.with_limits(delta(subject.fit, curve.linear), subject.model.level)
    )


def _shared_limits(heights: Floats) -> tuple[float, float] | None:
    """One scale lets predictors be compared by eye, so one wild band must not flatten them all."""
    estimates = heights[0][np.isfinite(heights[0])]
    if not len(estimates):
        return None
    room = max(np.ptp(estimates), 2 * np.median(np.nan_to_num(heights[2] - heights[1])))
    low = max(np.nanmin(heights), estimates.min() - room / 2)
    high = min(np.nanmax(heights), estimates.max() + room / 2)
    margin = 0.04 * (high - low)
    return (float(low - margin), float(high + margin)) if margin else None


def _series(curve: Curve) -> Iterator[tuple[slice, Colour, str]]:
    for place, (name, rows) in enumerate(curve.series):
        if curve.by is None:
            yield rows, place, ""
        else:
            by = curve.by.predictor
            yield rows, place, name if by.column.has_levels else f"{by.name} = {name}"


def _banded(curve: Curve, positions: Floats, heights: Floats) -> list[Mark]:
    order, marks = np.argsort(positions), list[Mark]()
    x = positions[order]
    for rows, colour, name in _series(curve):
        middle, low, high = heights[:, rows][:, order]
        known = np.isfinite(low + high)
        marks.append(Band(x[known], low[known], high[known], colour))
        marks.append(Line(x, middle, colour, name=name))
    return marks


def _of_quantity(figure: Figure, curve: Curve, heights: Floats) -> Figure:
    marks = _banded(curve, as_numbers(curve.grid), heights)
    axis = replace(figure.x, scale="date" if curve.grid.kind is Kind.DATE else "linear")
    return replace(figure, x=axis, marks=marks)


def _of_levels(figure: Figure, curve: Curve, heights: Floats) -> Figure:
    assert curve.predictor.levels
    names, series = curve.predictor.levels.names, list(_series(curve))
    positions, axis = np.arange(len(names), dtype=np.float64), replace(figure.x, categories=names)
    upright = len(names) * (2 + max(map(len, names))) <= _ROOM_FOR_NAMES * (
        1 + (figure.size == "full")
    )
    if len(names) > (_MOST_NAMED_ALONE if figure.size == "full" else _MOST_NAMED_LEVELS):
        order = np.argsort(heights[0].reshape(len(series), -1).mean(axis=0))
        positions[order], upright = positions + 1, True
        axis = Axis(f"{curve.predictor.name}: {len(names):,} levels, lowest first")
    if len(names) > _MOST_WHISKERS:
        return replace(figure, x=axis, marks=_banded(curve, positions, heights))
    marks: list[Mark] = []
    for place, (rows, colour, name) in enumerate(series):
        shifted = positions + _DODGE * (place - (len(series) - 1) / 2) / len(series)
        middle, low, high = heights[:, rows]
        marks.append(Intervals(shifted, middle, low, high, "x" if upright else "y", colour, name))
    x, y = (axis, figure.y) if upright else (figure.y, replace(axis, label=""))
    return replace(figure, x=x, y=y, marks=marks)

"""Fitted curves with their bands, and adjusted means with their limits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.data.dataset import Kind
from core.explain.effects.curves import Curve, Strand, Subject
from core.explain.estimates import why_undetermined
from core.formula.evaluate import as_numbers
from core.report.figures import Axis, Band, Colour, Figure, Intervals, Line, Mark
from core.report.formatting import percent

_MOST_NAMED_LEVELS = 12
_MOST_NAMED_ALONE = 30
_MOST_WHISKERS = 60  # more would run together
_ROOM_FOR_NAMES = 52  # characters along the foot of a plot
_DODGE = 0.5

Drawn = tuple[Strand, Colour, str]
"""With its name in the legend."""


def figures(subject: Subject, curves: Sequence[Curve] = ()) -> Iterator[Figure]:
    """Of all the subject's curves, unless some are named."""
    curves = curves or subject.curves
    alone = [curve.heights for curve in curves if not curve.by]
    shared = _shared_limits(np.concatenate(alone, axis=1)) if len(alone) > 1 else None
    for curve in curves:
        panels = list(_panels(curve))
        limits = shared
        if curve.by:
            limits = _shared_limits(curve.heights) if len(panels) > 1 else None
        for title, label, drawn in panels:
            figure = Figure(
                f"effect:{title}",
                title,
                axis_of(curve),
                Axis(label, limits=limits),
                [],
                subject.fit.no_inference
                or f"The fitted value with its {percent(subject.model.level)} confidence interval."
                + some_levels(subject),
                size="full" if subject.focus and len(panels) == 1 else "half",
            )
            heights = np.concatenate([curve.heights[0, strand.rows] for strand, _, _ in drawn])
            if np.isfinite(heights).sum() < min(2, len(heights)):
                yield replace(figure, absent=why_undetermined(subject.fit))
            elif curve.predictor.levels:
                yield _of_levels(figure, curve, drawn)
            else:
                yield replace(figure, marks=banded(curve, as_numbers(curve.grid), drawn))


def some_levels(subject: Subject) -> str:
    drawn, total = len(subject.drawn_outputs), subject.scale.outputs
    return f" The {drawn} commonest of the outcome’s {total} levels are drawn." * (drawn < total)


def axis_of(curve: Curve) -> Axis:
    dates = curve.grid.kind is Kind.DATE
    return Axis(curve.predictor.name, scale="date" if dates else "linear")


def _panels(curve: Curve) -> Iterator[tuple[str, str, list[Drawn]]]:
    """Colour tells the outcome's levels apart, unless it is needed for a second predictor."""
    scale, outputs = curve.subject.scale, curve.subject.drawn_outputs
    if curve.by is None:
        names = scale.levels or ("",)
        label = f"Probability of {scale.subject}" if scale.levels else scale.label
        strands = enumerate(x for x in curve.strands if x.output in outputs)
        yield curve.title, label, [(x, colour, names[x.output]) for colour, x in strands]
        return
    by = curve.by.predictor
    names = tuple(x if by.column.has_levels else f"{by.name} = {x}" for x in curve.by.names)
    for output in outputs:
        title = f"{curve.title}: {scale.levels[output]}" if scale.levels else curve.title
        own = (strand for strand in curve.strands if strand.output == output)
        yield title, scale.only(output).label, [(x, x.at, names[x.at]) for x in own]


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


def banded(curve: Curve, positions: Floats, drawn: Sequence[Drawn]) -> list[Mark]:
    """A group's line stops where its own rows do."""
    marks = list[Mark]()
    for strand, colour, name in drawn:
        order = np.argsort(positions)
        if curve.spans is not None:
            first, last = curve.spans[strand.at]
            order = order[(positions[order] >= first) & (positions[order] <= last)]
        x, (middle, low, high) = positions[order], curve.heights[:, strand.rows][:, order]
        if len(x) == 1:
            marks.append(Intervals(x, middle, low, high, "x", colour, name))
            continue
        low, high = np.where(np.isfinite(low + high), [low, high], np.nan)
        marks.append(Band(x, low, high, colour))
        marks.append(Line(x, middle, colour, name=name))
    return marks


def _of_levels(figure: Figure, curve: Curve, drawn: Sequence[Drawn]) -> Figure:
    assert curve.predictor.levels
    names = curve.predictor.levels.names
    positions, axis = np.arange(len(names), dtype=np.float64), Axis(figure.x.label, names)
    upright = len(names) * (2 + max(map(len, names))) <= _ROOM_FOR_NAMES * (
        1 + (figure.size == "full")
    )
    if len(names) > (_MOST_NAMED_ALONE if figure.size == "full" else _MOST_NAMED_LEVELS):
        last = [strand for strand, _, _ in drawn if strand.output == drawn[-1][0].output]
        order = np.argsort(np.mean([curve.heights[0, strand.rows] for strand in last], axis=0))
        positions[order], upright = positions + 1, True
        axis = Axis(f"{curve.predictor.name}: {len(names):,} levels, lowest first")
    if len(names) > _MOST_WHISKERS:
        return replace(figure, x=axis, marks=banded(curve, positions, drawn))
    marks: list[Mark] = []
    for place, (strand, colour, name) in enumerate(drawn):
        shifted = positions + _DODGE * (place - (len(drawn) - 1) / 2) / len(drawn)
        middle, low, high = curve.heights[:, strand.rows]
        marks.append(Intervals(shifted, middle, low, high, "x" if upright else "y", colour, name))
    x, y = (axis, figure.y) if upright else (figure.y, replace(axis, label=""))
    return replace(figure, x=x, y=y, marks=marks)

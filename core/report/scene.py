"""A figure made ready to draw: straight axes, finite points, lines of bearable length, a legend."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.report.figures import (
    Axis,
    Band,
    Bars,
    Colour,
    Figure,
    Groups,
    Intervals,
    Line,
    Mark,
    Points,
    Rule,
    Tiles,
)
from core.report.formatting import counted, number
from core.report.style import Style, styling

SERIES = 7  # colours that can be told apart; the last is shared by all further series
_LINE_RUNS = 1000
_MOST_WRITTEN_TILES = 6  # with more across, their texts may not fit
_PADDING = 0.05
_DRAWING_ORDER = (Tiles, Band, Bars, Points, Line, Intervals, Rule)

Span = tuple[float, float]


@dataclass(frozen=True)
class Key:
    """One entry of the legend. Without a mark, it is the heading of those that follow."""

    text: str
    mark: Mark | None = None
    colour: Colour = "data"
    value: float = 0.0  # what a heat map's colour stands for


@dataclass(frozen=True, eq=False)
class Scene:
    """On a log axis, marks and spans hold logarithms. Group codes count from 0, "no group" last."""

    marks: Sequence[Mark]
    x: Span
    y: Span
    legend: Sequence[Key]

    @property
    def linked(self) -> list[Points]:
        return [mark for mark in self.marks if isinstance(mark, Points) and mark.rows is not None]


@remembered
def scene_of(figure: Figure) -> Scene:
    marks = [_tidied(_straightened(mark, figure)) for mark in figure.marks]
    with styling(Style(decimal_comma=figure.x.decimal_comma)):
        legend = {key.text: key for mark in marks for key in _keys(mark)}
    marks.sort(key=_depth)
    x, y = (_span(figure, marks, name) for name in "xy")
    return Scene(marks, x, y, list(legend.values()))


def straight(values: Any, axis: Axis) -> Any:
    """Values as they are spaced along the axis. On a log axis, zero and less are infinitely low."""
    if axis.scale != "log":
        return values
    with np.errstate(divide="ignore"):
        return np.log10(np.maximum(values, 0))


def natural(value: float, axis: Axis) -> float:
    return float(10.0 ** min(value, 300)) if axis.scale == "log" else float(value)


def group_colours(groups: Groups) -> list[Colour]:
    """The colour of each code in a scene's groups."""
    return [*range(len(groups.names)), "guide"]


def _depth(mark: Mark) -> float:
    """Units lie on their own whiskers, which would hide that they are selected."""
    if isinstance(mark, Points) and mark.units:
        return _DRAWING_ORDER.index(Intervals) + 0.5
    return _DRAWING_ORDER.index(type(mark))


def _coordinates(mark: Mark) -> dict[str, tuple[str, ...]]:
    """The fields of a mark that lie along each axis."""
    match mark:
        case Points() | Line():
            return {"x": ("x",), "y": ("y",)}
        case Band():
            return {"x": ("x",), "y": ("low", "high")}
        case Rule():
            return {mark.axis: ("value",)}
        case Bars() | Intervals():
            values = ("start", "end") if isinstance(mark, Bars) else ("estimate", "low", "high")
            return {mark.along: ("positions",), "y" if mark.along == "x" else "x": values}
    return {}


def _straightened(mark: Mark, figure: Figure) -> Mark:
    changes: dict[str, Any] = {}
    for name, fields in _coordinates(mark).items():
        for field in fields:
            values = np.asarray(getattr(mark, field), dtype=np.float64)[()]
            changes[field] = straight(values, getattr(figure, name))
    return replace(mark, **changes)


def _tidied(mark: Mark) -> Mark:
    match mark:
        case Points():
            return _drawable(mark)
        case Line() if len(mark.x) > 4 * _LINE_RUNS:
            kept = _turning_points(mark.y)
            return replace(mark, x=mark.x[kept], y=mark.y[kept])
        case Band() if len(mark.x) > 4 * _LINE_RUNS:
            kept = np.union1d(_turning_points(mark.low), _turning_points(mark.high))
            return replace(mark, x=mark.x[kept], low=mark.low[kept], high=mark.high[kept])
    return mark


def _drawable(points: Points) -> Points:
    finite = np.isfinite(points.x) & np.isfinite(points.y)
    kept = slice(None) if finite.all() else np.flatnonzero(finite)
    labelled = [int(np.count_nonzero(finite[:at])) for at in points.labelled if finite[at]]
    if groups := points.groups:
        names = list(groups.names)
        if len(names) > SERIES:
            names[SERIES - 1 :] = [counted(len(names) - SERIES + 1, "other")]
        table = np.minimum(np.arange(len(groups.names) + 1), len(names) - 1).astype(np.int8)
        table[-1] = len(names)
        groups = Groups(groups.title, table[groups.codes[kept]], names)
    rows = None if points.rows is None else points.rows[kept]
    x, y = points.x[kept], points.y[kept]
    units = points.units and replace(points.units, codes=points.units.codes[kept])
    return replace(points, x=x, y=y, rows=rows, groups=groups, units=units, labelled=labelled)


def _turning_points(values: Floats) -> Ints:
    """The lowest and highest of each run of a long line, which keep its outline, and its ends."""
    length = len(values) // _LINE_RUNS
    runs = values[: len(values) // length * length].reshape(-1, length)
    starts = np.arange(len(runs)) * length
    ends = [0, len(values) - 1]
    tail = runs.size - 1 + np.array([f(values[runs.size - 1 :]) for f in (np.argmin, np.argmax)])
    return np.unique(np.r_[starts + runs.argmin(axis=1), starts + runs.argmax(axis=1), ends, tail])


def _keys(mark: Mark) -> Iterator[Key]:
    if isinstance(mark, Points) and mark.groups:
        yield Key(f"{mark.groups.title}:")
        yield from (Key(name, mark, code) for code, name in enumerate(mark.groups.names))
        if (mark.groups.codes == len(mark.groups.names)).any():
            yield Key("(missing)", mark, "guide")
    elif isinstance(mark, Tiles):
        if not len(mark.texts) or mark.values.shape[1] > _MOST_WRITTEN_TILES:
            yield from (Key(number(value), mark, value=value) for value in (-1, -0.5, 0, 0.5, 1))
    elif not isinstance(mark, Rule) and mark.name:
        yield Key(mark.name, mark, mark.colour)


def _reach(mark: Mark, name: str) -> Iterator[Any]:
    """Values that must be in view on one axis."""
    if isinstance(mark, Line) and not mark.sets_range:
        return
    for field in _coordinates(mark).get(name, ()):
        yield getattr(mark, field)
    if isinstance(mark, Tiles):
        yield (-0.5, mark.values.shape[name == "x"] - 0.5)
    elif isinstance(mark, Bars) and mark.along == name:
        yield from (mark.positions - mark.width / 2, mark.positions + mark.width / 2)
    elif isinstance(mark, Points) and mark.shape == "stem" and name == "y":
        yield 0.0


def _extremes(values: Any) -> list[float]:
    values = np.ravel(values)
    if values.size and not np.isfinite(ends := [values.min(), values.max()]).all():
        return _extremes(values[np.isfinite(values)])
    return [float(end) for end in ends] if values.size else []


def _span(figure: Figure, marks: Sequence[Mark], name: str) -> Span:
    axis: Axis = getattr(figure, name)
    if axis.categories and not axis.limits:
        return -0.5, len(axis.categories) - 0.5
    reached = [values for mark in marks for values in _reach(mark, name)]
    limited = _extremes(straight(np.array(axis.limits or ()), axis))
    ends = limited or [end for values in reached for end in _extremes(values)] or [0.0, 1.0]
    low, high = min(ends), max(ends)
    if high - low <= 1e-13 * abs(high):
        return low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    padding = (high - low) * (_PADDING / 2 if limited else _PADDING)
    below = above = padding
    for bars in (mark for mark in marks if isinstance(mark, Bars) and mark.along != name):
        if bars.texts and not limited:  # room for what is written at their ends
            below = above = 3 * padding
        if np.min(bars.start, initial=np.inf) == low:
            below = 0
    return low - below, high + above

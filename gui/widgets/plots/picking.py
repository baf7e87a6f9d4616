"""What lies under the pointer or inside a brush, and what to say about it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import to_builtins
from PySide6.QtCore import QPointF, QRectF

from core.arrays import Floats, Ints, Mask
from core.data.cells import cell_text
from core.data.dataset import Column, Kind
from core.report.figures import Bars, Figure, Intervals, Points, Tiles
from core.report.formatting import counted, cut_short, number
from core.report.raster import Frame
from core.report.scene import Scene
from core.report.ticks import value_text
from gui.state import State

REACH = 7
_MOST_VALUES = 10
_LONGEST_VALUE = 40


@dataclass(frozen=True)
class Hit:
    points: Points
    index: int

    @property
    def row(self) -> int | None:
        return None if self.points.rows is None else int(self.points.rows[self.index])

    @property
    def rows(self) -> Ints:
        """All that a click on it chooses."""
        rows, units = self.points.rows, self.points.units
        if rows is None:
            return np.arange(0)
        return rows[units.codes == units.codes[self.index]] if units else rows[[self.index]]

    def pixel(self, frame: Frame) -> QPointF:
        x, y = self.points.x[self.index], self.points.y[self.index]
        return QPointF(frame.across(x), frame.down(y))


def nearest(scene: Scene, frame: Frame, point: QPointF) -> Hit | None:
    box = QRectF(point.x() - REACH, point.y() - REACH, 2 * REACH, 2 * REACH)
    best, least = None, float(REACH)
    for points in (mark for mark in scene.marks if isinstance(mark, Points)):
        if len(near := _inside(points, frame, box)):
            across = frame.across(points.x[near]) - point.x()
            down = frame.down(points.y[near]) - point.y()
            squares = across * across + down * down
            if (distance := float(np.sqrt(squares.min()))) <= least:
                best, least = Hit(points, int(near[squares.argmin()])), distance
    return best


def next_point(scene: Scene, frame: Frame, start: Hit | None, towards: QPointF) -> Hit | None:
    """Of the points in view, in the order of a direction on the screen. It stops at the last."""
    view = QRectF(0, 0, frame.width, frame.height)
    marks = [mark for mark in scene.marks if isinstance(mark, Points)]
    onward = []
    for place, points in enumerate(marks):
        seen = _inside(points, frame, view)
        along = _along(points, seen, frame, towards)
        if start:  # points that lie level are taken in the order of their marks and rows
            here = _along(start.points, np.array([start.index]), frame, towards)[0]
            later = (
                seen > start.index if points is start.points else place > marks.index(start.points)
            )
            ahead = (along > here) | ((along == here) & later)
            seen, along = seen[ahead], along[ahead]
        if len(seen):
            onward.append((along.min(), place, int(seen[along.argmin()])))
    if not onward:
        return start
    _, place, index = min(onward)
    return Hit(marks[place], index)


def _along(points: Points, chosen: Ints, frame: Frame, towards: QPointF) -> Floats:
    across, down = frame.across(points.x[chosen]), frame.down(points.y[chosen])
    return np.asarray(across * towards.x() + down * towards.y())


def rows_inside(scene: Scene, frame: Frame, box: QRectF | None, row_count: int) -> Mask:
    """Without a box, all the rows that are plotted."""
    selection = np.zeros(row_count + 1, dtype=np.bool_)  # the last takes rows that are gone
    for points in scene.linked:
        assert points.rows is not None
        rows = points.rows if box is None else points.rows.take(_inside(points, frame, box))
        selection[rows if rows.max(initial=0) < row_count else np.minimum(rows, row_count)] = True
    return selection[:-1]


def tile_at(scene: Scene, frame: Frame, point: QPointF) -> tuple[Tiles, int, int] | None:
    row, column = round(frame.y_at(point.y())), round(frame.x_at(point.x()))
    for tiles in (mark for mark in scene.marks if isinstance(mark, Tiles)):
        if 0 <= row < tiles.values.shape[0] and 0 <= column < tiles.values.shape[1]:
            return tiles, row, column
    return None


def describe_point(hit: Hit, figure: Figure, state: State) -> str:
    """The row, where it lies, and its values: first those that the analysis uses."""
    points, row = hit.points, hit.row
    values = {
        figure.x.label or "x": value_text(figure.x, points.x[hit.index]),
        figure.y.label or "y": value_text(figure.y, points.y[hit.index]),
    }
    if units := points.units:
        name = f"{units.title}: {units.names[units.codes[hit.index]]}"
        places = (f"{label}: {text}" for label, text in values.items() if label not in ("x", "y"))
        return "\n".join([f"{_cut(name)} ({counted(len(hit.rows), 'row')})", *places])
    if row is None or row >= state.data.row_count:
        return "\n".join(f"{name}: {text}" for name, text in values.items())
    columns = _telling_columns(state)
    own = {column.name: cell_text(column, row) or "missing" for column in columns[:_MOST_VALUES]}
    lines = [
        f"Row {row + 1:,}"
        + (f" ({points.name})" if points.shape == "cross" and points.name else "")
    ]
    lines += [
        f"{name}: {text}" for name, text in values.items() if name not in {*own, "x", "y", "Row"}
    ]
    lines += ["", *(f"{_cut(name)}: {_cut(text)}" for name, text in own.items())]
    if len(columns) > _MOST_VALUES:
        lines.append(f"and {counted(len(columns) - _MOST_VALUES, 'more column')}")
    return "\n".join(lines)


def describe_mark(figure: Figure, scene: Scene, frame: Frame, point: QPointF) -> str:
    """The tile, bar or interval at a place where there is no point."""
    if found := tile_at(scene, frame, point):
        tiles, row, column = found
        text = tiles.texts[row][column] if len(tiles.texts) else number(tiles.values[row, column])
        return text and f"{value_text(figure.y, row)} and {value_text(figure.x, column)}: {text}"
    candidates = []
    for mark in scene.marks:
        if isinstance(mark, Bars | Intervals) and len(mark.positions):
            at, to_pixel = (
                (point.x(), frame.across) if mark.along == "x" else (point.y(), frame.down)
            )
            distances = np.nan_to_num(abs(to_pixel(mark.positions) - at), nan=np.inf)
            half = abs(to_pixel(mark.width / 2) - to_pixel(0.0)) if isinstance(mark, Bars) else 0
            index = int(distances.argmin())
            if distances[index] <= max(half, REACH) and (text := _describe(figure, mark, index)):
                candidates.append((distances[index], text))
    return min(candidates, default=(0, ""))[1]


def _describe(figure: Figure, mark: Bars | Intervals, index: int) -> str:
    placed, measured = (figure.x, figure.y) if mark.along == "x" else (figure.y, figure.x)
    name = ", ".join(filter(None, [value_text(placed, mark.positions[index]), mark.name]))
    if isinstance(mark, Bars):
        return (
            f"{name}: {mark.texts[index] if mark.texts else value_text(measured, mark.end[index])}"
        )
    estimate, low, high = (
        value_text(measured, values[index]) for values in (mark.estimate, mark.low, mark.high)
    )
    return f"{name}: {estimate} ({low} to {high})"


def _inside(points: Points, frame: Frame, box: QRectF) -> Ints:
    low, high = sorted((frame.y_at(box.top()), frame.y_at(box.bottom())))
    inside = points.x >= frame.x_at(box.left())
    inside &= points.x <= frame.x_at(box.right())
    inside &= points.y >= low
    inside &= points.y <= high
    return np.flatnonzero(inside)


def _telling_columns(state: State) -> list[Column]:
    """A column of text, which is likely to name the row; those in the analysis; then the rest."""
    data = state.data
    naming = [column.name for column in data.columns if column.kind is Kind.TEXT][:1]
    used = _strings(to_builtins(state.current.analysis)) if state.current else ()
    return [data[name] for name in dict.fromkeys([*naming, *used, *data.names]) if name in data]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _cut(text: str) -> str:
    return cut_short(" ".join(text.split()), _LONGEST_VALUE)

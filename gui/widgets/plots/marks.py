"""Draws every kind of mark but points, in pixels from the plot's top left corner."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from core.arrays import Floats
from core.report.figures import Band, Bars, Intervals, Line, Rule, Tiles
from core.report.raster import Frame
from gui.theme import theme
from gui.widgets.plots.clouds import as_image, rgb
from gui.widgets.plots.points import stamp
from gui.widgets.plots.style import colour_of, pen, text_box, tint, write, write_over

_BEYOND = 20  # how far outside the view an endless bar or whisker is cut off
_THICKEST = 24
_MOST_TILE_TEXTS = 1000


def paint_line(painter: QPainter, line: Line, frame: Frame, *, edged: bool) -> None:
    """An edge in the page's colour sets the line off from a solid cloud."""
    path = pg.arrayToQPath(frame.across(line.x), frame.down(line.y), connect="finite")
    width = 1.0 if line.colour == "guide" or len(line.x) > 1000 else 1.7
    if edged and not line.dashed:
        painter.strokePath(path, pen(tint(theme.colours.surface, 0.75), width + 2))
    painter.strokePath(path, pen(colour_of(line.colour), width, dashed=line.dashed))


def paint_band(painter: QPainter, band: Band, frame: Frame) -> None:
    kept = np.isfinite(band.x) & ~np.isnan(band.low) & ~np.isnan(band.high)
    x = frame.across(np.r_[band.x[kept], band.x[kept][::-1]])
    y = frame.down(np.r_[band.low[kept], band.high[kept][::-1]])
    path = pg.arrayToQPath(x, np.nan_to_num(y, neginf=-_BEYOND, posinf=frame.height + _BEYOND))
    painter.fillPath(path, band_colour(band))


def band_colour(band: Band) -> QColor:
    return colour_of(band.colour, 0.13 if band.colour == "fit" else 0.2)


def paint_rule(painter: QPainter, rule: Rule, frame: Frame) -> None:
    at = round(rule_pixel(rule, frame)) + 0.5
    upright = rule.axis == "x"
    if not 0 <= at <= (frame.width if upright else frame.height) + 1:
        return
    line = QLineF(at, 0, at, frame.height) if upright else QLineF(0, at, frame.width, at)
    colour = QColor(theme.colours.accent) if rule.dragged else colour_of(rule.colour)
    painter.setPen(pen(colour, 2) if rule.dragged else pen(colour, dashed=True))
    painter.drawLine(line)
    if rule.dragged:
        _paint_handle(painter, line.center(), colour, upright=upright)
    if rule.label:
        box = text_box(painter, rule.label)
        if upright:
            fits = at + 4 + box.width() <= frame.width
            box.moveTopLeft(QPointF(at + 4 if fits else max(at - 4 - box.width(), 0), 1))
        else:
            fits = at - 1 - box.height() >= 0
            box.moveBottomRight(QPointF(frame.width - 2, at - 1 if fits else at + 1 + box.height()))
        write_over(painter, box, rule.label, colour)


def rule_pixel(rule: Rule, frame: Frame) -> float:
    at = frame.across(rule.value) if rule.axis == "x" else frame.down(rule.value)
    return float(np.nan_to_num(at, nan=-1e6).clip(-1e6, 1e6))


def _paint_handle(painter: QPainter, centre: QPointF, colour: QColor, *, upright: bool) -> None:
    painter.save()
    painter.translate(centre)
    painter.rotate(0 if upright else 90)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(QRectF(-10, -7, 20, 14), 7, 7)
    painter.setBrush(QColor(theme.colours.on_accent))
    for side in (-1, 1):
        corners = [QPointF(2 * side, -3.5), QPointF(7 * side, 0), QPointF(2 * side, 3.5)]
        painter.drawPolygon(QPolygonF(corners))
    painter.restore()


def _pixels(frame: Frame, axis: str, values: Any) -> Floats:
    at: Floats = frame.across(values) if axis == "x" else frame.down(values)
    return np.clip(at, -_BEYOND, (frame.width if axis == "x" else frame.height) + _BEYOND)


def _segments(mark: Bars | Intervals, frame: Frame, shift: float, values: Any) -> list[Floats]:
    """Pixels across and down, for values at the mark's positions."""
    placed = _pixels(frame, mark.along, mark.positions + shift)
    reached = _pixels(frame, "y" if mark.along == "x" else "x", values + np.zeros_like(placed))
    return [placed, reached] if mark.along == "x" else [reached, placed]


def paint_bars(painter: QPainter, bars: Bars, frame: Frame, *, slim: bool) -> None:
    """With `slim`, a few bars that lie on their side do not swell to fill the plot."""
    unit = abs(frame.down(1.0) - frame.down(0.0))
    width = min(bars.width, _THICKEST / unit) if bars.along == "y" and slim else bars.width
    corners = _segments(bars, frame, -width / 2, bars.start)
    corners += _segments(bars, frame, width / 2, bars.end)
    colour = colour_of(bars.colour, 0.8)
    painter.setPen(QColor(theme.colours.text))
    for index, (x0, y0, x1, y1) in enumerate(np.transpose(corners).tolist()):
        if np.isnan(x0 + y0 + x1 + y1):
            continue
        bar = QRectF(QPointF(x0, y0), QPointF(x1, y1)).normalized()
        painter.fillRect(bar, colour)
        if not bars.texts:
            continue
        box = text_box(painter, bars.texts[index])
        if bars.along == "x":
            offset, room = box.height() / 2 + 1, bar.width() / bars.width - box.width()
            box.moveCenter(QPointF(bar.center().x(), y1 + (offset if y1 > y0 else -offset)))
        else:
            offset, room = box.width() / 2 + 3, bar.height() / width - box.height() + 4
            box.moveCenter(QPointF(x1 + (offset if x1 >= x0 else -offset), bar.center().y()))
        if room >= 0:
            write(painter, box, bars.texts[index])


def paint_intervals(painter: QPainter, intervals: Intervals, frame: Frame) -> None:
    low, high = (_segments(intervals, frame, 0, end) for end in (intervals.low, intervals.high))
    colour = colour_of(intervals.colour)
    painter.setPen(pen(colour, 2))
    lines = np.transpose(low + high)
    painter.drawLines([QLineF(*line) for line in lines[~np.isnan(lines).any(axis=1)].tolist()])
    x, y = _segments(intervals, frame, 0, intervals.estimate)
    known = ~np.isnan(x + y)
    stamp(painter, x[known], y[known], [colour], 8)


def tile_colours(values: Floats) -> Any:
    """From vermilion through the page's own colour to blue."""
    colours = theme.colours
    stops = np.array([rgb(colours.series[5]), rgb(colours.window), rgb(colours.series[0])])
    channels = [np.interp(np.nan_to_num(values), (-1, 0, 1), stop) for stop in stops.T]
    opaque = np.stack([*channels, np.full(values.shape, 255)], axis=-1)
    return (opaque * np.isfinite(values)[..., None]).astype(np.uint8)


def paint_tiles(painter: QPainter, tiles: Tiles, frame: Frame) -> None:
    height, width = tiles.values.shape
    xs, ys = frame.across(np.arange(width + 1) - 0.5), frame.down(np.arange(height + 1) - 0.5)
    colours = tile_colours(tiles.values)
    upright = np.ascontiguousarray(colours if ys[0] < ys[-1] else colours[::-1])

    def box(row: int, column: int, rows: int = 1, columns: int = 1) -> QRectF:
        far = QPointF(xs[column + columns], ys[row + rows])
        return QRectF(QPointF(xs[column], ys[row]), far).normalized()

    painter.drawImage(box(0, 0, height, width), as_image(upright))
    cell = box(0, 0)
    if min(cell.width(), cell.height()) > 8:
        painter.setPen(pen(QColor(theme.colours.surface), 1.5))
        painter.drawLines([QLineF(x, ys[0], x, ys[-1]) for x in xs.tolist()])
        painter.drawLines([QLineF(xs[0], y, xs[-1], y) for y in ys.tolist()])
    rows = np.flatnonzero(abs((ys[1:] + ys[:-1]) - frame.height) < frame.height + cell.height())
    columns = np.flatnonzero(abs((xs[1:] + xs[:-1]) - frame.width) < frame.width + cell.width())
    if len(tiles.texts) and len(rows) * len(columns) <= _MOST_TILE_TEXTS:
        texts = {(i, j): tiles.texts[i][j] for i in rows.tolist() for j in columns.tolist()}
        longest = text_box(painter, max(texts.values(), key=len, default=""))
        if longest.width() <= cell.width() and longest.height() <= cell.height() + 2:
            for (row, column), text in texts.items():
                pale = colours[row, column, :3] @ (0.3, 0.59, 0.11) > 125
                ink = theme.colours.muted if not colours[row, column, 3] else None
                painter.setPen(QColor(ink or ("#10151d" if pale else "#ffffff")))
                write(painter, box(row, column), text)
    if tiles.chosen:
        painter.setPen(pen(QColor(theme.colours.text), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box(*tiles.chosen).adjusted(1, 1, -1, -1))

"""Draws every kind of mark but points, in pixels from the plot's top left corner."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from core.report import shapes
from core.report.figures import Band, Bars, Intervals, Line, Rule, Tiles
from core.report.raster import Frame
from gui.theme import theme, tint
from gui.widgets.plots.clouds import as_image
from gui.widgets.plots.points import stamp
from gui.widgets.plots.style import colour_of, measurer, pen, write, write_over


def paint_line(painter: QPainter, line: Line, frame: Frame, *, edged: bool) -> None:
    """An edge in the page's colour sets the line off from a solid cloud."""
    path = pg.arrayToQPath(frame.across(line.x), frame.down(line.y), connect="finite")
    width = shapes.line_width(line)
    if edged and not line.dashed:
        painter.strokePath(path, pen(tint(theme.colours.surface, 0.75), width + 2))
    painter.strokePath(path, pen(colour_of(line.colour), width, dashed=line.dashed))


def paint_band(painter: QPainter, band: Band, frame: Frame) -> None:
    painter.fillPath(pg.arrayToQPath(*shapes.band_outline(band, frame)), band_colour(band))


def band_colour(band: Band) -> QColor:
    return colour_of(band.colour, shapes.band_opacity(band))


def paint_rule(painter: QPainter, rule: Rule, frame: Frame) -> None:
    at = round(shapes.rule_pixel(rule, frame)) + 0.5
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
        box = shapes.rule_label_box(rule, frame, measurer(painter.fontMetrics()))
        write_over(painter, QRectF(*box), rule.label, colour)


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


def paint_bars(painter: QPainter, bars: Bars, frame: Frame, *, slim: bool) -> None:
    painter.setPen(QColor(theme.colours.text))
    colour, measure = colour_of(bars.colour, shapes.BAR_OPACITY), measurer(painter.fontMetrics())
    for bar, text, place in shapes.bar_boxes(bars, frame, measure, slim=slim):
        painter.fillRect(QRectF(*bar), colour)
        if text:
            write(painter, QRectF(*place), text)


def paint_intervals(painter: QPainter, intervals: Intervals, frame: Frame) -> None:
    colour = colour_of(intervals.colour)
    painter.setPen(pen(colour, 2))
    painter.drawLines([QLineF(*line) for line in shapes.whiskers(intervals, frame).tolist()])
    stamp(painter, *shapes.estimates(intervals, frame), [colour], shapes.ESTIMATE_SIZE)


def paint_tiles(painter: QPainter, tiles: Tiles, frame: Frame) -> None:
    height, width = tiles.values.shape
    xs, ys = shapes.tile_edges(tiles, frame)
    colours = shapes.tile_colours(tiles.values, theme.colours)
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
    measure = measurer(painter.fontMetrics())
    for place, text, ink in shapes.tile_texts(tiles, frame, measure, theme.colours):
        painter.setPen(QColor(ink))
        write(painter, QRectF(*place), text)
    if tiles.chosen:
        painter.setPen(pen(QColor(theme.colours.text), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box(*tiles.chosen).adjusted(1, 1, -1, -1))

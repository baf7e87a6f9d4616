"""A diagram laid out in a widget: what is where, and how it is painted."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPolygonF
from PySide6.QtWidgets import QWidget

from core.arrays import Floats
from core.options.diagram import Arrow
from core.report import network
from core.report.shapes import Box
from gui.theme import theme, tint
from gui.widgets.plots.style import colour_of, measurer, pen, write

Part = int | Arrow
_HANDLE = 8  # its radius
_REACH = 12  # the width of the strip in which a click takes an arrow


class Layout:
    def __init__(self, figure: network.Network, widget: QWidget) -> None:
        self.figure, self._size = figure, (widget.width(), widget.height())
        self.boxes = network.node_boxes(figure, *self._size, measurer(widget.fontMetrics()))
        self.arrows = network.arrow_shapes(figure, self.boxes, self._size)

    def node_at(self, point: QPointF) -> int | None:
        on_top_first = reversed(self.boxes.items())
        return next((id for id, box in on_top_first if QRectF(*box).contains(point)), None)

    def part_at(self, point: QPointF) -> Part | None:
        if (id := self.node_at(point)) is not None:
            return id
        stroker = QPainterPathStroker()
        stroker.setWidth(_REACH)
        for arrow, (shaft, head) in self.arrows.items():
            line = QPainterPath()
            line.addPolygon(_polygon(np.vstack([shaft, head[:1]])))
            if stroker.createStroke(line).contains(point):
                return arrow
        return None

    def handle(self, id: int) -> QRectF:
        """What an arrow is pulled from, on whichever side has room."""
        box = self.boxes[id]
        x = box.right if box.right + _HANDLE < self._size[0] else box.left
        return QRectF(*Box.around(x, box.centre[1], 2 * _HANDLE, 2 * _HANDLE))

    def paint(self, painter: QPainter, lit: Collection[object]) -> None:
        colours = theme.colours
        for arrow, shape in self.arrows.items():
            _paint_arrow(painter, shape, colours.accent if arrow in lit else "")
        for id, node in self.figure.nodes.items():
            outline = _polygon(network.outline(self.boxes[id]))
            colour = QColor(colours.muted) if node.colour is None else colour_of(node.colour)
            painter.setPen(pen(tint(colours.accent, 0.4), 7) if id in lit else Qt.PenStyle.NoPen)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawPolygon(outline)
            painter.setPen(pen(colour, network.OUTLINE_WIDTH, dashed=node.dashed))
            for fill in (colours.surface, tint(colour, network.WASH * (node.colour is not None))):
                painter.setBrush(QColor(fill))
                painter.drawPolygon(outline)
            lines = network.text_lines(node, self.boxes[id])
            for (text, place), ink in zip(lines, (colours.text, colours.muted), strict=False):
                painter.setPen(QColor(ink))
                write(painter, QRectF(*place), text)

    def paint_handle(self, painter: QPainter, id: int) -> None:
        place = self.handle(id)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.colours.accent))
        painter.drawEllipse(place)
        painter.setBrush(QColor(theme.colours.on_accent))
        painter.drawPolygon(
            _polygon(np.array([(-2.5, -4), (4.5, 0), (-2.5, 4)])).translated(place.center())
        )

    def paint_pull(self, painter: QPainter, source: int, to: int | QPointF, colour: str) -> None:
        """The arrow that is being drawn."""
        target = self.boxes[to] if isinstance(to, int) else Box(to.x(), to.y(), 0, 0)
        shape = network.arrow_shape(self.boxes[source], target, np.empty((0, 4)), self._size)
        _paint_arrow(painter, shape, colour)


def _paint_arrow(painter: QPainter, shape: list[Floats], highlight: str) -> None:
    colour = QColor(highlight or theme.colours.muted)
    painter.setPen(pen(colour, network.ARROW_WIDTH + bool(highlight)))
    painter.drawPolyline(_polygon(shape[0]))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(_polygon(shape[1]))


def _polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])

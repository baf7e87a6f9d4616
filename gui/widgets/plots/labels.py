"""The numbers of extreme rows: in view, clear of each other, and off the points where possible."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter

from core.arrays import Mask
from core.report.figures import Mark, Points
from core.report.raster import Frame
from gui.theme import theme
from gui.widgets.plots.style import colour_of, pen, write_over

_DIRECTIONS = ((1, 0), (-1, 0), (1, -1), (-1, -1), (0, -1), (1, 1), (-1, 1), (0, 1))
_DISTANCES = (4, 14, 28, 44)
_PRICE_OF_DISTANCE = 0.006  # a pixel further away is as bad as covering this share more ink
_LEAST_INK = 30


@dataclass(frozen=True)
class Label:
    text: str
    point: QPointF
    box: QRectF


def place_labels(
    marks: Sequence[Mark], frame: Frame, metrics: QFontMetrics, picture: QImage
) -> list[Label]:
    """`picture` shows the marks' area as drawn so far, one pixel to a pixel of the frame."""
    view = QRectF(0, 0, frame.width, frame.height)
    wanted = [
        (point, text) for point, text in _numbered_points(marks, frame) if view.contains(point)
    ]
    if not wanted:
        return []
    ink = _ink(picture)
    taken = [QRectF(point.x() - 3, point.y() - 3, 6, 6) for point, _ in wanted]
    labels = []
    for point, text in wanted:
        size = QRectF(0, 0, metrics.horizontalAdvance(text) + 4, metrics.height() - 2)
        best, least = None, np.inf
        for distance, box in _around(point, size):
            if (price := distance * _PRICE_OF_DISTANCE) >= least:
                break
            if view.contains(box) and not any(map(box.intersects, taken)):
                under = ink[int(box.top()) : int(box.bottom()), int(box.left()) : int(box.right())]
                if (price := price + np.count_nonzero(under) / max(under.size, 1)) < least:
                    best, least = box, price
        if best:
            taken.append(best)
            labels.append(Label(text, point, best))
    return labels


def paint_labels(painter: QPainter, labels: Sequence[Label]) -> None:
    painter.setPen(pen(colour_of("guide")))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for label in labels:
        point, box = label.point, label.box
        painter.drawEllipse(point, 3.5, 3.5)  # among neighbours, this is the one that is meant
        x = min(max(point.x(), box.left()), box.right())
        leader = QLineF(point, QPointF(x, min(max(point.y(), box.top()), box.bottom())))
        if leader.length() > 9:
            painter.drawLine(leader)
    for label in labels:
        write_over(painter, label.box, label.text, QColor(theme.colours.text))


def _numbered_points(marks: Sequence[Mark], frame: Frame) -> Iterator[tuple[QPointF, str]]:
    for mark in marks:
        if isinstance(mark, Points):
            for at in mark.labelled:
                row = at if mark.rows is None else mark.rows[at]
                yield QPointF(frame.across(mark.x[at]), frame.down(mark.y[at])), str(row + 1)


def _around(point: QPointF, size: QRectF) -> Iterator[tuple[int, QRectF]]:
    for distance in _DISTANCES:
        for right, down in _DIRECTIONS:
            across, up = size.width() / 2 + distance, size.height() / 2 + distance
            box = QRectF(size)
            box.moveCenter(point + QPointF(right * across, down * up))
            yield distance, box


def _ink(picture: QImage) -> Mask:
    colours = picture.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(colours.constBits(), np.uint8).reshape(colours.height(), -1, 4)
    greens = pixels[..., 1].astype(np.int16)
    inked: Mask = abs(greens - QColor(theme.colours.surface).green()) > _LEAST_INK
    return inked

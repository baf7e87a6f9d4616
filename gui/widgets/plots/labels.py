"""Draws the numbers of extreme rows."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from core.arrays import Mask
from core.report.labels import RING, Label
from gui.theme import theme
from gui.widgets.plots.style import colour_of, pen, write_over

_LEAST_INK = 30


def paint_labels(painter: QPainter, labels: Sequence[Label]) -> None:
    painter.setPen(pen(colour_of("guide")))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for label in labels:
        painter.drawEllipse(QPointF(*label.point), RING, RING)
        if end := label.leader:
            painter.drawLine(QLineF(*label.point, *end))
    for label in labels:
        write_over(painter, QRectF(*label.box), label.text, QColor(theme.colours.text))


def ink_of(picture: QImage) -> Mask:
    colours = picture.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(colours.constBits(), np.uint8).reshape(colours.height(), -1, 4)
    greens = pixels[..., 1].astype(np.int16)
    inked: Mask = abs(greens - QColor(theme.colours.surface).green()) > _LEAST_INK
    return inked

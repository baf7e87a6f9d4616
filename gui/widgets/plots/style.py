"""Colours, pens and text as every plot uses them."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from core.report.figures import Colour
from core.report.shapes import DASHES, Measure
from gui.theme import theme, tint
from gui.widgets.shorthand import CENTRE


def colour_of(colour: Colour, opacity: float = 1.0) -> QColor:
    return tint(theme.colours.of(colour), opacity)


def pen(colour: QColor, width: float = 1.0, *, dashed: bool = False) -> QPen:
    made = QPen(colour, width, c=Qt.PenCapStyle.FlatCap)
    if dashed:
        made.setDashPattern(DASHES)
    return made


def measurer(metrics: QFontMetrics) -> Measure:
    return lambda text: (metrics.horizontalAdvance(text) + 4, metrics.height())


def write(painter: QPainter, box: QRectF, text: str, align: int = CENTRE) -> None:
    """Cut short where the box is too narrow."""
    cut = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
    painter.drawText(box, align, cut)


def write_turned(
    painter: QPainter, origin: QPointF, degrees: float, box: QRectF, text: str, align: int = CENTRE
) -> None:
    painter.save()
    painter.translate(origin)
    painter.rotate(-degrees)
    write(painter, box, text, align)
    painter.restore()


def write_over(painter: QPainter, box: QRectF, text: str, colour: QColor) -> None:
    """Readable on top of points and lines."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(theme.colours.surface, 0.8))
    painter.drawRoundedRect(box.adjusted(0, 1, 0, -1), 3, 3)
    painter.setPen(colour)
    write(painter, box, text)

"""The legend: a wrapping line of keys above the plot, where it hides no data."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from core.report.figures import Band, Bars, Intervals, Line, Points, Tiles
from core.report.scene import Key
from core.report.shapes import tile_colours
from gui.theme import MARGIN, scaled, theme
from gui.widgets.eliding import told_apart
from gui.widgets.plots.marks import band_colour
from gui.widgets.plots.points import stamp
from gui.widgets.plots.style import colour_of, pen, write
from gui.widgets.shorthand import LEFT

_SWATCH = 20
_LONGEST = 200


def place_keys(
    keys: Sequence[Key], metrics: QFontMetrics, area: QRectF, lines: int = 3
) -> list[QRectF]:
    """Boxes from the area's top left corner on, for as many keys as the lines hold."""
    boxes: list[QRectF] = []
    left, line = area.left(), 0
    for key in keys:
        width = min(metrics.horizontalAdvance(key.text) + 2, scaled(_LONGEST)) + _SWATCH * bool(
            key.mark
        )
        if boxes and left + width > area.right():
            left, line = area.left(), line + 1
        if line == lines:
            break
        boxes.append(QRectF(left, area.top() + line * metrics.height(), width, metrics.height()))
        left += width + (MARGIN if key.mark else 2)
    return boxes


def paint_keys(painter: QPainter, keys: Sequence[Key], boxes: Sequence[QRectF]) -> None:
    short = told_apart((key.text for key in keys), painter.fontMetrics(), scaled(_LONGEST) - 2)
    for key, box in zip(keys, boxes, strict=False):
        swatch = QRectF(box.left(), box.center().y() - 4, _SWATCH - 5, 8)
        mark, colour, middle = key.mark, colour_of(key.colour), swatch.center()
        if isinstance(mark, Tiles):
            shade = tile_colours(np.array(key.value), theme.colours)
            painter.fillRect(swatch, QColor(*shade.tolist()))
        if isinstance(mark, Band | Bars):
            painter.fillRect(swatch, band_colour(mark) if isinstance(mark, Band) else colour)
        if isinstance(mark, Line | Intervals):
            painter.setPen(pen(colour, 1.7, dashed=isinstance(mark, Line) and mark.dashed))
            painter.drawLine(QLineF(swatch.left(), middle.y(), swatch.right(), middle.y()))
        if isinstance(mark, Points | Intervals):
            cross = isinstance(mark, Points) and mark.shape == "cross"
            stamp(painter, np.array([middle.x()]), np.array([middle.y()]), [colour], 7, cross=cross)
        painter.setPen(QColor(theme.colours.muted))
        write(painter, box.adjusted(_SWATCH * bool(mark), 0, 0, 0), short[key.text], LEFT)

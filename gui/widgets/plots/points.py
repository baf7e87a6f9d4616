"""Points that are few enough to be drawn one by one."""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from core.arrays import Floats, Mask
from core.report.figures import Points
from core.report.raster import Frame
from core.report.scene import group_colours
from gui.theme import theme
from gui.widgets.plots.style import colour_of, pen, tint

_SPRITE = 14
_FADED = 0.4  # how much of their opacity other points keep while some are selected


def paint_points(painter: QPainter, points: Points, frame: Frame, *, faded: bool = False) -> None:
    count = len(points.x)
    opacity = float(np.interp(count, (50, 500, 5000), (0.85, 0.6, 0.4))) * (_FADED if faded else 1)
    if not points.groups:
        _paint(painter, points, slice(None), frame, colour_of(points.colour, opacity))
        return
    for code, colour in reversed(list(enumerate(group_colours(points.groups)))):
        members = points.groups.codes == code
        _paint(painter, points, members, frame, colour_of(colour, min(1.25 * opacity, 1)))


def paint_selected(painter: QPainter, points: Points, frame: Frame, selection: Mask) -> None:
    if points.rows is not None:
        chosen = selection.take(points.rows, mode="clip")
        _paint(painter, points, chosen, frame, QColor(theme.colours.selected), selected=True)


def stamp(
    painter: QPainter,
    x: Floats,
    y: Floats,
    colour: QColor,
    size: float,
    *,
    cross: bool = False,
    outline: str = "",
) -> None:
    ratio = painter.device().devicePixelRatioF()
    sprite = _sprite(colour.rgba(), size, cross, outline, ratio)
    fragments = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(x))
    fields = fragments.ndarray()
    fields[:, 0], fields[:, 1] = np.round(x * ratio) / ratio, np.round(y * ratio) / ratio
    fields[:, 2:] = (0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1)
    if len(x):
        painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]


def _paint(
    painter: QPainter,
    points: Points,
    which: Mask | slice,
    frame: Frame,
    colour: QColor,
    *,
    selected: bool = False,
) -> None:
    x, y = frame.across(points.x[which]), frame.down(points.y[which])
    size = float(np.interp(len(points.x), (50, 500, 5000), (7, 5.5, 4)).round())
    between = (x > -_SPRITE) & (x < frame.width + _SPRITE)
    x, y = x[between], y[between].clip(-_SPRITE, frame.height + _SPRITE)
    if points.shape == "stem":
        size -= 2
        base = float(np.clip(frame.down(0.0), -1, frame.height + 1))
        _paint_stems(painter, x, y, base, colour)
    outline = theme.colours.text if selected and len(x) <= 300 else ""
    stamp(painter, x, y, colour, size + selected, cross=points.shape == "cross", outline=outline)


def _paint_stems(painter: QPainter, x: Floats, y: Floats, base: float, colour: QColor) -> None:
    """Of the stems that share a column of pixels, only the longest each way can be seen."""
    columns, positions = np.unique(x.round(), return_inverse=True)
    ends = np.full((2, len(columns)), base)
    np.minimum.at(ends[0], positions, y)
    np.maximum.at(ends[1], positions, y)
    path = pg.arrayToQPath(np.repeat(columns, 2) - 0.5, ends.T.ravel(), connect="pairs")
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.strokePath(path, pen(colour))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@lru_cache(maxsize=256)
def _sprite(rgba: int, size: float, cross: bool, outline: str, ratio: float) -> QPixmap:
    side = 2 * round(_SPRITE * ratio / 2)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    colour, radius = QColor.fromRgba(rgba), size / 2
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        if cross:
            painter.setPen(pen(colour, 1.6))
            painter.drawLine(QLineF(-radius, -radius, radius, radius))
            painter.drawLine(QLineF(-radius, radius, radius, -radius))
        else:
            painter.setPen(pen(tint(outline, 0.75), 0.9) if outline else Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(), radius, radius)
    return QPixmap.fromImage(image)

"""Points that are few enough to be drawn one by one."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from core.arrays import Floats, Ints, Mask
from core.report.figures import Points
from core.report.raster import Frame
from core.report.scene import group_colours
from core.report.shapes import point_opacity, point_size, stem_ends
from gui.theme import theme, tint
from gui.widgets.plots.style import colour_of, pen

_SPRITE = 14
_FADED = 0.4  # how much of their opacity other points keep while some are selected
_MOST_OUTLINED = 300


def paint_points(painter: QPainter, points: Points, frame: Frame, *, faded: bool = False) -> None:
    count = len(points.x)
    opacity = point_opacity(points) * (_FADED if faded else 1)
    if points.groups:
        order = np.random.default_rng(0).permutation(count)  # or one group would bury the others
        colours = [colour_of(each, opacity) for each in group_colours(points.groups)]
        _paint(painter, points, order, frame, colours)
    else:
        _paint(painter, points, np.arange(count), frame, [colour_of(points.colour, opacity)])


def paint_selected(painter: QPainter, points: Points, frame: Frame, selection: Mask) -> None:
    if points.rows is not None:
        chosen = np.flatnonzero(selection.take(points.rows, mode="clip"))
        _paint(painter, points, chosen, frame, [QColor(theme.colours.selected)], selected=True)


def stamp(
    painter: QPainter,
    x: Floats,
    y: Floats,
    colours: Sequence[QColor],
    size: float,
    *,
    codes: Ints | int = 0,
    cross: bool = False,
    outline: str = "",
) -> None:
    """Dots or crosses, each in the colour that its code picks."""
    ratio = painter.device().devicePixelRatioF()
    sprites = _sprites(tuple(colour.rgba() for colour in colours), size, cross, outline, ratio)
    side = float(sprites.height())
    fragments = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(x))
    fields = fragments.ndarray()
    fields[:, 0], fields[:, 1] = np.round(x * ratio) / ratio, np.round(y * ratio) / ratio
    fields[:, 2] = codes * side
    fields[:, 3:] = (0, side, side, 1 / ratio, 1 / ratio, 0, 1)
    if len(x):
        painter.drawPixmapFragments(*fragments.drawargs(), sprites)  # type: ignore[call-arg]


def _paint(
    painter: QPainter,
    points: Points,
    which: Ints,
    frame: Frame,
    colours: Sequence[QColor],
    *,
    selected: bool = False,
) -> None:
    x = frame.across(points.x[which])
    between = (x > -_SPRITE) & (x < frame.width + _SPRITE)
    x, which = x[between], which[between]
    y = frame.down(points.y[which]).clip(-_SPRITE, frame.height + _SPRITE)
    size = point_size(points) + selected
    codes = points.groups.codes[which] if points.groups and not selected else np.zeros_like(which)
    if points.shape == "stem":
        for code, colour in enumerate(colours):
            _paint_stems(painter, x[codes == code], y[codes == code], frame, colour)
    outline = theme.colours.text if selected and len(x) <= _MOST_OUTLINED else ""
    stamp(painter, x, y, colours, size, codes=codes, cross=points.shape == "cross", outline=outline)


def _paint_stems(painter: QPainter, x: Floats, y: Floats, frame: Frame, colour: QColor) -> None:
    across, down = stem_ends(x, y, frame)
    path = pg.arrayToQPath(across - 0.5, down, connect="pairs")
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.strokePath(path, pen(colour))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@lru_cache(maxsize=256)
def _sprites(
    colours: tuple[int, ...], size: float, cross: bool, outline: str, ratio: float
) -> QPixmap:
    """One square for each colour, side by side."""
    side, radius = 2 * round(_SPRITE * ratio / 2), size / 2
    image = QImage(side * len(colours), side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        for colour in map(QColor.fromRgba, colours):
            if cross:
                painter.setPen(pen(colour, 1.6))
                painter.drawLine(QLineF(-radius, -radius, radius, radius))
                painter.drawLine(QLineF(-radius, radius, radius, -radius))
            else:
                painter.setPen(pen(tint(outline, 0.75), 0.9) if outline else Qt.PenStyle.NoPen)
                painter.setBrush(colour)
                painter.drawEllipse(QPointF(), radius, radius)
            painter.translate(side / ratio, 0)
    return QPixmap.fromImage(image)

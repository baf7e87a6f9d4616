"""The bundled icons, drawn at any size in the colours of the current theme."""

from functools import cache

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from gui.theme import RESOURCES, theme

_DISABLED_OPACITY = 0.35


@cache
def icon(name: str, colour: str = "text") -> QIcon:
    """`colour` names a field of `Colours`, so the icon follows a change of theme by itself."""
    return QIcon(_ThemedEngine((RESOURCES / "icons" / f"{name}.svg").read_bytes(), colour))


@cache
def _renderer(drawing: bytes, colour: str) -> QSvgRenderer:
    return QSvgRenderer(drawing.replace(b"currentColor", colour.encode()))


class _ThemedEngine(QIconEngine):
    def __init__(self, drawing: bytes, colour: str) -> None:
        super().__init__()
        self._drawing = drawing
        self._colour = colour

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = min(rect.width(), rect.height())
        square = QRectF(0, 0, side, side)
        square.moveCenter(QRectF(rect).center())
        painter.save()
        if mode == QIcon.Mode.Disabled:
            painter.setOpacity(_DISABLED_OPACITY)
        _renderer(self._drawing, getattr(theme.colours, self._colour)).render(painter, square)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        if pixmap.isNull():  # a squeezed button has no room, and painting would fill the log
            return pixmap
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _ThemedEngine(self._drawing, self._colour)

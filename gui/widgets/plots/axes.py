"""All that surrounds the marks: title, legend, ticks, axis titles and grid lines."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, QSize
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from core.report.figures import Axis, Figure, Tiles
from core.report.raster import Frame
from core.report.scene import Scene, Span
from core.report.ticks import Tick, ticks, ticks_side_by_side
from gui.theme import GAP, TIGHT, scaled, theme, tint
from gui.widgets.eliding import told_apart
from gui.widgets.plots.legend import paint_keys, place_keys
from gui.widgets.plots.style import write, write_turned
from gui.widgets.report.parts import figure_font
from gui.widgets.shorthand import LEFT, RIGHT

TITLE_HEIGHT = 26
CATEGORY_HEIGHT = 15
LARGEST_SMALL = 240
_SLANT = 40
_SLANT_RISE, _SLANT_RUN = 0.65, 0.77
_LONGEST_SLANTED = 110


class Axes:
    """pyqtgraph draws the ticks. Titles are drawn here, as it would read them as HTML."""

    def __init__(self, view: Any, font: QFont) -> None:
        self.font = figure_font(font, -2)
        self._title_font = figure_font(font, strong=True)
        self._metrics = QFontMetrics(self.font)
        self.area = QRect(0, 0, 1, 1)  # where the marks go
        self.x_ticks: list[Tick] = []
        self.y_ticks: list[Tick] = []
        self._keys: list[QRectF] = []
        self._slanted = 0  # the length of category names that do not fit side by side
        self._view = view
        self.items = {side: pg.AxisItem(side, linkView=view) for side in ("left", "bottom")}
        for item in self.items.values():
            item.setStyle(
                tickFont=self.font,
                tickLength=3,
                tickTextOffset=2,
                autoExpandTextSpace=False,
                autoReduceTextSpace=False,
                hideOverlappingLabels=40,
            )
        self.restyle()

    def restyle(self) -> None:
        for item in self.items.values():
            item.setPen(theme.colours.border)
            item.setTextPen(theme.colours.muted)

    def lay_out(self, figure: Figure, scene: Scene, size: QSize, *, steady: bool) -> None:
        """With `steady`, the left margin never shrinks, so that it does not quiver in a pan."""
        line, advance = self._metrics.height(), self._metrics.horizontalAdvance
        x_span, y_span = self._view.viewRange()
        top = scaled(TITLE_HEIGHT) if figure.title else GAP
        shared = figure.size == "small" and size.height() <= LARGEST_SMALL  # the grid has a legend
        self._keys = place_keys(
            () if shared else scene.legend, self._metrics, QRectF(0, top, size.width(), 0)
        )
        top = int(self._keys[-1].bottom()) + TIGHT if self._keys else top
        below = line + TIGHT + 2 + (line + 2) * bool(figure.x.label)
        self._slanted = self._slant(figure.x, x_span, size)
        below += max(int(self._slanted * _SLANT_RISE) - TIGHT, 0)
        height = max(size.height() - top - below, 10)

        most = (
            height // (scaled(CATEGORY_HEIGHT) - 2)
            if figure.y.categories
            else min(height // scaled(26), 9)
        )
        longest = int(0.35 * size.width()) if figure.y.categories else size.width()
        whole = ticks(figure.y, y_span[0], y_span[1], most)
        short = told_apart((text for _, text in whole), self._metrics, longest)
        self.y_ticks = [(at, short[text]) for at, text in whole]
        least = 18 if figure.size == "small" else 26
        left = max([least, *(advance(text) for _, text in self.y_ticks)]) + GAP
        left += (line + TIGHT) * bool(figure.y.label)
        left = max(left, self.area.left() * steady, int(self._slanted * _SLANT_RUN) - 10)
        self.area = QRect(left, top, max(size.width() - left - GAP - TIGHT, 10), height)
        self.x_ticks = ticks_side_by_side(figure.x, x_span, self.area.width(), advance)

        self._view.setGeometry(QRectF(self.area))
        self.items["left"].setWidth(left)
        self.items["left"].setGeometry(QRectF(0, top, left, height))
        self.items["left"].setTicks([self.y_ticks])
        self.items["bottom"].setHeight(below)
        self.items["bottom"].setGeometry(QRectF(left, top + height, self.area.width(), below))
        self.items["bottom"].setTicks([self._level_ticks(x_span, size)])

    def paint(
        self, painter: QPainter, figure: Figure, scene: Scene, frame: Frame, size: QSize
    ) -> None:
        colours, area, line = theme.colours, self.area, self._metrics.height()
        painter.setFont(self._title_font)
        painter.setPen(QColor(colours.text))
        write(painter, QRectF(0, 0, size.width(), scaled(TITLE_HEIGHT) - 2), figure.title, LEFT)
        painter.setFont(self.font)
        if figure.absent:
            return
        paint_keys(painter, scene.legend, self._keys)
        painter.setPen(QColor(colours.muted))
        write(
            painter,
            QRectF(area.left(), size.height() - line - 1, area.width(), line),
            figure.x.label,
        )
        upright = QRectF(-area.height() / 2 - GAP, 0, area.height() + 2 * GAP, line)
        write_turned(painter, QPointF(0, area.center().y()), 90, upright, figure.y.label)
        slanted = QRectF(-self._slanted, -line / 2, self._slanted, line)
        for at, text in self.x_ticks if self._slanted else ():
            origin = QPointF(area.left() + frame.across(at) + 2, area.bottom() + GAP + 1)
            write_turned(painter, origin, _SLANT, slanted, text, RIGHT)
        if any(isinstance(mark, Tiles) for mark in scene.marks):
            return
        faint = tint(colours.border, 0.4)
        for at, _ in () if figure.x.categories else self.x_ticks:
            painter.fillRect(
                area.left() + int(frame.across(at)), area.top(), 1, area.height(), faint
            )
        for at, _ in self.y_ticks:
            painter.fillRect(area.left(), area.top() + int(frame.down(at)), area.width(), 1, faint)

    def _slant(self, axis: Axis, span: Span, size: QSize) -> int:
        names = [text for _, text in ticks(axis, *span, most=100)] if axis.categories else []
        longest = max(map(self._metrics.horizontalAdvance, names), default=0)
        if (longest + GAP) * len(names) <= 0.7 * size.width():
            return 0
        return min(longest + 2, scaled(_LONGEST_SLANTED), size.height() // 3)

    def _level_ticks(self, span: Span, size: QSize) -> list[Tick]:
        """Without the texts that are slanted instead, or that the plot's edge would cut."""
        scale = self.area.width() / (span[1] - span[0])

        def shows(at: float, text: str) -> bool:
            middle = self.area.left() + (at - span[0]) * scale
            return middle + self._metrics.horizontalAdvance(text) / 2 <= size.width()

        return [(at, text * (not self._slanted and shows(at, text))) for at, text in self.x_ticks]

"""Figures that follow each other, side by side, sized so that four can be seen together."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from itertools import groupby

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from core.report.figures import Figure, Tiles
from gui.theme import GAP, MARGIN, TIGHT, theme
from gui.widgets.plots.axes import CATEGORY_HEIGHT
from gui.widgets.plots.plot import Plot
from gui.widgets.plots.style import LEFT
from gui.widgets.plots.tools import PlotTools
from gui.widgets.report.context import Context
from gui.widgets.report.parts import discard, figure_font, numbered

_NARROWEST_HALF = 250
_SHORTEST = 190
_HINT_HEIGHT = 20
_HEADROOM = 44  # of the page, left for the margin and a line of controls or notices
_AXES_HEIGHT = 72
_MOST_CATEGORIES = 60  # beyond them, only some are named until the plot is zoomed
_HINT = "Click or drag to select rows  ·  Ctrl+wheel to zoom  ·  Right-drag to pan"


class FigureGrid(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._plots: dict[Hashable, Plot] = {}
        self._spare: dict[Hashable, Plot] = {}
        self.enlarged: Plot | None = None
        self.tools: PlotTools | None = None
        context.page_resized.connect(self._rearrange)

    @property
    def plots(self) -> list[Plot]:
        return list(self._plots.values())

    def display(self, figures: Sequence[Figure]) -> None:
        """Plots keep their names from report to report. One that drops out is kept for a while."""
        kept, self._plots = self._spare | self._plots, {}
        for key, figure in zip(numbered(f.name for f in figures), figures, strict=True):
            plot = self._plots[key] = kept.pop(key) if key in kept else self._make(figure)
            if plot.figure is not figure:
                plot.display(figure)
        for plot in kept.values():
            plot.hide()
        if self.enlarged not in self.plots:
            self.enlarged = None
        if self.tools and self.tools.plot not in self.plots:
            self.tools.plot = self.plots[0]
            self.tools.hide()
        self._spare = dict(list(kept.items())[-4:])
        for key in kept.keys() - self._spare.keys():
            discard(kept[key])
        self._rearrange()

    def enlarge(self, plot: Plot) -> None:
        """Gives the plot the whole page, or takes it back."""
        self.enlarged = None if self.enlarged else plot
        self._rearrange()
        self._attach(plot)
        plot.setFocus()
        QTimer.singleShot(20, self, self._scroll_into_view)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        bottom = max((place.bottom() for place in self._places(width).values()), default=0)
        return bottom + 1 + _HINT_HEIGHT * self._has_hint

    def sizeHint(self) -> QSize:
        return QSize(1, self.heightForWidth(self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def leaveEvent(self, event: QEvent) -> None:
        if self.tools and not self.enlarged:
            self.tools.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.enlarged:
            self.enlarge(self.enlarged)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        line = QRect(0, self.height() - _HINT_HEIGHT, self.width(), _HINT_HEIGHT)
        if self._has_hint and event.rect().intersects(line):
            with QPainter(self) as painter:
                painter.setFont(figure_font(self.font(), -2))
                painter.setPen(QColor(theme.colours.muted))
                painter.drawText(line, LEFT, _HINT)

    @property
    def _has_hint(self) -> bool:
        return any(plot.content.linked for plot in self._plots.values())

    def _make(self, figure: Figure) -> Plot:
        plot = Plot(self._context, figure)
        plot.setParent(self)
        plot.display(figure)
        plot.entered.connect(self._attach)
        plot.view_changed.connect(self._follow)
        plot.menu_requested.connect(self._show_menu)
        plot.enlarge_requested.connect(self.enlarge)
        return plot

    def _attach(self, plot: Plot) -> PlotTools:
        self.tools = self.tools or PlotTools(self, plot, self.enlarge)
        self.tools.attach(plot, enlarged=plot is self.enlarged)
        return self.tools

    def _follow(self) -> None:
        if self.tools and self.tools.isVisible():
            self._attach(self.tools.plot)

    def _show_menu(self, plot: Plot, position: QPoint) -> None:
        if not plot.figure.absent:
            self._attach(plot).show_menu(position, enlarged=plot is self.enlarged)

    def _scroll_into_view(self) -> None:
        page = self._context.page
        if content := page.widget():
            top = self.mapTo(content, QPoint()).y()
            page.verticalScrollBar().setValue(top - MARGIN)

    def _rearrange(self) -> None:
        self.updateGeometry()
        self._place()

    def _place(self) -> None:
        places = self._places(self.width())
        for plot in self._plots.values():
            if plot in places:
                plot.setGeometry(places[plot])
            plot.setVisible(plot in places)
        self._follow()

    def _places(self, width: int) -> dict[Plot, QRect]:
        page = self._context.page.viewport().height() - _HINT_HEIGHT
        if self.enlarged:
            return {self.enlarged: QRect(0, 0, width, max(page - 2 * MARGIN, _SHORTEST))}
        places, top = {}, 0
        for size, group in groupby(self._plots.values(), lambda plot: plot.figure.size):
            run = list(group)
            across = _columns(size, len(run), width)
            gap = TIGHT if size == "small" else MARGIN
            each = (width - gap * (across - 1)) // across
            if size == "half" and len(run) == 1:
                each = min(each, 620)
            for start in range(0, len(run), across):
                row = run[start : start + across]
                height = max(_height(plot.figure, each, page, len(run) > across) for plot in row)
                for column, plot in enumerate(row):
                    places[plot] = QRect(column * (each + gap), top, each, height)
                top += height + min(gap, GAP)
        return places


def _columns(size: str, count: int, width: int) -> int:
    if size == "small":
        return math.ceil(math.sqrt(count))
    return 2 if size == "half" and count > 1 and width >= 2 * _NARROWEST_HALF else 1


def _height(figure: Figure, width: int, page: int, stacked: bool) -> int:
    if figure.size == "small":
        return min(width, 240)
    share = (page - _HEADROOM - GAP) // 2 if stacked and figure.size == "half" else 2 * page // 3
    usual = max(min(share, 3 * width // 4, 420), _SHORTEST)
    count = min(len(figure.y.categories), _MOST_CATEGORIES)
    if any(isinstance(mark, Tiles) for mark in figure.marks):
        return max(min(count * 44, usual), count * CATEGORY_HEIGHT) + _AXES_HEIGHT + 30
    if not count:
        return usual
    # A few categories need no tall plot, and many get a line each.
    return max(min(count * 36 + _AXES_HEIGHT, usual), count * CATEGORY_HEIGHT + _AXES_HEIGHT, 130)

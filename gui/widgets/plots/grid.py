"""Figures that follow each other, side by side, sized so that four can be seen together."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from itertools import groupby

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from core.report.figures import Figure, Tiles
from core.report.scene import Key, scene_of
from gui.dialogs.export_figure import FigureDialog, copy_figure
from gui.theme import GAP, MARGIN, TIGHT, scaled, theme
from gui.widgets.plots.axes import CATEGORY_HEIGHT, LARGEST_SMALL
from gui.widgets.plots.legend import paint_keys, place_keys
from gui.widgets.plots.plot import Plot
from gui.widgets.plots.style import write
from gui.widgets.plots.tools import PlotTools
from gui.widgets.report.context import Context
from gui.widgets.report.parts import discard, figure_font, numbered
from gui.widgets.shorthand import LEFT

_NARROWEST_HALF = 250
_SHORTEST = 176
_PLOTS_A_TURN = 6
_HINT_HEIGHT = 20
_HEADROOM = 50  # of the page, left for the margin and a line of controls or notices
_AXES_HEIGHT = 72
_MOST_CATEGORIES = 60  # beyond them, only some are named until the plot is zoomed
_HINT = "Click or drag to select rows  ·  Ctrl+wheel to zoom  ·  Right-drag to pan"


class FigureGrid(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._plots: dict[Hashable, Plot] = {}
        self._figures: dict[Hashable, Figure] = {}
        self._enlarged: Hashable | None = None
        self._next_turn = QTimer(self, singleShot=True, interval=1)
        self._next_turn.timeout.connect(self._catch_up)
        self.tools: PlotTools | None = None
        context.page_resized.connect(self._rearrange)

    @property
    def plots(self) -> list[Plot]:
        """Those that show their figure already."""
        return [self._plots[key] for key in self._figures if self._is_ready(key)]

    @property
    def enlarged(self) -> Plot | None:
        return self._plots.get(self._enlarged)

    def display(self, figures: Sequence[Figure]) -> None:
        """Each figure goes to the plot that had its name, or else to one that is left over."""
        subjects = set(map(_subject, self._figures.values()))
        self._figures = dict(zip(numbered(f.name for f in figures), figures, strict=True))
        if self._enlarged not in self._figures:
            self._enlarged = None
        self.updateGeometry()
        self._catch_up()
        changed = [key for key, figure in self._figures.items() if _subject(figure) not in subjects]
        if changed and self._context.seeks_figure:
            self._context.seeks_figure = False
            self._reveal(changed[0])

    def enlarge(self, plot: Plot) -> None:
        """Gives the plot the whole page, or takes it back."""
        key = next(key for key, other in self._plots.items() if other is plot)
        self._enlarged = None if self._enlarged else key
        self._rearrange()
        self._attach(plot)
        plot.setFocus()
        self._reveal(key)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        bottom = max((place.bottom() for place in self._places(width).values()), default=0)
        return bottom + 1 + scaled(_HINT_HEIGHT) * (self._has_hint + bool(self._shared_legend))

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
        line = QRectF(0, self.height() - scaled(_HINT_HEIGHT), self.width(), scaled(_HINT_HEIGHT))
        with QPainter(self) as painter:
            painter.setFont(figure_font(self.font(), -2))
            if self._has_hint:
                painter.setPen(QColor(theme.colours.muted))
                write(painter, line, _HINT, LEFT)
                line.translate(0, TIGHT - scaled(_HINT_HEIGHT))
            keys = self._shared_legend
            paint_keys(painter, keys, place_keys(keys, painter.fontMetrics(), line, lines=1))

    @property
    def _shared_legend(self) -> Sequence[Key]:
        """Small plots have no room for a legend each."""
        small = [f for f in self._figures.values() if f.size == "small" and not self._enlarged]
        return max((scene_of(figure).legend for figure in small), key=len, default=())

    @property
    def _has_hint(self) -> bool:
        return any(scene_of(figure).linked for figure in self._figures.values())

    def _is_ready(self, key: Hashable) -> bool:
        return key in self._plots and self._plots[key].figure is self._figures.get(key)

    def _catch_up(self) -> None:
        """A few plots at a time, those in view first, so that hundreds do not stall the window."""
        places, seen = self._places(self.width()), self.visibleRegion().boundingRect()
        behind = [key for key in self._figures if not self._is_ready(key)]
        behind.sort(key=lambda key: key not in places or not seen.intersects(places[key]))
        spare = [key for key in self._plots if key not in self._figures]
        for key in behind[:_PLOTS_A_TURN]:
            if key not in self._plots and spare:
                self._plots[key] = self._plots.pop(spare.pop())
                self._plots[key].zoomed = False
            elif key not in self._plots:
                self._plots[key] = self._make(self._figures[key])
            self._plots[key].display(self._figures[key])
        if len(behind) > _PLOTS_A_TURN:
            self._next_turn.start()
        else:
            for key in spare:
                discard(self._plots.pop(key))
        self.update()
        self._place()

    def _make(self, figure: Figure) -> Plot:
        plot = Plot(self._context, figure)
        plot.setParent(self)
        plot.pointed_at.connect(self._offer_tools)
        plot.view_changed.connect(self._follow)
        plot.menu_requested.connect(self._show_menu)
        plot.enlarge_requested.connect(self.enlarge)
        plot.copy_requested.connect(self._copy)
        return plot

    def _copy(self, plot: Plot) -> None:
        copy_figure(self._context.state, self._matrix_around(plot) or plot.figure)

    def _export(self, plot: Plot) -> None:
        matrix = self._matrix_around(plot)
        FigureDialog(self._context.state, plot.figure, matrix, self.window()).open()

    def _matrix_around(self, plot: Plot) -> list[Figure]:
        small = [f for f in self._figures.values() if f.size == "small" and not self._enlarged]
        return small if plot.figure in small else []

    def _offer_tools(self, plot: Plot) -> None:
        if not (self.tools and self.tools.isVisible() and self.tools.plot is plot):
            self._attach(plot)

    def _attach(self, plot: Plot) -> PlotTools:
        self.tools = self.tools or PlotTools(self, plot, self.enlarge, self._export)
        self.tools.attach(plot, enlarged=plot is self.enlarged)
        return self.tools

    def _follow(self) -> None:
        if self.tools and self.tools.plot not in self.plots:
            self.tools.hide()
        elif self.tools and self.tools.isVisible():
            self._attach(self.tools.plot)

    def _show_menu(self, plot: Plot, position: QPoint) -> None:
        if not plot.figure.absent:
            self._attach(plot).show_menu(position, enlarged=plot is self.enlarged)

    def _reveal(self, key: Hashable) -> None:
        """Scrolls no further than it takes, once the page has been laid out."""

        def scroll() -> None:
            page, place = self._context.page, self._places(self.width()).get(key, QRect())
            top = self.mapTo(page.viewport(), place.topLeft()).y() - MARGIN
            below = top + place.height() + MARGIN + scaled(_HINT_HEIGHT) - page.viewport().height()
            bar = page.verticalScrollBar()
            bar.setValue(bar.value() + min(top, max(below, 0)))

        QTimer.singleShot(20, self, scroll)

    def _rearrange(self) -> None:
        self.updateGeometry()
        self.update()
        self._place()

    def _place(self) -> None:
        places = self._places(self.width())
        for key, plot in self._plots.items():
            if key in places:
                plot.setGeometry(places[key])
            plot.setVisible(key in places and self._is_ready(key))
        self._follow()

    def _places(self, width: int) -> dict[Hashable, QRect]:
        page = self._context.page.viewport().height() - scaled(_HINT_HEIGHT)
        if self._enlarged:
            return {self._enlarged: QRect(0, 0, width, max(page - 2 * MARGIN, scaled(_SHORTEST)))}
        places, top = {}, 0
        for size, group in groupby(self._figures, lambda key: self._figures[key].size):
            run = list(group)
            across = _columns(size, len(run), width)
            gap = TIGHT if size == "small" else MARGIN
            each = (width - gap * (across - 1)) // across
            if size == "half" and len(run) == 1:
                each = min(each, 620)
            for start in range(0, len(run), across):
                row = run[start : start + across]
                height = max(
                    _height(self._figures[key], each, page, len(run) > across) for key in row
                )
                for column, key in enumerate(row):
                    places[key] = QRect(column * (each + gap), top, each, height)
                top += height + min(gap, GAP)
        return places


def _subject(figure: Figure) -> Hashable:
    return figure.title, figure.x.label, figure.y.label


def _columns(size: str, count: int, width: int) -> int:
    if size == "small":
        return math.ceil(math.sqrt(count))
    least = scaled(scaled(_NARROWEST_HALF))  # who wants larger text would sooner scroll than squint
    return 2 if size == "half" and count > 1 and width >= 2 * least else 1


def _height(figure: Figure, width: int, page: int, stacked: bool) -> int:
    if figure.size == "small":
        return min(width, LARGEST_SMALL)
    share = (page - _HEADROOM - GAP) // 2 if stacked and figure.size == "half" else 2 * page // 3
    usual = max(min(share, 3 * width // 4, 420), scaled(_SHORTEST))
    count = min(len(figure.y.categories), _MOST_CATEGORIES)
    if any(isinstance(mark, Tiles) for mark in figure.marks):
        return (
            max(min(count * 44, usual), count * scaled(CATEGORY_HEIGHT)) + scaled(_AXES_HEIGHT) + 30
        )
    if not count:
        return usual
    # A few categories need no tall plot, and many get a line each.
    return max(
        min(count * 36 + scaled(_AXES_HEIGHT), usual),
        count * scaled(CATEGORY_HEIGHT) + scaled(_AXES_HEIGHT),
        130,
    )

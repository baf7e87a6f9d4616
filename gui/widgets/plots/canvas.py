"""One figure on screen, with its view and its selected rows. `plot` adds the gestures."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QHideEvent, QPainter, QPixmap, QResizeEvent
from shiboken6 import isValid

from core.arrays import Mask
from core.report.figures import Band, Bars, Figure, Intervals, Line, Points, Rule, Tiles
from core.report.labels import Label, place_labels
from core.report.raster import Frame
from core.report.scene import Scene, scene_of
from gui.theme import MARGIN, WIDE, scaled, theme
from gui.widgets.plots import marks
from gui.widgets.plots.axes import TITLE_HEIGHT, Axes
from gui.widgets.plots.clouds import Cloud, is_dense
from gui.widgets.plots.labels import ink_of, paint_labels
from gui.widgets.plots.points import paint_points, paint_selected
from gui.widgets.plots.style import measurer
from gui.widgets.report.context import Context

_DEEPEST_ZOOM = 1e4
_WIDEST_ZOOM = 10


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    view_changed = Signal()

    def __init__(self, context: Context, figure: Figure) -> None:
        super().__init__(background=None)
        self.context = context
        self.figure = figure
        self.content: Scene = scene_of(figure)
        self.zoomed = False
        self.held_rule: tuple[int, float] | None = None  # which rule is dragged, and to where
        self._clouds: dict[Points, Cloud] = {}
        self.labels: list[Label] = []
        self._selection: Mask | None = None
        self._backdrop: tuple[Hashable, QPixmap] | None = None
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        # Left to itself, each plot's scene has the whole window painted for its own changes.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.view = pg.ViewBox(enableMenu=False, enableMouse=False)
        self.view.disableAutoRange()
        self.axes = Axes(self.view, context.page.font())
        for item in (self.view, *self.axes.items.values()):
            self.addItem(item)
        context.state.selection_changed.connect(self._follow_selection)
        theme.changed.connect(self._restyle)
        self._follow_selection()

    @property
    def frame(self) -> Frame:
        (left, right), (low, high) = self.view.viewRange()
        top, bottom = (low, high) if self.view.yInverted() else (high, low)
        return Frame(left, right, top, bottom, self.axes.area.width(), self.axes.area.height())

    @property
    def rules(self) -> list[Rule]:
        rules = [mark for mark in self.content.marks if isinstance(mark, Rule)]
        if self.held_rule and self.held_rule[0] < len(rules):
            index, value = self.held_rule
            rules[index] = replace(rules[index], value=value)
        return rules

    def display(self, figure: Figure) -> None:
        """The zoom stays while the axes mean the same, and the new data still reach into it."""
        same_axes = (figure.x, figure.y) == (self.figure.x, self.figure.y)
        self.figure, self.content = figure, scene_of(figure)
        self.setAccessibleName(figure.title or f"{figure.y.label} against {figure.x.label}")
        self.setAccessibleDescription(figure.absent or figure.help)
        kept, dense = self._clouds, filter(is_dense, self.content.marks)
        self._clouds = {
            mark: kept.pop(mark) if mark in kept else Cloud(self.context.state.jobs, self._redraw)
            for mark in dense
            if isinstance(mark, Points)
        }
        for cloud in kept.values():
            cloud.abandon()
        for item in self.axes.items.values():
            item.setVisible(not figure.absent)
        self.view.invertY(bool(figure.y.categories))
        spans = zip(self.view.viewRange(), (self.content.x, self.content.y), strict=True)
        overlaps = all(old[0] < new[1] and new[0] < old[1] for old, new in spans)
        if self.held_rule or (self.zoomed and same_axes and overlaps):
            self._lay_out()
        else:
            self.reset_view()

    def reset_view(self) -> None:
        self.zoomed = False
        self.view.setRange(xRange=self.content.x, yRange=self.content.y, padding=0)
        self._lay_out()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """A factor above 1 magnifies. `about` is in pixels from the corner of the marks' area."""
        frame, (low, high) = self.frame, self.content.x
        current = (high - low) / (frame.right - frame.left)
        finest = min(_DEEPEST_ZOOM, *(_resolution(*s) for s in (self.content.x, self.content.y)))
        factor = min(max(current * factor, 1 / _WIDEST_ZOOM), finest) / current
        centre = None if about is None else (frame.x_at(about.x()), frame.y_at(about.y()))
        self.view.scaleBy((1 / factor, 1 / factor), centre)
        self._depart()

    def pan(self, pixels: QPointF) -> None:
        frame = self.frame
        self.view.translateBy(
            (frame.left - frame.x_at(pixels.x()), frame.top - frame.y_at(pixels.y()))
        )
        self._depart()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if hasattr(self, "axes"):  # the base class resizes itself while it is being built
            self._lay_out()

    def hideEvent(self, event: QHideEvent) -> None:
        """Images are quick to make again, and what they are made from is as large as the data."""
        self._backdrop = None
        for cloud in self._clouds.values():
            cloud.abandon()

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        self._order_clouds()
        editions = tuple(cloud.edition for cloud in self._clouds.values())
        key = (self._selection is None, editions, self.devicePixelRatioF())
        if not self._backdrop or self._backdrop[0] != key:
            self._backdrop = key, self._paint_backdrop()
            self.labels = self._place_labels(self._backdrop[1])
        painter.drawPixmap(0, 0, self._backdrop[1])

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        if self.figure.absent:
            return
        frame = self.frame
        painter.save()
        self._enter_area(painter)
        points = [mark for mark in self.content.marks if isinstance(mark, Points)]
        for mark in points:
            if self._selection is not None and mark in self._clouds:
                self._clouds[mark].paint(painter, frame, selected=True)
            elif self._selection is not None:
                paint_selected(painter, mark, frame, self._selection)
        for other in self.content.marks:
            if isinstance(other, Line):
                marks.paint_line(painter, other, frame, edged=bool(self._clouds))
            elif isinstance(other, Intervals):
                marks.paint_intervals(painter, other, frame)
        for rule in self.rules:
            marks.paint_rule(painter, rule, frame)
        paint_labels(painter, self.labels)
        self.paint_gesture(painter)
        painter.restore()

    def paint_gesture(self, painter: QPainter) -> None:
        """Draws on top of everything, in the coordinates of the marks' area."""

    def _paint_backdrop(self) -> QPixmap:
        """All that lies under the selected points, kept for as long as only they change."""
        ratio, frame = self.devicePixelRatioF(), self.frame
        pixmap = QPixmap(self.size() * ratio)
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(QColor(theme.colours.surface))
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.axes.paint(painter, self.figure, self.content, frame, self.size())
            if self.figure.absent:
                self._paint_absence(painter)
                return pixmap
            self._enter_area(painter)
            for mark in self.content.marks:
                if isinstance(mark, Tiles):
                    marks.paint_tiles(painter, mark, frame)
                elif isinstance(mark, Band):
                    marks.paint_band(painter, mark, frame)
                elif isinstance(mark, Bars):
                    marks.paint_bars(painter, mark, frame, slim=bool(self.figure.y.categories))
                elif isinstance(mark, Points):
                    self._paint_points(painter, mark, frame)
        return pixmap

    def _place_labels(self, backdrop: QPixmap) -> list[Label]:
        picture = backdrop.toImage().scaled(self.size()).copy(self.axes.area)
        measure = measurer(QFontMetrics(self.axes.font))
        return place_labels(self.content.marks, self.frame, measure, lambda: ink_of(picture))

    def _paint_points(self, painter: QPainter, points: Points, frame: Frame) -> None:
        faded = self._selection is not None and points.rows is not None
        if points in self._clouds:
            painter.setOpacity(0.5 if faded else 1)
            self._clouds[points].paint(painter, frame)
            painter.setOpacity(1)
        else:
            paint_points(painter, points, frame, faded=faded)

    def _paint_absence(self, painter: QPainter) -> None:
        box = QRectF(self.rect()).adjusted(
            0, scaled(TITLE_HEIGHT) * bool(self.figure.title), -MARGIN, -4
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.colours.window))
        painter.drawRoundedRect(box, 6, 6)
        painter.setPen(QColor(theme.colours.muted))
        if self.figure.size != "small":
            painter.setFont(self.context.page.font())
            box.adjust(WIDE, 0, -WIDE, 0)
        wrapped = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(box, wrapped, self.figure.absent)

    def _enter_area(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.axes.font)
        painter.setClipRect(self.axes.area, Qt.ClipOperation.IntersectClip)
        painter.translate(self.axes.area.topLeft())

    def _depart(self) -> None:
        self.zoomed = True
        self._lay_out()

    def _lay_out(self) -> None:
        self.axes.lay_out(self.figure, self.content, self.size(), steady=self.zoomed)
        self._backdrop = None
        self.viewport().update()
        self.view_changed.emit()

    def _restyle(self) -> None:
        self.axes.restyle()
        self._lay_out()

    def _redraw(self) -> None:
        if isValid(self):  # an image can arrive after its tab was closed
            self.viewport().update()

    def _order_clouds(self) -> None:
        for points, cloud in self._clouds.items():
            cloud.want(points, self.frame, self._selection if points.rows is not None else None)

    def _follow_selection(self) -> None:
        selection, linked = self.context.state.selection, self.content.linked
        self._selection = selection if selection.any() else None
        if self.isVisible() and any(map(is_dense, linked)):
            self._order_clouds()  # which ask to be painted when their images are ready
        elif linked:
            self.viewport().update()


def _resolution(low: float, high: float) -> float:
    """How far a span can be magnified before its ends are too close to tell apart."""
    return max((high - low) / (1e-12 * max(abs(low), abs(high))), 1)

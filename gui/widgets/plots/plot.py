"""A plot's gestures: hovering, clicking, brushing, panning, zooming and dragging a rule."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from core.arrays import Mask
from core.report.controls import Action
from core.report.figures import Figure
from core.report.scene import natural, straight
from core.report.shapes import rule_pixel
from gui.theme import theme, tint
from gui.widgets.plain import plain_tooltip
from gui.widgets.plots import picking
from gui.widgets.plots.canvas import Canvas
from gui.widgets.plots.style import pen
from gui.widgets.report.context import Context
from gui.widgets.shorthand import ENTER
from gui.widgets.speech import say

ZOOM_STEP = 1.4
_LEAST_DRAG = 4
_EXTENDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_ARROWS = {
    Qt.Key.Key_Left: QPointF(30, 0),
    Qt.Key.Key_Right: QPointF(-30, 0),
    Qt.Key.Key_Up: QPointF(0, 30),
    Qt.Key.Key_Down: QPointF(0, -30),
}


@dataclass
class _Drag:
    kind: Literal["brush", "pan", "rule"]
    start: QPointF
    last: QPointF
    kept: Mask | None  # the selection that this one extends
    moved: bool = False


class Plot(Canvas):
    pointed_at = Signal(object)
    menu_requested = Signal(object, QPoint)
    enlarge_requested = Signal(object)
    copy_requested = Signal(object)

    def __init__(self, context: Context, figure: Figure) -> None:
        self._drag: _Drag | None = None
        self._hovered: picking.Hit | None = None
        self.panning = False  # whether a plain drag pans, and does not select
        super().__init__(context, figure)
        context.settled.connect(self._let_rule_go)

    def display(self, figure: Figure) -> None:
        self._hovered = None
        super().display(figure)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            if event.pos().y() < self.axes.area.top():
                tip = "\n".join(filter(None, [self.figure.title, self.figure.help]))
                QToolTip.showText(event.globalPos(), plain_tooltip(tip), self)
            return True
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom(1 + event.value(), self._inner(event.position()))
            return True
        return bool(super().viewportEvent(event))

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.pointed_at.emit(self)  # its buttons show which plot the keys go to

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hover(None)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(ZOOM_STEP ** (event.angleDelta().y() / 180), self._inner(event.position()))
            event.accept()
        else:
            event.ignore()  # the page scrolls

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard:  # the right button also pans
            self.menu_requested.emit(self, event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self._inner(event.position())
        kept = self.context.state.selection if event.modifiers() & _EXTENDING else None
        left = event.button() == Qt.MouseButton.LeftButton
        if self._drag:
            return
        if left and (index := self._rule_at(point)) is not None:
            self.held_rule = index, self.rules[index].value
            self._drag = _Drag("rule", point, point, None)
        else:
            brushes = left and not self.panning and self.content.linked
            self._drag = _Drag("brush" if brushes else "pan", point, point, kept)
        self._hover(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.position().y() < self.axes.area.top():
            self.enlarge_requested.emit(self)
        elif self.zoomed and event.button() == Qt.MouseButton.LeftButton:
            self.reset_view()
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, drag = self._inner(event.position()), self._drag
        if drag is None:
            self.pointed_at.emit(self)
            self._point_at(point, event.globalPosition().toPoint())
            return
        drag.moved |= drag.kind == "rule" or (point - drag.start).manhattanLength() >= _LEAST_DRAG
        if not drag.moved:
            return
        step, drag.last = point - drag.last, point
        if drag.kind == "pan":
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.pan(step)
        elif drag.kind == "rule":
            self._move_rule(point)
        else:
            self._select_inside(QRectF(drag.start, point).normalized(), drag.kept)
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.buttons() or not (drag := self._drag):
            return
        self._drag = None
        self.viewport().unsetCursor()
        self.viewport().update()
        if drag.kind == "rule":
            self.context.drop()
            if not self.context.waiting:
                self._let_rule_go()
        elif not drag.moved and event.button() == Qt.MouseButton.RightButton:
            self.menu_requested.emit(self, event.globalPosition().toPoint())
        elif not drag.moved and event.button() == Qt.MouseButton.LeftButton:
            self._click(drag.start, drag.kept)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            event.setAccepted(event.matches(keys.SelectAll) or event.matches(keys.Copy))
            return True
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_all()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit(self)
        elif key == Qt.Key.Key_Escape and self.context.state.selection.any():
            self._drag = self._drag if self.held_rule else None
            self.clear_selection()
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom(1 / ZOOM_STEP if key == Qt.Key.Key_Minus else ZOOM_STEP)
        elif key == Qt.Key.Key_0:
            self.reset_view()
        elif key in _ARROWS and self.zoomed and not shifted:
            self.pan(_ARROWS[key])
        elif key in _ARROWS and (shifted or _ARROWS[key].x()):  # plain Up and Down scroll the page
            self._step(-_ARROWS[key])
        elif key == Qt.Key.Key_Space and self._hovered:
            self._choose(self._hovered, adding=True)
        elif key in ENTER:
            self.enlarge_requested.emit(self)
        else:
            event.ignore()

    def select_all(self) -> None:
        if self.content.linked:
            self._select_inside(None, None)

    def clear_selection(self) -> None:
        if (selection := self.context.state.selection).any():
            self.context.state.select(np.zeros_like(selection))

    def paint_gesture(self, painter: QPainter) -> None:
        if self._hovered:
            painter.setPen(pen(QColor(theme.colours.text), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self._hovered.pixel(self.frame), 5.5, 5.5)
        if self._drag and self._drag.kind == "brush" and self._drag.moved:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(QColor(theme.colours.accent))
            painter.setBrush(tint(theme.colours.accent, 0.1))
            painter.drawRect(QRectF(self._drag.start, self._drag.last).normalized())

    def _inner(self, position: QPointF) -> QPointF:
        return position - QPointF(self.axes.area.topLeft())

    def _in_view(self, point: QPointF) -> bool:
        area = QRectF(0, 0, self.axes.area.width(), self.axes.area.height())
        return area.contains(point) and not self.figure.absent

    def _rule_at(self, point: QPointF) -> int | None:
        for index, rule in enumerate(self.rules):
            at = point.x() if rule.axis == "x" else point.y()
            if rule.dragged and abs(at - rule_pixel(rule, self.frame)) <= picking.REACH + 2:
                return index
        return None

    def _tile_action(self, point: QPointF) -> Action | None:
        found = picking.tile_at(self.content, self.frame, point)
        return found[0].clicked(*found[1:]) if found and found[0].clicked else None

    def _point_at(self, point: QPointF, on_screen: QPoint) -> None:
        shape, hit, tip = Qt.CursorShape.ArrowCursor, None, ""
        if not self._in_view(point):
            self._hover(None)
        elif (index := self._rule_at(point)) is not None:
            upright = self.rules[index].axis == "x"
            shape = Qt.CursorShape.SizeHorCursor if upright else Qt.CursorShape.SizeVerCursor
        elif hit := picking.nearest(self.content, self.frame, point):
            tip = picking.describe_point(hit, self.figure, self.context.state)
        else:
            tip = picking.describe_mark(self.figure, self.content, self.frame, point)
            if self._tile_action(point) is not None:
                shape = Qt.CursorShape.PointingHandCursor
            elif self.panning:
                shape = Qt.CursorShape.OpenHandCursor
            elif self.content.linked:
                shape = Qt.CursorShape.CrossCursor
        self.viewport().setCursor(shape)
        self._hover(hit)
        if point.y() >= 0:  # above, the title has a tooltip of its own
            QToolTip.showText(on_screen + QPoint(6, 0), plain_tooltip(tip), self)

    def _hover(self, hit: picking.Hit | None) -> None:
        if hit != self._hovered:
            self._hovered = hit
            self.viewport().update()

    def _step(self, towards: QPointF) -> None:
        if hit := picking.next_point(self.content, self.frame, self._hovered, towards):
            self._hover(hit)
            tip = picking.describe_point(hit, self.figure, self.context.state)
            place = hit.pixel(self.frame).toPoint() + self.axes.area.topLeft()
            QToolTip.showText(self.viewport().mapToGlobal(place), plain_tooltip(tip), self)
            say(self, tip)

    def _choose(self, hit: picking.Hit, *, adding: bool) -> None:
        state, rows = self.context.state, hit.rows
        if len(rows) and rows.max() < len(state.selection):
            selection = state.selection.copy() if adding else np.zeros_like(state.selection)
            selection[rows] = not selection[rows].all()
            state.select(selection)

    def _click(self, point: QPointF, kept: Mask | None) -> None:
        if not self._in_view(point):
            return
        if (hit := picking.nearest(self.content, self.frame, point)) and len(hit.rows):
            self._choose(hit, adding=kept is not None)
        elif (action := self._tile_action(point)) is not None:
            self.context.perform(f"Choose in “{self.figure.title}”", action)
        elif kept is None and self.content.linked and not self.panning and not self.zoomed:
            self.clear_selection()  # but not when zoomed, where it may begin a double click

    def _select_inside(self, box: QRectF | None, kept: Mask | None) -> None:
        state = self.context.state
        rows = picking.rows_inside(self.content, self.frame, box, len(state.selection))
        state.select(rows if kept is None or len(kept) != len(rows) else rows | kept)

    def _move_rule(self, point: QPointF) -> None:
        if not self.held_rule or self.held_rule[0] >= len(self.rules):
            return
        index, frame = self.held_rule[0], self.frame
        rule = self.rules[index]
        if rule.axis == "x":
            axis, at = self.figure.x, frame.x_at(min(max(point.x(), 0), frame.width))
        else:
            axis, at = self.figure.y, frame.y_at(min(max(point.y(), 0), frame.height))
        value = natural(at, axis)
        if axis.limits:
            value = min(max(value, min(axis.limits)), max(axis.limits))
        self.held_rule = index, straight(value, axis)
        if rule.dragged:
            self.context.drag(f"Drag in “{self.figure.title}”", rule.dragged(value))

    def _let_rule_go(self) -> None:
        """It stays where it was dropped until the report agrees, and so never jumps back."""
        if self.held_rule and not self._drag:
            self.held_rule = None
            self.viewport().update()

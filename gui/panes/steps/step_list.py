"""Steps as numbered, wrapping lines, each with whatever went wrong beneath it."""

from __future__ import annotations

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QDropEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from gui.theme import GAP, TIGHT, theme
from gui.widgets.plain import plain_tooltip, shortened
from gui.widgets.shorthand import Index

PROBLEM = Qt.ItemDataRole.AccessibleDescriptionRole
_SKIPPED = Qt.ItemDataRole.UserRole
_GUTTER = 28
_LONGEST = 240
_WRAPPED = Qt.TextFlag.TextWordWrap


class StepList(QListWidget):
    dragged = Signal(int, int)  # a step's position, and where it is to go

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("steps")
        self.setAccessibleName("Preparation steps")
        self.setItemDelegate(_StepPainter(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setWordWrap(True)  # so that a new width lays the items out again
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragDropMode(QListWidget.DragDropMode.DragDrop)

    def add_step(self, description: str, problem: str, skipped: bool) -> None:
        item = QListWidgetItem(shortened(description, _LONGEST), self)
        item.setData(PROBLEM, shortened(f"Skipped. {problem}" if skipped else problem, _LONGEST))
        item.setData(_SKIPPED, skipped)
        item.setToolTip(plain_tooltip(f"{description}\n{problem}".strip()))

    def dropEvent(self, event: QDropEvent) -> None:
        """The list is redrawn from the document, so Qt itself must move nothing."""
        event.setDropAction(Qt.DropAction.IgnoreAction)
        if event.source() is self:
            point = event.position().toPoint()
            target = self.indexAt(point)
            below = point.y() > self.visualRect(target).center().y()
            gap = target.row() + below if target.isValid() else self.count()
            self.dragged.emit(self.currentRow(), gap - (gap > self.currentRow()))
        self.setState(QListWidget.State.NoState)
        self.viewport().update()


class _StepPainter(QStyledItemDelegate):
    def __init__(self, view: StepList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self._text_boxes(index, 0)[-1][0].bottom() + GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, skipped = theme.colours, index.data(_SKIPPED)
        area = option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent_wash))
            painter.drawRoundedRect(area.adjusted(TIGHT, 1, -TIGHT, -1), 6, 6)
        painter.setPen(QColor(colours.muted))
        gutter = QRect(0, area.top() + GAP, _GUTTER - GAP, area.height())
        painter.drawText(gutter, Qt.AlignmentFlag.AlignRight, str(index.row() + 1))
        inks = (colours.muted, colours.error) if skipped else (colours.text, colours.warning)
        for (box, text, flags), ink in zip(self._text_boxes(index, area.top()), inks, strict=False):
            painter.setPen(QColor(ink))
            painter.drawText(box, flags, text)
        painter.restore()

    def _text_boxes(self, index: Index, top: int) -> list[tuple[QRect, str, int]]:
        metrics, width = self._view.fontMetrics(), self._view.viewport().width() - _GUTTER - GAP
        boxes, top = [], top + GAP
        for text in filter(None, (index.data(), index.data(PROBLEM))):
            room, flags = QRect(_GUTTER, top, width, 0), int(_WRAPPED)
            if metrics.boundingRect(room, flags, text).width() > width:  # one very long word
                flags = int(Qt.TextFlag.TextWrapAnywhere)
            room.setHeight(metrics.boundingRect(room, flags, text).height())
            boxes.append((room, text, flags))
            top = room.bottom() + TIGHT
        return boxes

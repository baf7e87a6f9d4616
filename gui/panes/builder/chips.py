"""A wrapping list of chips, drawn by a delegate so that hundreds cost no more than a few."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygon,
)
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from gui.theme import GAP, MARGIN, TIGHT, theme
from gui.widgets.plain import plain_tooltip
from gui.widgets.shorthand import Index

_BUTTON_WIDTH = 16
_SPACING = 2
_HOW_TO_ADD = "Double-click variables to add them, or drag them here."


@dataclass(frozen=True)
class Chip:
    text: str
    detail: str = ""  # fainter, after the text
    problem: str = ""


class ChipList(QListWidget):
    """A click selects a chip or lets it go, so that choosing two needs no keyboard."""

    menu_requested = Signal(int, QPoint)
    removal_requested = Signal(list)
    addition_requested = Signal()

    def __init__(self, name: str, *, menus: bool, lines: int = 2) -> None:
        super().__init__()
        self.chips: Sequence[Chip] = ()
        self.menus = menus
        self.hint = _HOW_TO_ADD
        self.setObjectName("chips")
        self.setAccessibleName(name)
        self.setItemDelegate(_ChipDelegate(self))
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setSpacing(_SPACING)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setMinimumHeight(lines * (self.fontMetrics().height() + MARGIN) + MARGIN)
        theme.changed.connect(self.viewport().update)

    def show_chips(self, chips: Sequence[Chip]) -> None:
        if chips == self.chips:
            return
        before, row = set(self.chips), self.currentRow()
        scrolled = self.verticalScrollBar().value()
        self.clear()
        self.chips = chips
        for chip in chips:
            item = QListWidgetItem(chip.text, self)
            item.setToolTip(plain_tooltip(chip.problem or f"{chip.text} {chip.detail}".strip()))
        self.setCurrentRow(min(row, len(chips) - 1), self.selectionModel().SelectionFlag.NoUpdate)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        added = [row for row, chip in enumerate(chips) if chip not in before]
        if 0 < len(added) < len(chips):
            self.scrollToItem(self.item(added[-1]))

    def show_hint(self, hint: str) -> None:
        """What the list says while it is empty, if not the usual."""
        self.hint = hint or _HOW_TO_ADD
        self.viewport().update()

    def selected_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def chip_rect(self, row: int) -> QRect:
        return self.visualRect(self.model().index(row, 0))

    def buttons(self, chip: QRect) -> tuple[QRect, QRect]:
        """Where a chip's menu arrow and its cross are."""
        line = self.fontMetrics().height() + GAP
        cross = QRect(chip.right() - _BUTTON_WIDTH, chip.top(), _BUTTON_WIDTH, line)
        arrow = QRect(cross)
        arrow.setWidth(_BUTTON_WIDTH if self.menus else 0)
        arrow.moveRight(cross.left() - 1)
        return arrow, cross

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        point = event.position().toPoint()
        row = self.indexAt(point).row()
        arrow, cross = self.buttons(self.chip_rect(row))
        if row < 0:
            self.clearSelection()
            if not self.chips:
                self.addition_requested.emit()
        elif cross.contains(point):
            self.removal_requested.emit([row])
        elif arrow.contains(point):
            self._request_menu(row)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignored, or a double click on a cross would also remove the chip that moves under it."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Ignored, or a slip of the hand would select a neighbour."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        self._request_menu(self.indexAt(event.pos()).row() if by_mouse else self.currentRow())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Delete | Qt.Key.Key_Backspace if self.currentRow() >= 0:
                self.removal_requested.emit(self.selected_rows() or [self.currentRow()])
            case Qt.Key.Key_Return | Qt.Key.Key_Enter if self.chips and self.menus:
                self._request_menu(self.currentRow())
            case Qt.Key.Key_Return | Qt.Key.Key_Enter | Qt.Key.Key_Plus | Qt.Key.Key_Insert:
                self.addition_requested.emit()
            case Qt.Key.Key_Escape:
                self.clearSelection()
            case _:
                super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.chips:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.colours.muted))
                area = self.viewport().rect().adjusted(MARGIN, 0, -MARGIN, 0)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area, flags, self.hint)

    def _request_menu(self, row: int) -> None:
        if row >= 0 and self.menus:
            corner = self.viewport().mapToGlobal(self.chip_rect(row).bottomLeft())
            self.menu_requested.emit(row, corner)


class _ChipDelegate(QStyledItemDelegate):
    def __init__(self, view: ChipList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        view, chip = self._view, self._view.chips[index.row()]
        metrics = view.fontMetrics()
        text = metrics.horizontalAdvance(f"{chip.text}  {chip.detail}".rstrip())
        wanted = GAP + max(text, _BUTTON_WIDTH) + _SPACING + _BUTTON_WIDTH * (1 + view.menus)
        bar = view.verticalScrollBar().sizeHint().width()
        room = view.maximumViewportSize().width() - bar - 3 * _SPACING
        lines = 2 if chip.detail and wanted > room else 1
        return QSize(min(wanted, room), lines * metrics.height() + GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, chip = theme.colours, self._view.chips[index.row()]
        selected = QStyle.StateFlag.State_Selected in option.state
        hovered = QStyle.StateFlag.State_MouseOver in option.state
        focused = QStyle.StateFlag.State_HasFocus in option.state and (
            QStyle.StateFlag.State_KeyboardFocusChange in option.state
        )
        fill, ink, faint = colours.raised, colours.text, colours.muted
        if selected:
            fill, ink, faint = colours.accent, colours.on_accent, colours.on_accent
        elif chip.problem:
            fill, ink = colours.surface, colours.error
        edge = ink if focused or chip.problem else colours.accent if hovered else fill

        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(edge))
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

        arrow, cross = self._view.buttons(option.rect)
        area = QRect(option.rect)
        area.setLeft(area.left() + GAP)
        area.setRight(arrow.left() + 1)
        metrics = self._view.fontMetrics()
        stacked = area.height() >= 2 * metrics.height()
        if stacked:
            area.adjust(0, TIGHT, 0, -TIGHT - metrics.height())
        for text, colour in ((chip.text, ink), (chip.detail, faint)):
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
            painter.setPen(QColor(colour))
            painter.drawText(
                area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown
            )
            if stacked:
                area.translate(0, metrics.height())
                area.setRight(option.rect.right() - TIGHT)
            else:
                area.setLeft(area.left() + metrics.horizontalAdvance(shown + "  "))

        painter.setPen(QPen(QColor(faint), 1.3, c=Qt.PenCapStyle.RoundCap))
        if self._view.menus:
            points = [QPoint(-2, -1), QPoint(1, 2), QPoint(4, -1)]
            painter.drawPolyline(QPolygon(points).translated(arrow.center() + QPoint(1, 1)))
        middle = cross.center() + QPoint(0, 1)
        for reach in (QPoint(3, 3), QPoint(3, -3)):
            painter.drawLine(middle - reach, middle + reach)
        painter.restore()

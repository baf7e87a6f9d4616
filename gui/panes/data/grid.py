"""The grid's mouse, keys and scrolling."""

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from gui.panes.data.geometry import ROW_NUMBERS, Geometry, Span
from gui.panes.data.painting import Picture
from gui.panes.data.selection import Selection
from gui.panes.data.sheet import HEADING, Place, Sheet, Sorting
from gui.theme import theme
from gui.widgets.plain import plain_tooltip
from gui.widgets.report.parts import figure_font
from gui.widgets.speech import describe_current

Modifier = Qt.KeyboardModifier
_LONGEST_TOOLTIP = 1000


class Grid(QAbstractScrollArea):
    edit_requested = Signal(object)  # a Place
    find_requested = Signal()
    menu_requested = Signal(QPoint, bool)  # where on the screen, and whether for whole columns

    def __init__(self, sheet: Sheet, selection: Selection) -> None:
        super().__init__()
        self.setObjectName("grid")
        self.setAccessibleName("Data")
        self.setFont(figure_font(self.font()))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._sheet, self._selection = sheet, selection
        self.places = Geometry(self, sheet)
        self._hovered: int | None = None
        self._cursor_marked = False  # even without the focus
        self._resizing: Span | None = None
        self._dragged_to: QPoint | None = None
        self._creep = QTimer(self, interval=40)  # a drag held beyond the edge keeps scrolling
        self._creep.timeout.connect(self._drag)
        sheet.changed.connect(self._fit_scroll_bars)
        sheet.reordered.connect(self._start_over)
        selection.changed.connect(self.viewport().update)
        selection.moved.connect(self._follow_cursor)
        selection.arrived.connect(self.show_selected)
        theme.changed.connect(self.viewport().update)
        theme.text_resized.connect(self._follow_text_size)
        selection.changed.connect(self._describe_cursor)
        sheet.changed.connect(self._describe_cursor)

    def keep_cursor_marked(self, marked: bool) -> None:
        self._cursor_marked = marked
        self.viewport().update()

    def event(self, event: QEvent) -> bool:
        """Here, the keys that find a variable find in the data."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Find):
            if event.type() == QEvent.Type.KeyPress:
                self.find_requested.emit()
            event.accept()
            return True
        return super().event(event)

    def reset(self) -> None:
        self.places.dragged_widths.clear()
        self.horizontalScrollBar().setValue(0)
        self.verticalScrollBar().setValue(0)

    def reveal(self, place: Place) -> None:
        if place.line != HEADING:
            self._reveal_line(place.line)
        self._reveal_column(place.column)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setFont(self.font())
            picture = Picture(painter, self._sheet, self.places, self._selection)
            marked = self.hasFocus() or self._cursor_marked
            picture.paint(self.viewport().rect(), self._hovered, marked)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bars()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover(None)
        elif isinstance(event, QHelpEvent):
            text = self.tooltip_at(event.pos())
            QToolTip.showText(event.globalPos(), plain_tooltip(text), self.viewport())
            return True
        return super().viewportEvent(event)

    def tooltip_at(self, point: QPoint) -> str:
        sheet, place = self._sheet, self.places.place_at(point)
        if place.column == ROW_NUMBERS:
            return "Select all" if place.line == HEADING else sheet.omission(sheet.row(place.line))
        column = sheet.column(place.column)
        if self.places.on_sort_button(point):
            return "Sort"
        if place.line == HEADING:
            spare = "Add a column" if place.column == sheet.last.column else ""
            return f"{column.name}\n{column.label}".strip() if column else spare
        if not column or place.line >= sheet.line_count:
            return ""
        return f"{sheet.text(place)[:_LONGEST_TOOLTIP] or 'Missing'}\n{sheet.remark(place)}".strip()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        point = event.position().toPoint()
        place = self.places.place_at(point)
        if grip := self.places.grip_at(point):
            self._resizing = grip
        elif self.places.on_sort_button(point):
            self._sort_next_way(self._sheet.names[place.column])
        elif place == (HEADING, self._sheet.last.column):
            self.edit_requested.emit(place)
        else:
            self._dragged_to = point
            if event.modifiers() & Modifier.ShiftModifier:
                self._selection.extend(place)
            else:
                self._select(place, adding=bool(event.modifiers() & Modifier.ControlModifier))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._resizing:
            self.places.resize(self._resizing.column, point.x() - self._resizing.left)
            self._fit_scroll_bars()
        elif self._dragged_to is not None:
            self._dragged_to = point
            if not self._creep.isActive():
                self._creep.start()
            if self.viewport().rect().contains(point):
                self._drag()
        else:
            place, shapes = self.places.place_at(point), Qt.CursorShape
            self._hover(place.column if place.line == HEADING else None)
            gripping = self.places.grip_at(point)
            self.viewport().setCursor(shapes.SplitHCursor if gripping else shapes.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._resizing = self._dragged_to = None
        self._creep.stop()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        place, last = self.places.place_at(point), self._sheet.last
        inside = 0 <= place.column <= last.column and place.line <= last.line
        if grip := self.places.grip_at(point):
            self.places.dragged_widths.pop(self._sheet.names[grip.column], None)
            self._fit_scroll_bars()
        elif self.places.on_sort_button(point) or event.modifiers():
            self.mousePressEvent(event)
        elif inside and event.button() == Qt.MouseButton.LeftButton:
            self.edit_requested.emit(place)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        selection, point = self._selection, event.pos()
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.reveal(selection.cursor)
            point, heading = self.places.rect(selection.cursor).center(), selection.whole_columns
        else:
            place = self.places.place_at(point)
            heading = place.line == HEADING
            if not self._is_selected(place):
                self._select(place)
        self.menu_requested.emit(self.viewport().mapToGlobal(point), heading)

    def _follow_text_size(self) -> None:
        self.setFont(figure_font(self.font()))
        self.places.measure_again()
        self._fit_scroll_bars()

    def _describe_cursor(self) -> None:
        describe_current(self, self._sheet.spoken(self._selection.reach))

    def _is_selected(self, place: Place) -> bool:
        selection = self._selection
        if place.column != ROW_NUMBERS and place.column not in selection.columns:
            return False
        if place.line == HEADING or selection.whole_columns:
            return selection.whole_columns
        row = self._sheet.row(place.line)
        return row < len(selection.mask) and bool(selection.mask[row])

    def _select(self, place: Place, *, adding: bool = False) -> None:
        across, down = place.column == ROW_NUMBERS, place.line == HEADING
        cursor = Place(
            self.places.top if down else place.line,
            self.horizontalScrollBar().value() if across else place.column,
        )
        self._selection.start(cursor, across=across, down=down, adding=adding and not down)

    def _drag(self) -> None:
        if self._dragged_to is None:
            return
        line, column = self.places.place_at(self._dragged_to)
        if line == HEADING:
            line = self.places.top - 1
        if column == ROW_NUMBERS:
            column = self.horizontalScrollBar().value() - 1
        if (line, column) != self._selection.reach:
            self._selection.extend(Place(line, column))

    def _sort_next_way(self, name: str) -> None:
        ways = [Sorting(name, False), Sorting(name, True), None]
        now = self._sheet.sorting
        self._sheet.sort(ways[ways.index(now) + 1] if now and now in ways else ways[0])

    def _hover(self, column: int | None) -> None:
        if column != self._hovered:
            self._hovered = column
            self.viewport().update()

    def _fit_scroll_bars(self) -> None:
        last, page = self._sheet.last, self.places.page
        self.horizontalScrollBar().setRange(0, self.places.first_that_shows(last.column))
        self.horizontalScrollBar().setPageStep(max(1, len(self.places.spans()) - 1))
        self.verticalScrollBar().setRange(0, max(0, last.line + 1 - page))
        self.verticalScrollBar().setPageStep(page)
        self.viewport().update()

    def _follow_cursor(self, place: Place) -> None:
        """A cell that is half in view must not slide away from under the pointer."""
        point, view = self._dragged_to, self.viewport()
        over_line = point is not None and self.places.heading_height <= point.y() < view.height()
        over_column = point is not None and self.places.gutter <= point.x() < view.width()
        if not (self._selection.whole_columns or over_line):
            self._reveal_line(place.line)
        if not (self._selection.whole_rows or over_column):
            self._reveal_column(place.column)

    def _reveal_line(self, line: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(min(max(bar.value(), line + 1 - self.places.page), line))

    def _reveal_column(self, column: int) -> None:
        bar = self.horizontalScrollBar()
        bar.setValue(min(max(bar.value(), self.places.first_that_shows(column)), column))

    def _start_over(self) -> None:
        """Selected rows stay selected in a new order, but a block of cells has lost its shape."""
        selection, first = self._selection, Place(0, self._selection.cursor.column)
        self.verticalScrollBar().setValue(0)
        if selection.whole_rows or selection.whole_columns:
            selection.place_cursor(first, keeping_columns=True)
        else:
            selection.start(first)

    def show_selected(self) -> None:
        """Stays put if a selected row is in view, and otherwise goes to the first."""
        lines, top, page = (
            self._sheet.lines_of(self._selection.mask),
            self.places.top,
            self.places.page,
        )
        in_view = lines[top : top + page]
        line = top + int(in_view.argmax()) if in_view.any() else int(lines.argmax())
        if not in_view.any():
            self.verticalScrollBar().setValue(line - (page - 1) // 2)
        self._selection.place_cursor(Place(line, self._selection.cursor.column))

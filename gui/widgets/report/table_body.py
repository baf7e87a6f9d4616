"""The cells of a table, painted: ruled as in a journal, with decimal points in line."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFontMetrics,
    QFontMetricsF,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from core.report.blocks import Table
from core.report.controls import Action
from core.report.formatting import ABSENT, counted, why_absent
from gui.theme import theme
from gui.widgets.eliding import told_apart
from gui.widgets.plain import plain_tooltip
from gui.widgets.report.context import Context
from gui.widgets.report.parts import figure_font
from gui.widgets.report.plain_table import spoken_cell
from gui.widgets.report.table_layout import (
    PADDING,
    ColumnPlace,
    measure_columns,
    place_columns,
    widest,
)
from gui.widgets.shorthand import ARROWS, LEFT, RIGHT
from gui.widgets.speech import describe_current

MOST_ROWS_UNSCROLLED = 40
_SCROLLED_ROWS = 16
_HEADING = -1
_UNCLIPPED = LEFT | Qt.TextFlag.TextDontClip
_ELIDE = Qt.TextElideMode.ElideMiddle  # long names often differ only at the end


class TableBody(QAbstractScrollArea):
    """A long table scrolls under its headings, and a wide one beside its first column."""

    def __init__(self, context: Context, table: Table) -> None:
        super().__init__()
        self._context = context
        self.table = table
        self.columns: list[ColumnPlace] = []
        self._measured: list[ColumnPlace] = []
        self._pointed: tuple[int, int] | None = None
        self._font = figure_font(self.font())
        self._heading_font = figure_font(self.font(), -1, strong=True)
        self._row_height = QFontMetrics(self._font).height() + PADDING
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setMinimumWidth(1)
        self.setMouseTracking(True)
        self.horizontalScrollBar().setSingleStep(20)

    def display(self, table: Table) -> None:
        self.table = table
        self._pointed = None
        size = f"{counted(table.row_count, 'row')}, {counted(len(table.shown_fields), 'column')}"
        self.setAccessibleDescription(f"Table of {size}. Arrow keys read its cells.")
        metrics = QFontMetrics(self._font), QFontMetrics(self._heading_font)
        self._measured = measure_columns(table, *metrics)
        self._lay_out()

    @property
    def ruled_width(self) -> int:
        right = self.columns[-1].right + PADDING if self.columns else 0
        return min(right, self.viewport().width())

    def cell_rect(self, row: int, index: int) -> QRect:
        """Row -1 is the headings."""
        column = self.columns[index]
        shift = 0 if self._is_frozen(index) else self.horizontalScrollBar().value()
        line = 0 if row == _HEADING else row - self.verticalScrollBar().value() + 1
        return QRect(
            column.left - shift, line * self._row_height + 2, column.width, self._row_height
        )

    def tip_at(self, point: QPoint) -> str:
        if not (place := self._cell_at(point)):
            return ""
        row, column = place[0], self.columns[place[1]]
        font = self._heading_font if row == _HEADING else self._font
        text = self._text(row, column)
        cut = text if QFontMetrics(font).horizontalAdvance(text) > column.width else ""
        if row == _HEADING:
            return "\n".join(filter(None, [cut, column.field.explanation]))
        cell = column.field.cells[row]
        exact = f"{cell:.12g}" if isinstance(cell, float) and text != ABSENT else ""
        return why_absent(column.field, cell) or exact or cut

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._measured:
            self._lay_out()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tooltip(self.tip_at(event.pos())), self)
            return True
        if event.type() == QEvent.Type.Leave:
            self._point_at(None)
        return super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._cell_at(event.position().toPoint()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._point_at(self._cell_at(event.position().toPoint()))
            self._activate()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.table.row_count and key in ARROWS:
            self._step(*ARROWS[key])
        elif self._pointed and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._activate()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, width = theme.colours, self.ruled_width
        first = self.verticalScrollBar().value()
        exposed = event.rect()
        lines = range(
            exposed.top() // self._row_height - 2, exposed.bottom() // self._row_height + 1
        )
        rows = [first + line for line in lines if 0 <= line < self._shown_rows]
        with QPainter(self.viewport()) as painter:
            painter.fillRect(exposed, QColor(colours.surface))
            self._paint_pointed(painter)
            for index, column in enumerate(self.columns):
                left = 0 if self._is_frozen(index) else self._frozen_width
                painter.setClipRect(left, 0, width, self.height())
                if self.cell_rect(_HEADING, index).left() > width:
                    break
                if self.cell_rect(_HEADING, index).right() >= left:
                    self._paint_column(painter, index, column, rows)
            painter.setClipping(False)
            bottom = (self._shown_rows + 1) * self._row_height + 3
            painter.fillRect(0, self._row_height + 1, width, 1, QColor(colours.border))
            if (footer := self.table.footer_from) and footer in rows:
                top = self.cell_rect(footer, 0).top()
                painter.fillRect(0, top, width, 1, QColor(colours.border))
            for y in (0, bottom):
                painter.fillRect(0, y, width, 1, QColor(colours.muted))

    def _paint_column(
        self, painter: QPainter, index: int, column: ColumnPlace, rows: list[int]
    ) -> None:
        plain, muted = QColor(theme.colours.text), QColor(theme.colours.muted)
        align = LEFT if column.is_text else RIGHT
        painter.setFont(self._heading_font)
        painter.setPen(muted)
        heading = painter.fontMetrics().elidedText(column.field.heading, _ELIDE, column.width)
        painter.drawText(self.cell_rect(_HEADING, index), align, heading)
        painter.setFont(self._font)
        metrics = QFontMetricsF(self._font)
        short = {}
        if column.is_text:
            texts = (self._text(row, column) for row in self._rows_in_view)
            short = told_apart(texts, painter.fontMetrics(), column.width)
        for row in rows:
            text, rect = self._text(row, column), QRectF(self.cell_rect(row, index))
            painter.setPen(muted if text == ABSENT else plain)
            if column.is_text:
                text = short[text]
            else:
                whole = metrics.horizontalAdvance(column.format.whole_part(text))
                rect.moveLeft(rect.left() + max(column.width - column.fraction - whole, -PADDING))
            painter.drawText(rect, _UNCLIPPED, text)

    def _paint_pointed(self, painter: QPainter) -> None:
        if self._pointed and self._pointed[0] != _HEADING:
            cell = self.cell_rect(*self._pointed).adjusted(-PADDING, 0, PADDING, 0)
            line = QRect(0, cell.top(), self.ruled_width, cell.height())
            painter.fillRect(line, QColor(theme.colours.window))
            if self._action() is not None or self.hasFocus():
                painter.fillRect(cell, QColor(theme.colours.accent_wash))

    @property
    def _shown_rows(self) -> int:
        count = self.table.row_count
        return count if count <= MOST_ROWS_UNSCROLLED else _SCROLLED_ROWS

    @property
    def _rows_in_view(self) -> range:
        first = self.verticalScrollBar().value()
        return range(first, first + self._shown_rows)

    @property
    def _frozen_width(self) -> int:
        return self.columns[0].right + PADDING if self._is_frozen(0) else 0

    def _is_frozen(self, index: int) -> bool:
        return index == 0 and self.columns[0].is_text

    def _text(self, row: int, column: ColumnPlace) -> str:
        field = column.field
        return field.heading if row == _HEADING else column.format.text(field.cells[row])

    def _lay_out(self) -> None:
        across, down = self.horizontalScrollBar(), self.verticalScrollBar()
        down.setRange(0, self.table.row_count - self._shown_rows)
        down.setPageStep(self._shown_rows)
        beside = down.sizeHint().width() if down.maximum() else 0
        room = self.width() - beside
        self.columns = place_columns(self._measured, room)
        across.setRange(0, max(self.columns[-1].right + PADDING - room, 0))
        across.setPageStep(room)
        bar = across.sizeHint().height() if across.maximum() else 0
        self.setFixedHeight((self._shown_rows + 1) * self._row_height + 4 + bar)
        self.setMaximumWidth(widest(self._measured) + beside)
        self.viewport().update()

    def _cell_at(self, point: QPoint) -> tuple[int, int] | None:
        line = (point.y() - 2) // self._row_height
        row = _HEADING if line <= 0 else self.verticalScrollBar().value() + line - 1
        if row >= self.table.row_count or point.x() > self.ruled_width:
            return None
        ends = (self.cell_rect(row, index).right() + PADDING for index in range(len(self.columns)))
        return next(((row, index) for index, end in enumerate(ends) if point.x() <= end), None)

    def _point_at(self, cell: tuple[int, int] | None) -> None:
        if cell != self._pointed:
            self._pointed = cell
            shape = Qt.CursorShape
            idle = self._action() is None
            self.viewport().setCursor(shape.ArrowCursor if idle else shape.PointingHandCursor)
            self.viewport().update()

    def _step(self, down: int, across: int) -> None:
        row, index = self._pointed or (-down, -across)
        row = min(max(row + down, 0), self.table.row_count - 1)
        index = min(max(index + across, 0), len(self.columns) - 1)
        rows, columns = self.verticalScrollBar(), self.horizontalScrollBar()
        rows.setValue(min(max(rows.value(), row - self._shown_rows + 1), row))
        columns.setValue(self.columns[index].right + PADDING - self.viewport().width())
        self._point_at((row, index))
        page = self._context.page
        middle = page.viewport().mapFromGlobal(
            self.mapToGlobal(self.cell_rect(row, index).center())
        )
        page.ensureVisible(0, page.verticalScrollBar().value() + middle.y(), 0, self._row_height)
        describe_current(self, spoken_cell(self.table, row, index))

    def _action(self) -> Action | None:
        if not self._pointed or self._pointed[0] == _HEADING or not self.table.clicked:
            return None
        return self.table.clicked(self._pointed[0], self.columns[self._pointed[1]].field.key)

    def _activate(self) -> None:
        if (action := self._action()) is not None:
            self._context.choose_cell(self.table, action)

"""Paints all that is in view in one pass, at a cost that does not depend on the table's size."""

import numpy as np
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from core.data.cells import cell_texts
from core.data.dataset import Column, Kind
from core.report.formatting import ABSENT
from gui.icons import icon
from gui.panes.data.geometry import ICON, SORT_BUTTON, Geometry, Look, Span
from gui.panes.data.selection import Selection
from gui.panes.data.sheet import Sheet
from gui.theme import GAP, TIGHT, scaled, theme, tint

_ELIDE = Qt.TextElideMode.ElideRight
_ELIDE_NAME = Qt.TextElideMode.ElideMiddle
_MARK = 7
_LONGEST = 400  # characters; more never fit


class Picture:
    """One frame."""

    def __init__(
        self, painter: QPainter, sheet: Sheet, geometry: Geometry, selection: Selection
    ) -> None:
        self._painter, self._sheet = painter, sheet
        self._geometry, self._selection = geometry, selection
        self._metrics = geometry.metrics
        self._font = painter.font()
        self._spans = geometry.spans()
        self._gutter, self._height = geometry.gutter, geometry.line_height
        self._first_y = geometry.heading_height
        self._right = self._spans[-1].left + self._spans[-1].width
        top, mask = geometry.top, selection.mask
        self._rows: list[int] = sheet.rows(top, top + geometry.page + 1).tolist()
        self._line_count = min(geometry.page + 1, sheet.last.line + 1 - top)
        self._causes = [sheet.omission(row) for row in self._rows]
        self._selected = [row < len(mask) and bool(mask[row]) for row in self._rows]
        self._baseline = (self._height - self._metrics.height()) // 2 + self._metrics.ascent()
        self._ink = ("", False)

    def paint(self, area: QRect, hovered: int | None, focused: bool) -> None:
        self._painter.fillRect(area, QColor(theme.colours.surface))
        self._ground(area.width())
        self._rules(area.width())
        self._row_numbers()
        for span in self._spans:
            self._heading(span, span.column == hovered)
            self._cells(span)
        self._margin_notes(area.width())
        cursor = self._geometry.rect(self._selection.cursor)
        if focused and cursor.top() >= self._first_y:
            self._painter.setPen(QPen(QColor(theme.colours.accent), 2))
            self._painter.drawRect(cursor.adjusted(0, 0, -1, -1))

    def _y(self, line: int) -> int:
        return self._first_y + line * self._height

    def _write(self, x: int, y: int, text: str, colour: str, italic: bool = False) -> None:
        if (colour, italic) != self._ink:
            self._ink = (colour, italic)
            font = QFont(self._font)
            font.setItalic(italic)
            self._painter.setFont(font)
            self._painter.setPen(QColor(colour))
        self._painter.drawText(x, y + self._baseline, text)

    def _fitted(self, text: str, room: int) -> str:
        return self._metrics.elidedText(" ".join(text[:_LONGEST].splitlines()), _ELIDE, room)

    def _ground(self, width: int) -> None:
        colours, fill = theme.colours, self._painter.fillRect
        frame, wash = QColor(colours.window), QColor(colours.accent_wash)
        faint = tint(wash, 0.4)
        fill(0, 0, width, self._first_y, frame)
        fill(0, self._first_y, self._gutter, self._line_count * self._height, frame)
        columns = self._selection.columns
        chosen = [span for span in self._spans if span.column in columns]
        left, run = chosen[0].left if chosen else 0, sum(span.width for span in chosen)
        if self._selection.whole_columns:
            fill(left, 0, run, self._first_y, wash)
        for line, (cause, selected) in enumerate(zip(self._causes, self._selected, strict=True)):
            y = self._y(line)
            if cause:
                fill(0, y, width, self._height, QColor(colours.raised))
            if selected:
                fill(0, y, self._right, self._height, faint)
                fill(0, y, self._gutter, self._height, wash)
                fill(0, y, 2, self._height, QColor(colours.selected))
            if selected or self._selection.whole_columns:
                fill(left, y, run, self._height, wash)

    def _rules(self, width: int) -> None:
        fill, bottom = self._painter.fillRect, self._y(self._line_count)
        border, faint = QColor(theme.colours.border), tint(theme.colours.border, 0.5)
        for line in range(1, self._line_count + 1):
            fill(0, self._y(line) - 1, self._right, 1, faint)
        for span in self._spans:
            fill(span.left + span.width - 1, 0, 1, bottom, faint)
        fill(0, self._first_y - 1, width, 1, border)
        fill(self._gutter - 1, 0, 1, bottom, border)

    def _row_numbers(self) -> None:
        muted = theme.colours.muted
        for line, row in enumerate(self._rows):
            number = f"{row + 1:,}"
            width = self._metrics.horizontalAdvance(number)
            x, y = self._gutter - GAP - width, self._y(line)
            self._write(x, y, number, theme.colours.text if self._selected[line] else muted)
            if self._causes[line]:
                self._painter.fillRect(x - 2, y + self._height // 2, width + 4, 1, QColor(muted))
        if self._line_count > len(self._rows):
            spare = QRect(self._gutter - GAP - 12, self._y(len(self._rows)), 12, self._height)
            icon("plus", "muted").paint(self._painter, spare)

    def _heading(self, span: Span, hovered: bool) -> None:
        sheet, painter = self._sheet, self._painter
        badge = QRect(span.left + GAP - 2, 0, scaled(ICON), self._first_y)
        if span.column == len(sheet.names):
            icon("plus", "muted").paint(painter, badge)
            return
        name, column = sheet.names[span.column], sheet.column(span.column)
        if column:
            icon(f"kind-{column.kind}", "muted").paint(painter, badge)
        button = QRect(span.left + span.width - scaled(SORT_BUTTON), 0, scaled(ICON), self._first_y)
        if sheet.sorting and sheet.sorting.name == name:
            way = "descending" if sheet.sorting.descending else "ascending"
            icon(f"sort-{way}", "accent").paint(painter, button)
        elif hovered and column:
            icon("sort", "muted").paint(painter, button)
        x = badge.right() + TIGHT + 1
        caption = self._metrics.elidedText(" ".join(name.split()), _ELIDE_NAME, button.left() - x)
        self._write(x, 2, caption, theme.colours.text)

    def _cells(self, span: Span) -> None:
        colours, sheet = theme.colours, self._sheet
        column, typed = sheet.column(span.column), sheet.typed.get(span.column, {})
        known = [row for row in self._rows if row < sheet.data.row_count]
        contents = _contents(column, known) if column else {}
        look, numeric = self._geometry.look(span.column), not column or column.kind is Kind.NUMERIC
        for line, row in enumerate(self._rows):
            y, content = self._y(line), typed.get(row, contents.get(row))
            ink = colours.muted if self._causes[line] else colours.text
            if isinstance(content, float):
                self._number(span, y, look, content, ink)
            elif content is not None:
                stray = column is not None and row in column.stray and row not in typed
                ink = colours.warning if stray else ink if content else colours.muted
                text = self._fitted(content or ABSENT, span.width - 2 * GAP)
                slack = span.width - 2 * GAP - self._metrics.horizontalAdvance(text)
                self._write(span.left + GAP + slack * numeric, y, text, ink, italic=stray)
            if column and row in column.originals:
                self._mark_corrected(span.left + span.width - 1, y)

    def _number(self, span: Span, y: int, look: Look, value: float, ink: str) -> None:
        advance, room = self._metrics.horizontalAdvance, span.width - 2 * GAP
        whole, fraction = look.digits.parts(value)
        text = whole + fraction
        width = advance(text)
        slack = room - max(width, advance(whole) + look.fraction_width)
        if width > room:  # decimals may go, but never a digit that says how large the number is
            keeps_size = "e" not in fraction and abs(value) >= 1 and advance(f"{whole}.…") <= room
            text = self._fitted(text, room) if keeps_size else "#" * max(1, room // advance("#"))
        self._write(span.left + GAP + max(slack, 0), y, text, ink)

    def _mark_corrected(self, right: int, y: int) -> None:
        corner = [QPoint(right - _MARK, y), QPoint(right, y), QPoint(right, y + _MARK)]
        self._painter.save()
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(theme.colours.accent))
        self._painter.drawPolygon(corner)
        self._painter.restore()

    def _margin_notes(self, width: int) -> None:
        """Beside the table, where there is room, each omitted row says why."""
        if (spare := self._spans[-1]).column == len(self._sheet.names):
            for line, cause in enumerate(self._causes):
                if cause:
                    text = self._fitted(cause, width - spare.left - 2 * GAP)
                    self._write(spare.left + GAP, self._y(line), text, theme.colours.muted, True)


def _contents(column: Column, rows: list[int]) -> dict[int, float | str]:
    """Numbers as they are, and anything else as text, which is empty for a missing cell."""
    if column.kind is not Kind.NUMERIC:
        return dict(zip(rows, cell_texts(column, np.array(rows, dtype=np.intp)), strict=True))
    values = zip(rows, column.values[rows].tolist(), strict=True)
    return {row: value if value == value else column.stray.get(row, "") for row, value in values}

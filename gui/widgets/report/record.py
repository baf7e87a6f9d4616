"""A table of one row, painted as headings over their values."""

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from core.report.blocks import Table
from core.report.formatting import why_absent
from gui.theme import GAP, theme
from gui.widgets.plain import plain_tooltip
from gui.widgets.report.context import Context
from gui.widgets.report.parts import figure_font
from gui.widgets.report.table_layout import PADDING, FieldSketch, sketch

_SPACING = 26


class RecordBody(QWidget):
    def __init__(self, context: Context, table: Table) -> None:
        super().__init__()
        self._context = context
        self.table = table
        self._fonts = figure_font(self.font(), -1), figure_font(self.font(), 2)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def display(self, table: Table) -> None:
        self.table = table
        entries = [entry for entry in sketch(table).fields if entry.field.cells[0] is not None]
        self.setAccessibleDescription("; ".join(": ".join(_texts(entry)) for entry in entries))
        self.updateGeometry()
        self.update()

    def tip_at(self, point: QPoint) -> str:
        if not (entry := self._entry_at(point)):
            return ""
        return why_absent(entry.field, entry.field.cells[0]) or entry.field.explanation

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() for _, place in self._places(width)), default=0) + GAP

    def sizeHint(self) -> QSize:
        return QSize(1, self.heightForWidth(self.width()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tooltip(self.tip_at(event.pos())), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        entry = self._entry_at(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and entry and self.table.clicked:
            action = self.table.clicked(0, entry.field.key)
            if action is not None:
                self._context.choose_cell(self.table, action)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours
        styles = [
            (self._fonts[0], colours.muted, Qt.AlignmentFlag.AlignTop),
            (self._fonts[1], colours.text, Qt.AlignmentFlag.AlignBottom),
        ]
        with QPainter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.window))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawRoundedRect(self.rect(), 6, 6)
            for entry, place in self._places(self.width()):
                for text, (font, colour, align) in zip(_texts(entry), styles, strict=True):
                    painter.setFont(font)
                    painter.setPen(QColor(colour))
                    cut = Qt.TextElideMode.ElideRight
                    painter.drawText(
                        place, align, painter.fontMetrics().elidedText(text, cut, place.width())
                    )

    def _entry_at(self, point: QPoint) -> FieldSketch | None:
        places = self._places(self.width())
        return next((entry for entry, place in places if place.contains(point)), None)

    def _places(self, width: int) -> list[tuple[FieldSketch, QRect]]:
        above, below = map(QFontMetrics, self._fonts)
        height, margin = above.height() + below.height() + 2, PADDING + 4
        places, left, top = [], margin, GAP
        for entry in sketch(self.table).fields:
            if entry.field.cells[0] is None:
                continue
            heading, value = _texts(entry)
            needed = max(above.horizontalAdvance(heading), below.horizontalAdvance(value)) + 2
            needed = min(needed, width - 2 * margin)
            if left + needed > width - margin:
                left, top = margin, top + height + GAP
            places.append((entry, QRect(left, top, needed, height)))
            left += needed + _SPACING
        return places


def _texts(entry: FieldSketch) -> tuple[str, str]:
    return entry.field.heading, entry.format.text(entry.field.cells[0])

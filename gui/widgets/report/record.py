"""A table of one row, painted as headings over their values."""

from functools import lru_cache
from itertools import accumulate

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from core.report.blocks import Table
from core.report.formatting import why_absent
from gui.theme import GAP, theme
from gui.widgets.plain import plain_tooltip
from gui.widgets.report.context import Context
from gui.widgets.report.parts import figure_font
from gui.widgets.report.table_layout import PADDING, FieldSketch, sketch

_SPACING, _LEAST_SPACING = 26, 14
_MARGIN = PADDING + 4


class RecordBody(QWidget):
    def __init__(self, context: Context, table: Table) -> None:
        super().__init__()
        self._context = context
        self.table = table
        self._entries: list[FieldSketch] = []
        self._texts: tuple[tuple[str, str], ...] = ()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def display(self, table: Table) -> None:
        self.table = table
        entries = [entry for entry in sketch(table).fields if entry.field.cells[0] is not None]
        self._entries, self._texts = entries, tuple(map(_texts, entries))
        self.setAccessibleDescription("; ".join(map(": ".join, self._texts)))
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
        colours, fonts = theme.colours, self._fonts(self.width())
        styles = [
            (fonts[0], colours.muted, Qt.AlignmentFlag.AlignTop),
            (fonts[1], colours.text, Qt.AlignmentFlag.AlignBottom),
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

    def _fonts(self, width: int) -> tuple[QFont, QFont]:
        """For headings and values. The values are smaller if that keeps them on one line."""
        large, small = ((figure_font(self.font(), -1), figure_font(self.font(), x)) for x in (2, 0))
        fits = [_fits(_widths(fonts, self._texts), width - 2 * _MARGIN) for fonts in (large, small)]
        return small if fits == [False, True] else large

    def _places(self, width: int) -> list[tuple[FieldSketch, QRect]]:
        fonts, room = self._fonts(width), width - 2 * _MARGIN
        height = sum(QFontMetrics(font).height() for font in fonts) + 2
        columns = _columns(_widths(fonts, self._texts), room)
        gap = min((room - sum(columns)) // max(len(columns) - 1, 1), _SPACING)
        lefts = list(accumulate((each + gap for each in columns), initial=_MARGIN))
        places = []
        for index, entry in enumerate(self._entries):
            line, at = divmod(index, len(columns))
            places.append(
                (entry, QRect(lefts[at], GAP + line * (height + GAP), columns[at], height))
            )
        return places


@lru_cache(maxsize=32)  # a layout asks for the height many times over
def _widths(fonts: tuple[QFont, QFont], texts: tuple[tuple[str, str], ...]) -> list[int]:
    above, below = (QFontMetrics(font).horizontalAdvance for font in fonts)
    return [max(above(heading), below(value)) + 2 for heading, value in texts]


def _fits(widths: list[int], room: int) -> bool:
    return sum(widths) + _LEAST_SPACING * (len(widths) - 1) <= room


def _columns(widths: list[int], room: int) -> list[int]:
    """Those of the fewest lines that fit. The lines share the entries evenly."""
    for lines in range(1, len(widths)):
        count = -(-len(widths) // lines)
        if _fits(columns := [max(widths[at::count]) for at in range(count)], room):
            return columns
    return [min(max(widths, default=0), room)]


def _texts(entry: FieldSketch) -> tuple[str, str]:
    return entry.field.heading, entry.format.text(entry.field.cells[0])

"""Paints one variable: its kind, its name, how much is missing and its sketch."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from core.data.sketch import Sketch
from gui.icons import icon
from gui.panes.variables.listing import Listing
from gui.theme import GAP, TIGHT, scaled, theme
from gui.widgets.shorthand import LEFT, RIGHT, Index

HEIGHT = 28
_ICON = 16
_EMPTY = "empty"
_SKETCH_WIDTH, _SKETCH_HEIGHT, _WIDEST_BAR = 36, 14, 9


def kind_button(row: QRect) -> QRect:
    return QRect(row.left() + TIGHT, row.top(), scaled(_ICON) + 2 * TIGHT, row.height())


def missing_share(missing: int, rows: int) -> str:
    """Reads as none, or as all, only when it is."""
    if missing in (0, rows):
        return _EMPTY if missing else ""
    percent = round(100 * missing / rows)
    return "<1%" if percent == 0 else ">99%" if percent == 100 else f"{percent}%"


class VariableRow(QStyledItemDelegate):
    def __init__(self, listing: Listing) -> None:
        super().__init__(listing)
        self._listing = listing

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, scaled(HEIGHT))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column = self._listing.columns[index.row()]
        used = column.name in self._listing.used
        painter.save()
        _paint_ground(painter, option, used)
        button = kind_button(option.rect)
        kind = icon(f"kind-{column.kind}", "accent" if used else "muted")
        kind.paint(painter, button.adjusted(TIGHT, 0, -TIGHT, 0))
        room = option.rect.adjusted(button.width() + TIGHT + 2, 0, -GAP, 0)
        font, small = QFont(option.font), QFont(option.font)
        font.setBold(used)
        small.setPixelSize(scaled(11))
        name = " ".join(column.name.split())
        if sketch := self._listing.sketch(column):
            painter.setFont(small)
            share = missing_share(sketch.missing, len(column.values))
            needed = QFontMetrics(font).horizontalAdvance(name) + GAP + _SKETCH_WIDTH
            needed += painter.fontMetrics().horizontalAdvance(share) + GAP if share else 0
            if needed <= room.width():  # the name matters more
                _paint_sketch(painter, room, sketch)
            ink = theme.colours.muted if share == _EMPTY else theme.colours.warning
            _paint_at_right(painter, room, share, ink)
        painter.setFont(font)
        painter.setPen(QColor(theme.colours.text))
        # Long names often differ only at their ends, as the items of a questionnaire do.
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room.width())
        painter.drawText(room, LEFT, name)
        painter.restore()


def _paint_ground(painter: QPainter, option: QStyleOptionViewItem, used: bool) -> None:
    colours, state = theme.colours, option.state
    ground = QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    if state & QStyle.StateFlag.State_HasFocus:
        painter.setPen(QColor(colours.accent))
    if state & QStyle.StateFlag.State_Selected:
        painter.setBrush(QColor(colours.accent_wash))
    elif state & QStyle.StateFlag.State_MouseOver:
        painter.setBrush(QColor(colours.raised))
    painter.drawRoundedRect(ground, 5, 5)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    if used:
        mark = QRect(option.rect.left() + 1, option.rect.top() + GAP, 2, scaled(HEIGHT) - 2 * GAP)
        painter.fillRect(mark, QColor(colours.accent))


def _paint_sketch(painter: QPainter, room: QRect, sketch: Sketch) -> None:
    """Takes what it uses from the right of `room`, as `_paint_at_right` does."""
    if sketch.level_count is not None:
        count = sketch.level_count
        text = f"{count} level{'s' * (count != 1)}" if count < 100 else f"{count:,}"
        _paint_at_right(painter, room, text, theme.colours.muted)
    elif sketch.bars:
        step, tallest = min(_SKETCH_WIDTH // len(sketch.bars), _WIDEST_BAR), max(sketch.bars)
        left, floor = room.right() - step * len(sketch.bars) + 2, room.center().y() + 7
        for place, count in enumerate(sketch.bars):
            if count:
                height = max(1, round(_SKETCH_HEIGHT * count / tallest))
                bar = QRect(left + place * step, floor - height, step - 1, height)
                painter.fillRect(bar, QColor(theme.colours.points))
        room.setRight(room.right() - _SKETCH_WIDTH - GAP)


def _paint_at_right(painter: QPainter, room: QRect, text: str, colour: str) -> None:
    if text:
        painter.setPen(QColor(colour))
        painter.drawText(room, RIGHT, text)
        room.setRight(room.right() - painter.fontMetrics().horizontalAdvance(text) - GAP)

"""Small pieces that several kinds of block are made of."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QLayout, QToolButton, QWidget

from gui.icons import icon
from gui.theme import FONT_PIXELS, scaled
from gui.widgets.plain import plain_caption, plain_label, plain_tooltip

_ICON_SIDE = 16
_WIDEST_CAPTION = 340


class Glyph(QWidget):
    """An icon that is not a button."""

    def __init__(self, name: str, colour: str, side: int = 16) -> None:
        super().__init__()
        self.setFixedSize(side, side)
        self.display(name, colour)

    def display(self, name: str, colour: str) -> None:
        self._icon = icon(name, colour)
        self.setAccessibleName(name.capitalize())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


def paragraph(text: str = "", role: str = "") -> QLabel:
    """Wraps, can be copied, and never makes the page wider."""
    label = plain_label(text, role, wrap=True)
    label.setMinimumWidth(1)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def tool_button(name: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(name, "muted"))
    button.setIconSize(QSize(scaled(_ICON_SIDE), scaled(_ICON_SIDE)))
    button.setToolTip(plain_tooltip(tip))
    button.setAccessibleName(tip)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: clicked())
    return button


def set_caption(button: QAbstractButton, text: str) -> None:
    """A caption can hold a column's name, and that can be a whole question of a survey."""
    room = scaled(_WIDEST_CAPTION)
    short = button.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)
    button.setText(plain_caption(short))
    button.setToolTip("" if short == text else plain_tooltip(text))


def figure_font(font: QFont, step: int = 0, *, strong: bool = False) -> QFont:
    """The font with digits of equal width, `step` pixels larger at the usual text size."""
    font = QFont(font)
    font.setFeature(QFont.Tag.fromString("tnum"), 1)
    font.setPixelSize(scaled(FONT_PIXELS + step))
    if strong:
        font.setWeight(QFont.Weight.DemiBold)
    return font


def numbered(kinds: Iterable[object]) -> list[Hashable]:
    """Tells equal keys apart by how many came before."""
    seen: dict[object, int] = {}
    keys: list[Hashable] = []
    for kind in kinds:
        seen[kind] = seen.get(kind, -1) + 1
        keys.append((kind, seen[kind]))
    return keys


def discard(widget: QWidget) -> None:
    focused, parent = widget.window().focusWidget(), widget.parentWidget()
    if focused and parent and widget.isAncestorOf(focused):
        parent.setFocus()  # Qt would pass it to some other control, and scroll the page to that
    widget.hide()
    widget.setParent(None)
    widget.deleteLater()


def arrange(layout: QLayout, widgets: Sequence[Any]) -> None:
    """Makes these the layout's widgets, in order, and deletes any others that it held."""
    held = [item.widget() for index in range(layout.count()) if (item := layout.itemAt(index))]
    if held == list(widgets):
        return
    while layout.takeAt(0):
        pass
    for widget in held:
        if widget and widget not in widgets:
            discard(widget)
    for widget in widgets:
        layout.addWidget(widget)
        widget.show()
    layout.invalidate()

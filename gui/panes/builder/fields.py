"""The builder's small widgets, none of which grows with the length of a user's name."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QMenu,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from core.data.dataset import Kind
from gui.icons import icon
from gui.panes.builder.drops import ColumnDrop
from gui.panes.builder.picker import Picker, column_icons
from gui.state import State
from gui.theme import GAP, TIGHT, scaled, theme
from gui.widgets.layouts import row
from gui.widgets.menus import below
from gui.widgets.plain import link_button, plain_caption, plain_label, plain_tooltip, shortened
from gui.widgets.shorthand import ENTER

_ICON_SIDE = 14


def gone(name: str) -> str:
    return f"The data has no column “{name}” any more. Remove it, or choose another."


def heading(title: str, *buttons: QWidget) -> QHBoxLayout:
    line = row(None, plain_label(title, "section"), *buttons, spacing=TIGHT)
    line.setStretch(0, 1)
    return line


def link(text: str, tip: str, clicked: Callable[[], None]) -> QPushButton:
    button = link_button(text)
    button.setToolTip(plain_tooltip(tip))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: clicked())
    return button


def note(role: str = "caption") -> QLabel:
    """Wrapping text, which `show_note` fills."""
    label = plain_label(role=role, wrap=True)
    label.setMinimumWidth(1)
    label.hide()
    return label


def show_note(label: QLabel, text: str) -> None:
    label.setText(text)
    label.setVisible(bool(text))


def add_item(
    menu: QMenu,
    text: str,
    chosen: Callable[[], None],
    ticked: bool | None = None,
    tip: str = "",
    obstacle: str = "",
) -> None:
    action = menu.addAction(plain_caption(shortened(text)))
    action.setCheckable(ticked is not None)
    action.setChecked(bool(ticked))
    _explain(action, tip, obstacle)
    action.triggered.connect(lambda: chosen())


def add_submenu(menu: QMenu, text: str, tip: str, obstacle: str = "") -> QMenu:
    submenu = menu.addMenu(text)
    _explain(submenu.menuAction(), tip, obstacle)
    return submenu


def _explain(action: QAction, tip: str, obstacle: str) -> None:
    action.setEnabled(not obstacle)
    action.setToolTip(plain_tooltip(obstacle or tip))


def new_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setToolTipsVisible(True)
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


def open_below(menu: QMenu, anchor: QWidget) -> None:
    menu.setMinimumWidth(anchor.width())
    menu.popup(below(anchor))


class ValueButton(QPushButton):
    """Shows a value, shortened to fit, and an icon for what a click does."""

    def __init__(self, name: str, icon_name: str = "chevron-down") -> None:
        super().__init__()
        self.value = self._brief = ""
        self._icon_name = icon_name
        self._colour = "text"
        self.setObjectName("value")
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_value(self, value: str, colour: str = "text", tip: str = "", brief: str = "") -> None:
        """`brief` stands in where the value does not fit."""
        self.value, self._colour, self._brief = value, colour, brief or value
        self.setAccessibleDescription(value)
        self.setToolTip(plain_tooltip(tip or value))
        self.update()

    def text_within(self, width: int) -> str:
        metrics = self.fontMetrics()
        text = self.value if metrics.horizontalAdvance(self.value) <= width else self._brief
        return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        area = self.rect().adjusted(GAP, 0, -TIGHT, 0)
        text_area = area.adjusted(0, 0, -scaled(_ICON_SIDE) - TIGHT, 0)
        area.setLeft(area.right() - scaled(_ICON_SIDE) + 1)
        text = self.text_within(text_area.width())
        with QPainter(self) as painter:
            painter.setPen(QColor(getattr(theme.colours, self._colour)))
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
            painter.drawText(text_area, flags, text)
            icon(self._icon_name, "muted").paint(painter, area)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.click()
        else:
            super().keyPressEvent(event)


class ColumnField(ValueButton):
    """One column, which is picked from a list or dropped here."""

    chosen = Signal(object)  # a name, or None

    def __init__(
        self, name: str, state: State, nothing: str, kinds: Sequence[Kind] = tuple(Kind)
    ) -> None:
        super().__init__(name)
        self.column: str | None = None
        self._state, self._nothing, self._kinds = state, nothing, kinds
        self.clicked.connect(self._open)
        ColumnDrop(self, self, lambda names: self.chosen.emit(names[0]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.chosen.emit(None)
        else:
            super().keyPressEvent(event)

    def _open(self) -> None:
        names = column_icons(c for c in self._state.data.columns if c.kind in self._kinds)
        nothing = "" if self.column is None else self._nothing
        picker = Picker(self, names, self.chosen.emit, current=self.column, nothing=nothing)
        picker.open_below(self)

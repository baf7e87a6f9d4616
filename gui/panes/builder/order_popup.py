"""A short list that drops down from a button, to be put in order."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QFrame, QListWidget, QWidget

from gui.panes.builder.fields import heading, link
from gui.panes.builder.picker import drop_down
from gui.theme import TIGHT
from gui.widgets import layouts
from gui.widgets.menus import below
from gui.widgets.plain import plain_label


class OrderPopup(QFrame):
    """Reports the whole order after each move."""

    def __init__(
        self, anchor: QWidget, levels: Sequence[str], moved: Callable[[tuple[str, ...]], None]
    ) -> None:
        super().__init__(anchor, Qt.WindowType.Popup)
        self.setObjectName("picker")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._moved = moved
        self.list = QListWidget()
        self.list.setAccessibleName("Levels, lowest first")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.addItems(levels)
        self.list.setCurrentRow(0)
        self.list.model().rowsMoved.connect(lambda: moved(self._levels))
        up = link("Up", "Moves the selected level up (Alt+Up)", lambda: self._move(-1))
        down = link("Down", "Moves the selected level down (Alt+Down)", lambda: self._move(1))
        reverse = link("Reverse", "Turns the order around", self._reverse)
        QShortcut("Alt+Up", self, up.click)
        QShortcut("Alt+Down", self, down.click)

        layout = layouts.column(self, spacing=TIGHT, margins=2 * TIGHT)
        layout.addLayout(heading("Lowest first", up, down, reverse))
        layout.addWidget(self.list)
        layout.addWidget(plain_label("Drag a level to its place.", "caption"))
        self.list.ensurePolished()
        self.list.doItemsLayout()  # with the padding that the style has only now given its rows
        self.list.setFixedHeight(len(levels) * self.list.sizeHintForRow(0) + TIGHT)
        drop_down(self, below(anchor), anchor.width())
        self.list.setFocus()

    @property
    def _levels(self) -> tuple[str, ...]:
        return tuple(self.list.item(row).text() for row in range(self.list.count()))

    def _move(self, step: int) -> None:
        row = self.list.currentRow()
        if 0 <= row + step < self.list.count():
            self.list.insertItem(row + step, self.list.takeItem(row))
            self.list.setCurrentRow(row + step)
            self._moved(self._levels)

    def _reverse(self) -> None:
        levels = self._levels[::-1]
        self.list.clear()
        self.list.addItems(levels)
        self.list.setCurrentRow(0)
        self._moved(levels)

"""One tab for each analysis of the document, to rename, duplicate, move and close."""

from dataclasses import replace
from functools import partial
from itertools import count
from string import digits

from msgspec import structs
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QTabBar

from core.project.document import Entry
from gui.icons import icon
from gui.state import State
from gui.theme import scaled
from gui.widgets.menus import passing_menu
from gui.widgets.plain import plain_caption, plain_tooltip
from gui.widgets.report.parts import tool_button

_LONGEST_NAME = 100


class _NameField(QLineEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()  # an empty name changes nothing
            self.editingFinished.emit()
        else:
            super().keyPressEvent(event)
        event.accept()  # or the arrow keys would go on to change tab


class EntryTabs(QTabBar):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._renaming: int | None = None
        self.setObjectName("entries")
        self.setAccessibleName("Analyses")
        self.setExpanding(False)
        self.setMovable(True)
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self.name_field = _NameField(self)
        self.name_field.setAccessibleName("Name of the analysis")
        self.name_field.setMaxLength(_LONGEST_NAME)
        self.name_field.hide()
        self.name_field.editingFinished.connect(self._finish_renaming)
        self.currentChanged.connect(self._show)
        self.tabBarDoubleClicked.connect(self._start_renaming)
        self.tabMoved.connect(self._reorder)
        state.changed.connect(self._sync)
        self._sync()

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(self.sizeHint())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        if (index := self.currentIndex() if by_key else self.tabAt(event.pos())) < 0:
            return
        entry = self._state.document.entries[index]
        menu = passing_menu(self)
        menu.addAction(icon("edit"), "Rename", partial(self._start_renaming, index))
        menu.addAction(icon("copy"), "Duplicate", self.duplicate)
        menu.addAction(icon("close"), "Close", partial(self._close, entry.id))
        self.setCurrentIndex(index)
        menu.popup(event.globalPos())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.MiddleButton and index >= 0:
            self._close(self.tabData(index))
        else:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F2:
            self.rename()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def rename(self) -> None:
        self._start_renaming(self.currentIndex())

    def close_current(self) -> None:
        if entry := self._state.current:
            self._close(entry.id)

    def step(self, by: int) -> None:
        if self.count():
            self.setCurrentIndex((self.currentIndex() + by) % self.count())

    def shift(self, by: int) -> None:
        if 0 <= (target := self.currentIndex() + by) < self.count():
            self.moveTab(self.currentIndex(), target)

    def duplicate(self) -> None:
        if not (entry := self._state.current):
            return
        *entries, added = self._state.document.adding(entry.analysis).entries
        taken = {other.name for other in entries}
        names = (f"{entry.name} ({number})" for number in count(2))
        name = next(name for name in names if name not in taken)
        if entry.name.rstrip(digits) == added.name.rstrip(digits):  # Model 1 begets Model 2
            name = added.name
        entries.insert(entries.index(entry) + 1, structs.replace(entry, id=added.id, name=name))
        self._set_entries(f"Duplicate {entry.name}", entries)
        self._state.show_entry(added.id)

    def _sync(self) -> None:
        entries, current = self._state.document.entries, self._state.current
        with QSignalBlocker(self):
            if [self.tabData(index) for index in range(self.count())] != [e.id for e in entries]:
                while self.count():
                    self.removeTab(0)
                for entry in entries:
                    self._add(entry)
            room = scaled(200)
            for index, entry in enumerate(entries):
                name = self.fontMetrics().elidedText(entry.name, Qt.TextElideMode.ElideMiddle, room)
                if self.tabText(index) != plain_caption(name):
                    self.setTabText(index, plain_caption(name))
                tip = f"{entry.name}\nDouble-click to rename; right-click to duplicate."
                self.setTabToolTip(index, plain_tooltip(tip))
            self.setCurrentIndex(entries.index(current) if current else -1)

    def _add(self, entry: Entry) -> None:
        index = self.addTab("")
        self.setTabData(index, entry.id)
        close = tool_button("close", "Close this analysis", partial(self._close, entry.id))
        close.setObjectName("close")
        close.setFixedSize(23, 21)
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the Analysis menu does the same
        self.setTabButton(index, QTabBar.ButtonPosition.RightSide, close)

    def _show(self, index: int) -> None:
        self._state.show_entry(self.tabData(index))

    def _close(self, entry_id: int) -> None:
        entries = list(self._state.document.entries)
        index = [entry.id for entry in entries].index(entry_id)
        closed = entries.pop(index)
        if closed == self._state.current and entries:
            self._state.show_entry(entries[min(index, len(entries) - 1)].id)
        self._state.edit(f"Close {closed.name}", self._state.document.without(entry_id))

    def _reorder(self, source: int, target: int) -> None:
        if current := self._state.current:
            with QSignalBlocker(self._state):  # by default the first is current, whichever that is
                self._state.show_entry(current.id)
        entries = list(self._state.document.entries)
        entries.insert(target, entries.pop(source))
        self._set_entries("Move an analysis", entries)

    def _set_entries(self, label: str, entries: list[Entry]) -> None:
        self._state.edit(label, replace(self._state.document, entries=tuple(entries)))

    def _start_renaming(self, index: int) -> None:
        if index >= 0:
            entry = self._state.document.entries[index]
            self._renaming = entry.id
            self.name_field.setText(entry.name)
            self.name_field.setGeometry(self.tabRect(index).adjusted(2, 3, -2, -3))
            self.name_field.show()
            self.name_field.raise_()
            self.name_field.selectAll()
            self.name_field.setFocus()

    def _finish_renaming(self) -> None:
        document, name = self._state.document, self.name_field.text().strip()
        entry, self._renaming = document.entry(self._renaming), None
        if self.name_field.hasFocus():
            self.setFocus()
        self.name_field.hide()
        if entry and name:
            renamed = document.with_entry(structs.replace(entry, name=name))
            self._state.edit(f"Rename {entry.name}", renamed)

"""Ordering, renaming and merging the levels of a column."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
)

from core.data.dataset import Kind
from core.data.steps import EditLevels
from core.errors import UserError
from gui.dialogs.prepare.form import Form, Incomplete
from gui.theme import GAP, TIGHT
from gui.widgets import layouts
from gui.widgets.plain import plain_label

_LEVEL, _ROWS, _NAME = range(3)
_VALUE = Qt.ItemDataRole.UserRole
_FLAGS = (
    Qt.ItemFlag.ItemIsEnabled
    | Qt.ItemFlag.ItemIsSelectable
    | Qt.ItemFlag.ItemIsEditable
    | Qt.ItemFlag.ItemIsDragEnabled
)


class LevelsForm(Form):
    title = "Edit levels"
    previewed = False
    wanted_width = 560

    def build(self, step: EditLevels) -> None:
        self._start = step
        self._unavailable: UserError | None = None
        self.column = self.add_column(step.column, [Kind.CATEGORICAL, Kind.TEXT])
        self.levels = QTreeWidget()
        self.levels.setRootIsDecorated(False)
        self.levels.setUniformRowHeights(True)
        self.levels.setAccessibleName("Levels")
        self.levels.setHeaderLabels(["Level", "Rows", "New name"])
        self.levels.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.levels.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.levels.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.levels.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.levels.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.levels.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.levels.setMinimumHeight(260)
        self.levels.doubleClicked.connect(self._rename)
        self.levels.itemChanged.connect(self.changed)
        self.levels.model().rowsInserted.connect(self.changed)  # as a drag ends
        self.levels.model().rowsMoved.connect(self.changed)

        self.buttons: dict[str, QPushButton] = {}
        side = layouts.column(None, spacing=TIGHT)
        commands: dict[str, Callable[[], None]] = {
            "Move up": partial(self._move, -1),
            "Move down": partial(self._move, 1),
            "Rename": lambda: self._rename(self.levels.currentIndex()),
            "Merge": self._merge,
            "Sort A to Z": lambda: self._sort(lambda item: item.text(_NAME).casefold()),
            "Sort by rows": lambda: self._sort(lambda item: -item.data(_ROWS, _VALUE)),
        }
        for text, command in commands.items():
            self.buttons[text] = button = QPushButton(text, autoDefault=False)
            button.clicked.connect(lambda _=False, run=command: run())
            side.addWidget(button)
        side.addStretch()
        both = layouts.row(None, self.levels, spacing=GAP)
        both.addLayout(side)
        self.rows.addRow(both)
        hint = "The first level is the default reference. Levels with one name are merged."
        self.rows.addRow(plain_label(hint, "caption", wrap=True))
        self.ranked = self.add_toggle("The order is a ranking, from low to high", False)
        self.levels.itemSelectionChanged.connect(self._enable)
        self.column.currentIndexChanged.connect(self._ask)
        self._ask()

    def step(self) -> EditLevels:
        if self._unavailable:
            raise self._unavailable
        column = self.data[self.column.currentData()]
        members: dict[str, list[str]] = {}
        for item in self._items():
            level = item.text(_LEVEL)
            name = level if item.text(_NAME) == level else item.text(_NAME).strip() or level
            members.setdefault(name, []).append(level)
        merges = tuple((name, tuple(olds)) for name, olds in members.items() if olds != [name])
        new_names = EditLevels(column.name, merges).new_names
        natural = dict.fromkeys(new_names.get(level, level) for level in column.level_names)
        ranked = self.ranked.isChecked()
        order = tuple(members) if ranked or list(members) != list(natural) else ()
        if not (merges or order or ranked != column.ordered):
            raise Incomplete("Drag levels into order, or double-click one to rename it.")
        return EditLevels(column.name, merges, order, None if ranked == column.ordered else ranked)

    def _items(self) -> list[QTreeWidgetItem]:
        root = self.levels.invisibleRootItem()
        return [item for index in range(root.childCount()) if (item := root.child(index))]

    def _ask(self) -> None:
        self._unavailable = Incomplete("Counting the levels…")
        self.levels.clear()
        self._enable()
        self.count_values(self.column.currentData(), self._list, self._refuse)

    def _refuse(self, error: UserError) -> None:
        self._unavailable = error
        self.changed.emit()

    def _list(self, counts: dict[str, int]) -> None:
        column = self.data[self.column.currentData()]
        if not column.has_levels:
            return self._refuse(UserError(f"“{column.name}” does not hold categories."))
        new_names, ranked = self._start.new_names, self._start.ordered
        places = {name: place for place, name in enumerate(self._start.order)}
        items = []
        for level, count in counts.items():
            item = QTreeWidgetItem([level, f"{count:,}", new_names.get(level, level)])
            item.setData(_ROWS, _VALUE, count)
            item.setFlags(_FLAGS)
            items.append(item)
        items.sort(key=lambda item: places.get(item.text(_NAME), len(places)))
        self._unavailable = None
        self.ranked.setChecked(column.ordered if ranked is None else ranked)
        return self._arrange(items)

    def _enable(self) -> None:
        chosen = len(self.levels.selectedItems())
        for text in ("Move up", "Move down", "Rename"):
            self.buttons[text].setEnabled(chosen > 0)
        self.buttons["Merge"].setEnabled(chosen > 1)

    def _rename(self, index: QModelIndex) -> None:
        self.levels.edit(index := index.siblingAtColumn(_NAME))
        if isinstance(field := self.levels.indexWidget(index), QLineEdit):
            field.textEdited.connect(lambda: self.levels.commitData(field))  # so that OK lights up

    def _merge(self) -> None:
        chosen = [item for item in self._items() if item.isSelected()]
        name = " or ".join(dict.fromkeys(item.text(_NAME) for item in chosen))
        for item in chosen:
            item.setText(_NAME, name)

    def _move(self, direction: int) -> None:
        items = self._items()[::-direction]
        for at in range(1, len(items)):
            if items[at].isSelected() and not items[at - 1].isSelected():
                items[at - 1], items[at] = items[at], items[at - 1]
        self._arrange(items[::-direction])

    def _sort(self, key: Callable[[QTreeWidgetItem], str | int]) -> None:
        self._arrange(sorted(self._items(), key=key))

    def _arrange(self, items: list[QTreeWidgetItem]) -> None:
        chosen = self.levels.selectedItems()
        self.levels.invisibleRootItem().takeChildren()
        self.levels.addTopLevelItems(items)
        if chosen:
            self.levels.setCurrentItem(chosen[0])
        for item in chosen:
            item.setSelected(True)
        self.changed.emit()

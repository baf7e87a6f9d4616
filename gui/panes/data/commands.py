"""The grid's shortcuts and menus."""

from functools import partial

import numpy as np
from PySide6.QtCore import QMimeData, QObject, QPoint
from PySide6.QtGui import QAction, QGuiApplication

from core.data.dataset import Column
from core.export.copied_cells import block_text
from core.options import Model
from core.report.formatting import counted
from gui.jobs import Lane
from gui.panes.data.edits import Edits
from gui.panes.data.grid import Grid
from gui.panes.data.selection import Selection
from gui.panes.data.sheet import HEADING, Place, Sheet, Sorting
from gui.state import State
from gui.widgets.menus import add_action, passing_menu

_COPIED_AT_ONCE = 2_000


class Commands(QObject):
    def __init__(
        self, state: State, grid: Grid, sheet: Sheet, selection: Selection, edits: Edits
    ) -> None:
        super().__init__(grid)
        self._state, self._grid, self._sheet, self._selection = state, grid, sheet, selection
        action = partial(add_action, grid)
        self._find = action("Find…", grid.find_requested.emit)
        self._copying = [
            action("Copy", self._copy, "Ctrl+C"),
            action("Copy with Names", partial(self._copy, named=True), "Ctrl+Shift+C"),
        ]
        self._editing = [
            action("Cut", partial(self._cut, edits), "Ctrl+X"),
            action("Paste", lambda: edits.paste(QGuiApplication.clipboard().text()), "Ctrl+V"),
            action("Edit Cell", lambda: grid.edit_requested.emit(selection.cursor), "F2"),
            action("Clear", edits.clear, "Del", "Backspace"),
        ]
        self._restore = action("Restore Original", edits.restore, "Ctrl+R")
        self.exclude = action("Exclude Selected Rows…", self._exclude, "Ctrl+Del")
        self.compare = action("Compare With and Without…", self._compare, "Ctrl+D")
        self.include = action("Include Again", edits.include, "Ctrl+Shift+Del")
        self.narrow = action("Show Only Selected Rows", self._narrow, "Ctrl+L")
        self.narrow.setCheckable(True)
        self._adding = [
            action("Add Row", edits.add_row),
            action("Add Column", lambda: self._name(len(sheet.names))),
        ]
        self._sorting = [
            action("Sort Ascending", partial(self._sort, descending=False), "Alt+Up"),
            action("Sort Descending", partial(self._sort, descending=True), "Alt+Down"),
        ]
        self.unsort = action("Original Order", lambda: sheet.sort(None), "Alt+Home")
        action("Rename Column", lambda: self._name(selection.cursor.column), "Shift+F2")
        action("Select All", partial(self._select, across=True, down=True), "Ctrl+A")
        action("Select Row", partial(self._select, across=True, down=False), "Shift+Space")
        action("Select Column", partial(self._select, across=False, down=True), "Ctrl+Space")
        action("Select Nothing", selection.clear, "Esc")
        grid.menu_requested.connect(self._offer_menu)
        sheet.changed.connect(self._enable)
        state.selection_changed.connect(self._enable)
        state.changed.connect(self._enable_comparing)
        self._enable()

    def _enable(self) -> None:
        sheet, mask = self._sheet, self._state.selection
        omissions = self._state.data.omissions
        excluded = [(each.rows & mask) for each in omissions if each.by_hand]
        selected, out = np.count_nonzero(mask), sum(map(np.count_nonzero, excluded))
        self.exclude.setEnabled(bool(selected > out))
        self.include.setEnabled(bool(out))
        self.narrow.setEnabled(bool(selected) or sheet.narrowed)
        self.narrow.setChecked(sheet.narrowed)
        self.unsort.setEnabled(sheet.sorting is not None)
        self._enable_comparing()

    def _enable_comparing(self) -> None:
        entry = self._state.current
        modelling = entry and isinstance(entry.analysis, Model) and entry.analysis.spec.outcome
        self.compare.setEnabled(bool(modelling and self._state.selection.any()))

    def _columns(self, positions: range) -> list[Column]:
        return [column for position in positions if (column := self._sheet.column(position))]

    def _offer_menu(self, place: QPoint, for_columns: bool) -> None:
        rows, positions = self._selection.cells()
        columns = self._columns(positions)
        menu = passing_menu(self._grid)
        corrected = [row for column in columns for row in column.originals]
        restoring = [self._restore] if corrected and np.isin(corrected, rows).any() else []
        sorting = [*self._sorting, self.unsort]
        if for_columns:
            groups = [sorting, self._preparing(columns), [*self._copying, *restoring]]
        else:
            of_rows = [self.compare, self.exclude, self.include, self.narrow]
            groups = [[*self._copying, *self._editing, *restoring], of_rows, sorting]
        for group in (*groups, self._adding, [self._find]):
            menu.addActions(group)
            menu.addSeparator()
        menu.popup(place)

    def _preparing(self, columns: list[Column]) -> list[QAction]:
        from gui.dialogs.prepare import column_actions

        names = [column.name for column in columns]
        return column_actions(self._state, names, self._grid) if names else []

    def _copy(self, *, named: bool = False) -> None:
        rows, positions = self._selection.cells()
        state, sheet = self._state, self._sheet
        names = [sheet.names[position] for position in positions]
        if not names or not len(rows):
            return
        shown, engine, recipe = sheet.data, state.engine, state.document.recipe
        lagging = sheet.lagging
        whole_table = self._selection.whole_rows and self._selection.whole_columns

        def put(text: bytes) -> None:
            mime = QMimeData()
            mime.setData("text/plain", text)
            QGuiApplication.clipboard().setMimeData(mime)
            state.announce(f"Copied {counted(len(rows) * len(names), 'cell')}")

        def write() -> bytes:
            data = engine.prepared(recipe).data if lagging else shown
            columns = [data[name] for name in names]
            return block_text(columns, rows, named=named or whole_table).encode()

        if lagging or len(rows) * len(names) > _COPIED_AT_ONCE:
            state.jobs.submit("copy", "Copying", write, put, lane=Lane.FILES)
        else:  # a paste may follow at once
            state.jobs.drop("copy")
            put(write())

    def _cut(self, edits: Edits) -> None:
        self._copy()
        edits.clear()

    def _exclude(self) -> None:
        from gui.dialogs.prepare import ask_to_exclude

        ask_to_exclude(self._state, self._grid)

    def _compare(self) -> None:
        from gui.dialogs.with_and_without import show_with_and_without

        show_with_and_without(self._state, self._grid)

    def _narrow(self) -> None:
        self._sheet.narrow(None if self._sheet.narrowed else self._state.selection)
        if self._state.selection.any():
            self._grid.show_selected()

    def _sort(self, *, descending: bool) -> None:
        if column := self._sheet.column(self._selection.cursor.column):
            self._sheet.sort(Sorting(column.name, descending))

    def _name(self, column: int) -> None:
        self._grid.edit_requested.emit(Place(HEADING, column))

    def _select(self, *, across: bool, down: bool) -> None:
        self._selection.start(self._selection.cursor, across=across, down=down)

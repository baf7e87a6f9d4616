"""The columns of an analysis that takes a plain list of them."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from core.data.dataset import Kind
from core.options import Analysis, Description
from core.report.formatting import listed
from gui.icons import icon
from gui.panes.builder.chips import Chip, ChipList
from gui.panes.builder.drops import ColumnDrop
from gui.panes.builder.fields import gone, heading, link
from gui.panes.builder.picker import Picker, column_icons
from gui.state import State
from gui.theme import GAP, TIGHT
from gui.widgets import layouts

_HEIGHT = 140
_EVERY_COLUMN = "Every column is described. Double-click variables to describe only those."

_ALL_NUMERIC = "Add every column of numbers, except a first one that only counts the rows"


class ColumnsPage(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.clear_button = link("Clear", "Remove every column", self._clear)
        self.numbers_button = link("All numeric", _ALL_NUMERIC, self._add_numbers)
        self.add_button = link("Add", "Choose columns from a list", self._pick)
        self.add_button.setIcon(icon("plus", "accent"))
        self.chips = ChipList("Columns", menus=False)
        self.chips.addition_requested.connect(self._pick)
        self.chips.removal_requested.connect(self._remove_rows)
        ColumnDrop(self, self.chips, self.add)

        layout = layouts.column(self, spacing=TIGHT, margins=(GAP, TIGHT, GAP, GAP))
        buttons = (self.clear_button, self.numbers_button, self.add_button)
        layout.addLayout(heading("Columns", *buttons))
        layout.addWidget(self.chips, 1)

    @property
    def is_needed(self) -> bool:
        return hasattr(self._analysis, "columns")

    @property
    def _analysis(self) -> Analysis | None:
        return self._state.current.analysis if self._state.current else None

    @property
    def _columns(self) -> tuple[str, ...]:
        return getattr(self._analysis, "columns", ())

    def sizeHint(self) -> QSize:
        return QSize(0, _HEIGHT)

    def refresh(self) -> None:
        data, columns = self._state.data, self._columns
        self.chips.show_chips(
            [Chip(n) if n in data else Chip(n, "not in the data", gone(n)) for n in columns]
        )
        self.chips.show_hint(_EVERY_COLUMN if isinstance(self._analysis, Description) else "")
        self.clear_button.setVisible(bool(columns))
        self.numbers_button.setVisible(not columns)

    def add(self, names: Sequence[str]) -> None:
        present = set(self._columns)
        new = [name for name in dict.fromkeys(names) if name not in present]
        self._set(f"Add {listed(new, 3)}", [*self._columns, *new])

    def _add_numbers(self) -> None:
        data = self._state.data
        numeric = [column for column in data.columns if column.kind is Kind.NUMERIC]
        if len(numeric) > 2 and np.array_equal(numeric[0].values, np.arange(data.row_count) + 1):
            del numeric[0]
        self.add([column.name for column in numeric])

    def _clear(self) -> None:
        self._set("Remove every column", ())

    def _remove_rows(self, rows: list[int]) -> None:
        self._remove([self._columns[row] for row in rows])

    def _remove(self, names: Sequence[str]) -> None:
        self._set(f"Remove {listed(names, 3)}", (n for n in self._columns if n not in names))

    def _pick(self) -> None:
        names = column_icons(self._state.data.columns)
        Picker(self, names, self._toggle, ticked=set(self._columns)).open_below(self.add_button)

    def _toggle(self, name: str) -> None:
        (self._remove if name in self._columns else self.add)([name])

    def _set(self, label: str, columns: Iterable[str]) -> None:
        if entry := self._state.current:
            self._state.perform(label, replace(entry.analysis, columns=tuple(columns)))

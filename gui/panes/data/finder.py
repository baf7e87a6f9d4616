"""The line that finds text, numbers and dates in the grid."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from core.arrays import Ints, Mask
from core.data.dataset import Dataset
from core.data.finding import cells_with
from core.progress import checkpoint
from gui.jobs import Lane
from gui.panes.data.grid import Grid
from gui.panes.data.selection import Selection
from gui.panes.data.sheet import Place, Sheet
from gui.state import State
from gui.theme import GAP, TIGHT, set_role
from gui.widgets.layouts import row
from gui.widgets.plain import ElidedLabel, link_button
from gui.widgets.report.parts import tool_button
from gui.widgets.shorthand import ENTER
from gui.widgets.speech import say


@dataclass(frozen=True)
class _Found:
    text: str
    cells: dict[int, Mask]  # by the position of each column that has any
    counts: Ints  # in each row

    def columns_in(self, row: int) -> list[int]:
        return [position for position, mask in self.cells.items() if mask[row]]


class Finder(QFrame):
    """It moves the cursor, and leaves the selected rows alone until it is asked to."""

    def __init__(self, state: State, grid: Grid, sheet: Sheet, selection: Selection) -> None:
        super().__init__()
        self._state, self._grid, self._sheet, self._selection = state, grid, sheet, selection
        self._found: _Found | None = None
        set_role(self, "bar")
        self.field = QLineEdit(placeholderText="Find a word, number or date")
        self.field.setObjectName("find")
        self.field.setAccessibleName("Find in the data")
        self.field.textChanged.connect(lambda: self.step(0))
        self.count = ElidedLabel(role="caption")
        self.select = link_button("Select these rows")
        self.select.clicked.connect(self._select_rows)
        line = row(
            self,
            self.field,
            tool_button("chevron-up", "Previous (Shift+Enter)", partial(self.step, -1)),
            tool_button("chevron-down", "Next (Enter)", partial(self.step, 1)),
            self.count,
            self.select,
            tool_button("close", "Stop finding (Esc)", self._finish),
            spacing=TIGHT,
            margins=(GAP, 2, GAP, 3),
        )
        line.insertStretch(5, 1)
        line.setStretchFactor(self.field, 1)
        state.loaded.connect(self._put_away)
        state.data_changed.connect(self._forget)
        self._put_away()

    def begin(self) -> None:
        self.show()
        self._grid.keep_cursor_marked(True)
        self.field.setFocus()
        self.field.selectAll()

    def step(self, by: int) -> None:
        """To the next match or the previous one; with 0 the cursor's own cell will do."""
        data, text = self._sheet.data, self.field.text().strip()
        if not text:
            self._forget()
        elif self._found and self._found.text == text:
            self._state.jobs.drop("find")
            self._go(by, self._found)
        else:
            work, go = partial(_search, data, text), partial(self._go, by)
            self._state.jobs.submit("find", "Finding", work, go, lane=Lane.VIEWS)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._finish()
        elif event.key() in ENTER:
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            event.ignore()

    def _go(self, by: int, found: _Found) -> None:
        self._found, sheet = found, self._sheet
        rows = sheet.rows(0, sheet.line_count)
        # Rows that were only just added have not been searched.
        counts = np.append(found.counts, 0)[np.minimum(rows, len(found.counts))]
        ends = np.cumsum(counts)
        total = int(counts.sum())
        self.select.setVisible(bool(total))
        if not total:
            self._tell("Not found")
            return
        line, column = self._selection.cursor
        here = found.columns_in(rows[line]) if line < len(rows) and counts[line] else []
        before = int(counts[:line].sum()) + sum(position < column for position in here)
        number = (before - 1 if by < 0 else before + (by > 0 and column in here)) % total
        line = int(np.searchsorted(ends, number, side="right"))
        place = Place(line, found.columns_in(rows[line])[number - ends[line]])
        self._selection.place_cursor(place)
        self._grid.reveal(place)
        self._tell(f"{number + 1:,} of {total:,}", sheet.spoken(place))

    def _tell(self, count: str, cell: str = "") -> None:
        self.count.setText(count)
        say(self, f"{count}. {cell}")

    def _select_rows(self) -> None:
        if self._found:
            self._state.select(self._found.counts > 0)

    def _forget(self) -> None:
        self._state.jobs.drop("find")
        self._found = None
        self.count.setText("")
        self.select.hide()

    def _finish(self) -> None:
        self._grid.setFocus()
        self._put_away()

    def _put_away(self) -> None:
        self._forget()
        self._grid.keep_cursor_marked(False)
        self.hide()


def _search(data: Dataset, text: str) -> _Found:
    cells, counts = {}, np.zeros(data.row_count, dtype=np.intp)
    for position, column in enumerate(data.columns):
        checkpoint()
        if (mask := cells_with(column, text)).any():
            cells[position] = mask
            counts += mask
    return _Found(text, cells, counts)

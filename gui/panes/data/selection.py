"""The cursor, and the selected cells: the window's selected rows, across a run of columns."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.arrays import Ints, Mask
from gui.panes.data.sheet import Place, Sheet
from gui.state import State


class Selection(QObject):
    changed = Signal()
    moved = Signal(object)  # the Place that should come into view
    arrived = Signal()  # rows were picked somewhere else

    def __init__(self, state: State, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._state = state
        self._sheet = sheet
        self._kept: Mask | None = None  # what a Ctrl+click adds to
        self._reset()
        state.loaded.connect(self._reset)
        state.selection_changed.connect(self._follow)
        sheet.changed.connect(self._keep_inside)

    @property
    def mask(self) -> Mask:
        return self._state.selection

    @property
    def columns(self) -> range:
        count = len(self._sheet.names)
        if self._across:
            return range(count)
        left, right = sorted((self.cursor.column, self.reach.column))
        return range(left, min(right + 1, count))

    @property
    def whole_columns(self) -> bool:
        return self._down

    @property
    def whole_rows(self) -> bool:
        return self._across

    @property
    def corner(self) -> Place:
        """The top left of the selected cells."""
        line, column = map(min, self.cursor, self.reach)
        whole_rows = self._across and self.mask.any()
        return Place(0 if self._down else line, 0 if whole_rows else column)

    def cells(self) -> tuple[Ints, range]:
        """The rows, in the grid's order, and columns that a command acts on."""
        sheet = self._sheet
        rows = sheet.rows(0, sheet.line_count)
        if not self._down:
            rows = rows[sheet.lines_of(self.mask)]
        if len(rows):
            return rows, self.columns
        line, column = self.cursor
        return sheet.rows(line, line + 1), range(column, min(column + 1, len(sheet.names)))

    def start(
        self, place: Place, *, across: bool = False, down: bool = False, adding: bool = False
    ) -> None:
        """Selects a cell: `across` its whole row, `down` its whole column.

        When `adding`, the rows join those already selected, or leave them if this one is selected.
        """
        self.cursor = self._inside(place)
        self._across, self._down = across or adding, down
        self._kept = self.mask if adding else None
        row = self._sheet.row(self.cursor.line)
        self._removing = adding and row < len(self.mask) and bool(self.mask[row])
        self.extend(place)

    def extend(self, place: Place) -> None:
        self.reach = self._inside(place)
        if self._down and not self._across:  # picking a column is no reason to light every point
            self.changed.emit()
        else:
            self._publish(self._reached_rows())
        self.moved.emit(self.reach)

    def _reached_rows(self) -> Mask:
        top, bottom = sorted((self.cursor.line, self.reach.line))
        lines = (0, self._sheet.line_count) if self._down else (top, bottom + 1)
        mask = np.zeros(max(self._sheet.row_count, len(self.mask)), dtype=np.bool_)
        if self._kept is not None:
            mask[: len(self._kept)] = self._kept[: len(mask)]
        mask[self._sheet.rows(*lines)] = not self._removing
        return mask[: len(self.mask)]

    def clear(self) -> None:
        self.place_cursor(self.cursor)
        self._publish(np.zeros_like(self.mask))

    def place_cursor(self, place: Place, *, keeping_columns: bool = False) -> None:
        """Leaves the selected rows as they are."""
        self.cursor = self._inside(place)
        self.reach = Place(
            self.cursor.line, (self.reach if keeping_columns else self.cursor).column
        )
        self._down = self._down and keeping_columns
        self._removing, self._kept = False, None
        self.changed.emit()

    def _reset(self) -> None:
        self.cursor = self.reach = Place(0, 0)
        self._across, self._down, self._removing = True, False, False
        self._kept = None
        self._published: Mask | None = None

    def _publish(self, mask: Mask) -> None:
        if not np.array_equal(mask, self.mask):  # a move along a row should not repaint the plots
            self._published = mask
            self._state.select(mask)
        self.changed.emit()

    def _follow(self) -> None:
        if self.mask is self._published:
            return
        picked = self.mask.any()
        if self._sheet.narrowed:
            self._sheet.narrow(self.mask if picked else None)
        self._across = self._across or bool(picked)
        self.place_cursor(self.cursor)
        if picked:
            self.arrived.emit()

    def _inside(self, place: Place) -> Place:
        last = self._sheet.last
        return Place(min(max(place.line, 0), last.line), min(max(place.column, 0), last.column))

    def _keep_inside(self) -> None:
        self.cursor, self.reach = self._inside(self.cursor), self._inside(self.reach)

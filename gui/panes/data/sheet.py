"""What the grid shows, and in which order.

A *row* is a position in the table; a *line* is a position in the grid, which sorting changes.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.arrays import Ints, Mask
from core.data.cells import cell_text
from core.data.dataset import Column, Dataset
from core.data.ordering import row_order
from core.data.steps import origin_of
from core.project.document import Document
from core.project.preparing import prepared_names
from gui.jobs import Lane
from gui.state import State

HEADING = -1  # the line of the column names
_LONGEST_SPOKEN = 300
Cells = Mapping[int, Mapping[int, str]]  # by the column's position, then by row


class Place(NamedTuple):
    line: int
    column: int


class Sorting(NamedTuple):
    name: str
    descending: bool


class Sheet(QObject):
    """Edits show here at once, as `typed` text, while the prepared data catches up with them."""

    changed = Signal()
    reordered = Signal()  # at the user's request

    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self._only: Mask | None = None
        self.names: list[str] = []
        self._unmade: set[str] = set()
        state.loaded.connect(self._reset)
        state.data_changed.connect(self._catch_up)
        state.changed.connect(self._follow_document)
        self._reset()
        self._catch_up()

    @property
    def line_count(self) -> int:
        return self.row_count if self._order is None else len(self._order)

    @property
    def narrowed(self) -> bool:
        return self._only is not None

    @property
    def blank(self) -> bool:
        """Whether the table is new, with nothing typed into it yet."""
        data = self._recipe.source.data
        empty = all(column.missing_count == data.row_count for column in data.columns)
        return empty and data.row_count > 0 and not self._recipe.steps

    @property
    def last(self) -> Place:
        """The corner where the spare row meets the spare column."""
        return Place(max(self.line_count - self.narrowed, 0), len(self.names))

    def row(self, line: int) -> int:
        """The lines past the end stand for rows that are yet to be added."""
        if line >= self.line_count:
            return self.row_count + line - self.line_count
        return line if self._order is None else int(self._order[line])

    def rows(self, start: int, stop: int) -> Ints:
        if self._order is None:
            return np.arange(start, min(stop, self.row_count))
        return self._order[start:stop]

    def lines_of(self, rows: Mask) -> Mask:
        """Which lines show one of these rows."""
        padded = self._padded(rows)
        return padded if self._order is None else padded[self._order]

    def column(self, position: int) -> Column | None:
        """None for the spare column, and for one that is still being made."""
        if position >= len(self.names):
            return None
        if (name := self.names[position]) in self.data:
            return self.data[name]
        in_its_place = self.data.columns[position : position + 1]
        return next((old for old in in_its_place if old.name not in self.names), None)  # renamed

    def text(self, place: Place) -> str:
        if place.column >= len(self.names):
            return ""
        if place.line == HEADING:
            return self.names[place.column]
        row, column = self.row(place.line), self.column(place.column)
        known = cell_text(column, row) if column and row < self.data.row_count else ""
        return self.typed.get(place.column, {}).get(row, known)

    def omission(self, row: int) -> str:
        """Why this row takes no part in the analyses, if it does not."""
        if row >= self.data.row_count:
            return ""
        return "; ".join(omission.cause for omission in self.data.omissions if omission.rows[row])

    def remark(self, place: Place) -> str:
        """What is out of the ordinary about a cell."""
        row, column = self.row(place.line), self.column(place.column)
        remarks = [f"Row {row + 1:,} is {cause}."] if (cause := self.omission(row)) else []
        if column and row in column.stray:
            remarks.append(f"“{column.stray[row]}” counts as missing.")
        if column and row in column.originals:
            original = column.originals[row]
            remarks.append(f"Corrected from “{original}”." if original else "Was missing.")
        return " ".join(remarks)

    def spoken(self, place: Place) -> str:
        """The cell for a screen reader: what it holds, where it is, and any remark."""
        if place.column >= len(self.names):
            return "New column"
        if place.line >= self.line_count:
            return f"New row, {self.names[place.column]}"
        text, row = self.text(place)[:_LONGEST_SPOKEN] or "Missing", self.row(place.line) + 1
        return f"{text}, {self.names[place.column]}, row {row:,}. {self.remark(place)}".strip()

    def anticipate(self, document: Document, cells: Cells) -> None:
        """Takes this document's rows and columns, and shows the cells that were entered in it."""
        recipe = self._recipe = document.recipe
        self.lagging = True
        self.names = [name for name in prepared_names(document) if name not in self._unmade]
        for position, texts in cells.items():
            self.typed.setdefault(position, {}).update(texts)
        self._resize(origin_of(recipe.source.data, recipe.steps).row_count)

    def sort(self, sorting: Sorting | None) -> None:
        self._sort(sorting, asked=True)

    def narrow(self, rows: Mask | None) -> None:
        """Shows only these rows, or with None all of them."""
        self._only = rows
        self._arrange()

    def _reset(self) -> None:
        self._state.jobs.drop("sort")
        self.data, self._recipe = self._state.data, self._state.document.recipe
        self.names = []
        self.row_count = self.data.row_count
        self.typed: dict[int, dict[int, str]] = {}
        self.sorting: Sorting | None = None
        self._sorted: Ints | None = None
        self._only = None
        self._order: Ints | None = None

    def _follow_document(self) -> None:
        """After an undo, say, nobody may type into a column that has gone."""
        if self._state.document.recipe != self._recipe:
            self.typed = {}
            self.anticipate(self._state.document, {})

    def _catch_up(self) -> None:
        before, was_typing, document = self.data, bool(self.typed), self._state.document
        self.data, self._recipe = self._state.data, document.recipe
        self.names, self.typed, self.lagging = list(self.data.names), {}, False
        self._unmade = set(prepared_names(document)) - set(self.names)  # their steps failed
        if self.sorting:
            self._follow_sorted_column(self.sorting, before, was_typing)
        self._resize(self.data.row_count)

    def _follow_sorted_column(self, sorting: Sorting, before: Dataset, was_typing: bool) -> None:
        values = before[sorting.name].values
        if same := [column.name for column in self.data.columns if column.values is values]:
            name = sorting.name if sorting.name in same else same[0]
            self.sorting = sorting._replace(name=name)
        elif sorting.name not in self.data:
            self._sort(None)
        elif not was_typing:  # a row must not run away from whoever types in it
            self._sort(sorting)

    def _sort(self, sorting: Sorting | None, *, asked: bool = False) -> None:
        data = self.data

        def adopt(order: Ints | None) -> None:
            if sorting and self.data is not data:
                self._sort(sorting if sorting.name in self.data else None, asked=asked)
                return
            self.sorting, self._sorted = sorting, order
            self._arrange()
            if asked:
                self.reordered.emit()

        if sorting is None:
            self._state.jobs.drop("sort")
            adopt(None)
            return
        column, descending = self.data[sorting.name], sorting.descending
        self._state.jobs.submit(
            "sort",
            f"Sorting by {column.name}",
            lambda: row_order(column, descending=descending),
            adopt,
            lane=Lane.VIEWS,
        )

    def _resize(self, row_count: int) -> None:
        if row_count == self.row_count:
            self.changed.emit()
            return
        if row_count < self.row_count:
            self._only = None
        self.row_count = row_count
        self._arrange()

    def _padded(self, rows: Mask, fill: bool = False) -> Mask:
        lacking = self.row_count - len(rows)
        return np.append(rows, np.full(lacking, fill)) if lacking > 0 else rows[: self.row_count]

    def _arrange(self) -> None:
        order = self._sorted
        if order is not None and len(order) > self.row_count:
            order = self._sorted = order[order < self.row_count]
        if order is not None and len(order) < self.row_count:
            order = self._sorted = np.append(order, np.arange(len(order), self.row_count))
        if self._only is not None:
            only = self._padded(self._only, fill=True)
            order = np.flatnonzero(only) if order is None else order[only[order]]
        self._order = order
        self.changed.emit()

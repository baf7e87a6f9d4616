"""The forms for steps about particular rows."""

from __future__ import annotations

import numpy as np
from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from core.data.steps import AddColumn, AddNumbers, AddRows, CorrectCells, ExcludeRows
from core.report.formatting import row_list
from gui.dialogs.prepare.form import Form, Incomplete
from gui.widgets.plain import plain_label

MOST_NEW_ROWS = 100_000
_MOST_LISTED = 1000


class ExclusionForm(Form):
    title = "Exclude rows"
    previewed = False

    def build(self, step: ExcludeRows) -> None:
        self._records = records = step.records
        rows = row_list(records.first_seen, records.count)
        words = f"Leaves {rows} out of every analysis. Nothing is deleted."
        self.rows.addRow(plain_label(words, wrap=True))
        self.reason = self.add_text("Reason", step.reason, "Shown with every result")
        self.setFocusProxy(self.reason)

    def step(self) -> ExcludeRows:
        return ExcludeRows(self._records, self.reason.text().strip())


class NameForm(Form):
    title = "Name the new column"
    previewed = False

    def build(self, step: AddColumn | AddNumbers) -> None:
        self._start = step
        self.name = self.add_text("Name", step.name)
        self.name.selectAll()
        self.setFocusProxy(self.name)

    def step(self) -> AddColumn | AddNumbers:
        return structs.replace(self._start, name=self.name.text().strip())


class RowsForm(Form):
    title = "Add rows"
    previewed = False
    wanted_width = 320

    def build(self, step: AddRows) -> None:
        """A step that exists can only shrink: later serial numbers may belong to other rows."""
        self._first = step.first
        self.count = self.add_count("Empty rows", step.count or 1, 1, step.count or MOST_NEW_ROWS)
        self.setFocusProxy(self.count)

    def step(self) -> AddRows:
        return AddRows(self.count.value(), self._first)


class CorrectionsForm(Form):
    title = "Entered cells"
    previewed = False

    def build(self, step: CorrectCells) -> None:
        self._start = step
        self.cells = QTreeWidget()
        self.cells.setAccessibleName("Corrections")
        self.cells.setRootIsDecorated(False)
        self.cells.setUniformRowHeights(True)
        self.cells.setHeaderLabels(["Row when entered", "Column", "Entry"])
        self.cells.setColumnWidth(0, 140)
        self.cells.setMinimumHeight(240)
        self._items: list[tuple[int, int, QTreeWidgetItem]] = []
        for index, correction in enumerate(step.corrections):
            rows = correction.records.first_seen[: _MOST_LISTED - len(self._items)]
            for place, (row, text) in enumerate(zip(rows, correction.texts, strict=False)):
                texts = [str(row + 1), correction.column, text or "(missing)"]
                item = QTreeWidgetItem(self.cells, texts)
                item.setCheckState(0, Qt.CheckState.Checked)
                self._items.append((index, place, item))
        self.cells.itemChanged.connect(self.changed)
        self.rows.addRow(self.cells)
        hint = "Untick an entry to take it back. To change one, type in the grid."
        if len(self._items) == _MOST_LISTED:
            hint += f" The first {_MOST_LISTED:,} are listed."
        self.rows.addRow(plain_label(hint, "caption", wrap=True))

    def step(self) -> CorrectCells:
        corrections = self._start.corrections
        kept = [np.ones(len(correction.texts), dtype=np.bool_) for correction in corrections]
        for index, place, item in self._items:
            kept[index][place] = item.checkState(0) == Qt.CheckState.Checked
        left = tuple(c.only(mask) for c, mask in zip(corrections, kept, strict=True) if mask.any())
        if not left:
            raise Incomplete("To take back every entry, remove the step.")
        return CorrectCells(left)

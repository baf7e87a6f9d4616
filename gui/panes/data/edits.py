"""Turns what is done in the grid into edits of the document."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtCore import QObject

from core.data.source import Source
from core.data.steps import Rename
from core.errors import UserError
from core.export.copied_cells import check_edit_size, read_block
from core.project import correcting
from core.project.document import Document, Recipe
from core.project.preparing import add_step, prepared_names
from gui.jobs import Lane
from gui.panes.data.selection import Selection
from gui.panes.data.sheet import Cells, Place, Sheet
from gui.state import State


class Edits(QObject):
    """Builds on the document alone, so typing never has to wait for the prepared data."""

    def __init__(self, state: State, sheet: Sheet, selection: Selection) -> None:
        super().__init__(sheet)
        self._state, self._sheet, self._selection = state, sheet, selection

    def type_cell(self, row: int, column: int, text: str) -> None:
        if text or (row < self._sheet.row_count and column < len(self._sheet.names)):
            self._enter("Edit cell", lambda: {column: {row: text}})

    def clear(self) -> None:
        self._enter("Clear cells", lambda: self._filled(""))

    def paste(self, text: str) -> None:
        if self._sheet.blank and "\n" in text.strip() and self._selection.cursor == (0, 0):
            self._paste_table(text)
        elif text:
            self._enter("Paste", lambda: self._pasted(read_block(text)))

    def restore(self) -> None:
        rows, columns = self._selection.cells()
        names = [self._sheet.names[column] for column in columns]
        self._edit("Restore cells", lambda old: correcting.restore_cells(old, names, rows))

    def include(self) -> None:
        self._edit("Include rows", lambda old: correcting.include_rows(old, self._selection.mask))

    def add_row(self) -> None:
        self._edit("Add row", lambda old: correcting.add_rows(old, 1))
        self._selection.start(Place(self._sheet.line_count - 1, 0))

    def name_column(self, column: int, name: str) -> None:
        """Naming the spare column adds it."""
        names = self._sheet.names
        if name and column >= len(names):
            self._edit(f"Add column {name}", lambda old: correcting.add_column(old, name))
        elif name and name != names[column]:
            step = Rename(names[column], name)
            self._edit(step.description, lambda old: add_step(old, step))

    def _edit(
        self, label: str, change: Callable[[Document], Document], entered: Cells | None = None
    ) -> None:
        try:
            document = change(self._state.document)
        except UserError as error:
            self._state.jobs.failed.emit(error)
            return
        if document != self._state.document:
            self._sheet.anticipate(document, entered or {})
            self._state.edit(label, document)

    def _enter(self, label: str, find: Callable[[], Cells]) -> None:
        cells: dict[int, Mapping[int, str]] = {}

        def change(document: Document) -> Document:
            cells.update((column, texts) for column, texts in find().items() if texts)
            names = list(self._sheet.names)
            while len(names) <= max(cells, default=-1):
                document = correcting.add_column(document)
                names.append(prepared_names(document)[-1])
            named = {names[column]: texts for column, texts in cells.items()}
            return correcting.correct_cells(document, named) if named else document

        self._edit(label, change, cells)

    def _filled(self, text: str) -> Cells:
        rows, columns = self._selection.cells()
        check_edit_size(len(rows) * len(columns))
        return dict.fromkeys(columns, dict.fromkeys(rows.tolist(), text))

    def _pasted(self, block: list[list[str]]) -> Cells:
        """One value fills the selection. A block goes down the rows in the order that they show."""
        selection = self._selection
        rows, columns = selection.cells()
        if len(block) == len(block[0]) == 1 and len(rows) * len(columns) > 1:
            return self._filled(block[0][0])
        top, left = selection.corner
        targets = [self._sheet.row(top + down) for down in range(len(block))]
        return {
            left + across: dict(zip(targets, texts, strict=True))
            for across, texts in enumerate(zip(*block, strict=True))
        }

    def _paste_table(self, text: str) -> None:
        """Into an empty grid a table is read as a file would be, with its header and its kinds."""
        from core.data.reading import read_table

        def adopt(source: Source) -> None:
            if self._sheet.blank:
                self._edit("Paste table", lambda old: replace(old, recipe=Recipe(source)))

        self._state.jobs.submit(
            "reread", "Reading the clipboard", lambda: read_table(text), adopt, lane=Lane.FILES
        )

"""The two previews: the table as it will be read, and the cells as they are in the file."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from core.data.cells import cell_text
from core.data.dataset import Dataset, Kind
from core.data.steps.entries import KIND_WORDS
from gui.icons import icon
from gui.theme import theme
from gui.widgets.shorthand import ROOT, Index, Role

_MOST_ROWS = 1000


class TableModel(QAbstractTableModel):
    """The table as it would be read. Its first row shows each column's kind."""

    def __init__(self, table: Dataset, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = table

    def rowCount(self, parent: Index = ROOT) -> int:
        return min(self.table.row_count, _MOST_ROWS) + 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation is Qt.Orientation.Horizontal:
            return self.table.names[section]
        return str(section or "Kind")

    def data(self, index: Index, role: int = 0) -> Any:
        column, row = self.table.columns[index.column()], index.row() - 1
        if role == Role.DisplayRole:
            return (
                f"{KIND_WORDS[column.kind].capitalize()} ▾"
                if row < 0
                else cell_text(column, row) or "–"
            )
        if role == Role.DecorationRole and row < 0:
            return icon(f"kind-{column.kind}", "accent")
        if role == Role.ForegroundRole:
            if row < 0 or row in column.stray:
                return QColor(theme.colours.accent if row < 0 else theme.colours.warning)
            return None if cell_text(column, row) else QColor(theme.colours.muted)
        if role == Role.TextAlignmentRole and row >= 0 and column.kind is Kind.NUMERIC:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None


class CellsModel(QAbstractTableModel):
    """The file's first cells, lettered and numbered as in a spreadsheet."""

    def __init__(self, cells: list[list[str | None]], parent: QWidget) -> None:
        super().__init__(parent)
        self._cells = cells

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._cells[0]) if self._cells else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._cells)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.DisplayRole:
            return None
        return _letters(section) if orientation is Qt.Orientation.Horizontal else str(section + 1)

    def data(self, index: Index, role: int = 0) -> Any:
        return self._cells[index.column()][index.row()] if role == Role.DisplayRole else None


def _letters(position: int) -> str:
    return "" if position < 0 else _letters(position // 26 - 1) + chr(ord("A") + position % 26)

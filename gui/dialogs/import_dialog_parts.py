"""What the import dialog previews with. The bar above the grid shares the notices and decisions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QScrollArea, QWidget

from core.data.cells import cell_text
from core.data.dataset import Dataset, Kind
from core.data.source import Source
from core.report.blocks import Notice
from core.report.formatting import counted
from gui.icons import icon
from gui.theme import TIGHT, theme
from gui.widgets import layouts
from gui.widgets.plain import plain_label
from gui.widgets.report.notices import NoticeView, Perform
from gui.widgets.shorthand import ROOT, Index, Role

KIND_NAMES = {
    Kind.NUMERIC: "Numbers",
    Kind.CATEGORICAL: "Categories",
    Kind.DATE: "Dates",
    Kind.TEXT: "Text",
}
_MOST_NOTICES, _MOST_ROWS = 30, 1000


def decisions_text(source: Source) -> str:
    name = Path(source.path).name or source.name
    return " · ".join([name, *(source.decisions or ["read as it stands"])])


class NoticeList(QScrollArea):
    def __init__(self, perform: Perform, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._perform = perform
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def display(self, notices: Sequence[Notice]) -> None:
        if earlier := self.takeWidget():
            earlier.setParent(self)
            earlier.deleteLater()  # not at once: one of its buttons may be what called
        content = QWidget()
        views = (NoticeView(notice, self._perform) for notice in notices[:_MOST_NOTICES])
        layout = layouts.column(content, *views, spacing=TIGHT, margins=TIGHT)
        if (rest := len(notices) - _MOST_NOTICES) > 0:
            layout.addWidget(plain_label(f"and {counted(rest, 'more notice')}", "muted"))
        self.setWidget(content)

    def height_at(self, width: int) -> int:
        content = self.widget()
        return content.heightForWidth(width - 2) + 2 if content else 0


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
            return f"{KIND_NAMES[column.kind]} ▾" if row < 0 else cell_text(column, row) or "–"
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

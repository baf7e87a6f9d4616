"""A report's table in Qt's own table view, whose cells and headings a screen reader can walk."""

from PySide6.QtCore import QAbstractTableModel, QSize, Qt
from PySide6.QtWidgets import QTableView, QWidget

from core.report.blocks import Format, Table
from core.report.formatting import why_absent
from gui.theme import GAP, MARGIN, scaled
from gui.widgets.dialog import Dialog
from gui.widgets.layouts import column
from gui.widgets.report.parts import paragraph
from gui.widgets.report.table_layout import sketch
from gui.widgets.shorthand import ROOT, Index, Role
from gui.widgets.sizing import resize_for_text


def spoken_value(table: Table, row: int, index: int) -> str:
    entry = sketch(table).fields[index]
    cell = entry.field.cells[row]
    return why_absent(entry.field, cell) or entry.format.text(cell) or "Blank"


def spoken_cell(table: Table, row: int, index: int) -> str:
    """With its heading, and the name of its row."""
    fields = sketch(table).fields
    named = index > 0 and fields[0].field.format is Format.TEXT
    name = spoken_value(table, row, 0) if named else f"row {row + 1:,}"
    return f"{fields[index].field.heading}: {spoken_value(table, row, index)}, {name}"


class _Cells(QAbstractTableModel):
    def __init__(self, table: Table, parent: QWidget) -> None:
        super().__init__(parent)
        self._table, self._fields = table, sketch(table).fields

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._table.row_count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._fields)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        entry = self._fields[index.column()]
        if role == Role.DisplayRole:
            return entry.format.text(entry.field.cells[index.row()])
        if role == Role.AccessibleTextRole:
            return spoken_value(self._table, index.row(), index.column())
        if role == Role.TextAlignmentRole and entry.field.format is not Format.TEXT:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if side == Qt.Orientation.Vertical:
            return super().headerData(section, side, role)
        field = self._fields[section].field
        texts: dict[int, str] = {
            Role.DisplayRole: field.heading,
            Role.AccessibleDescriptionRole: field.explanation,
        }
        return texts.get(role)


def show_plain_table(table: Table, parent: QWidget) -> None:
    dialog = Dialog(parent, table.title or "Table")
    view = QTableView(cornerButtonEnabled=False)
    view.setTabKeyNavigation(False)
    view.setObjectName("plain-table")
    view.setAccessibleName(dialog.windowTitle())
    view.setModel(cells := _Cells(table, view))
    view.horizontalHeader().setResizeContentsPrecision(30)
    view.verticalHeader().setDefaultSectionSize(scaled(26))
    view.resizeColumnsToContents()
    view.setCurrentIndex(cells.index(0, 0))
    notes = paragraph("\n".join(sketch(table).notes), "caption")
    column(dialog, view, notes, dialog.buttons, spacing=GAP, margins=MARGIN)
    resize_for_text(dialog, QSize(820, 440))
    dialog.open()

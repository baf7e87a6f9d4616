"""A table with its title, its notes, and the ways to copy it."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QEnterEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from core.errors import UserError
from core.report.blocks import Table
from core.report.formatting import counted
from gui.icons import icon
from gui.theme import GAP, TIGHT
from gui.widgets.layouts import column, row
from gui.widgets.plain import plain_label
from gui.widgets.report.context import Context
from gui.widgets.report.parts import paragraph, tool_button
from gui.widgets.report.record import RecordBody
from gui.widgets.report.table_body import MOST_ROWS_UNSCROLLED, TableBody
from gui.widgets.report.table_layout import sketch


class TableView(QWidget):
    def __init__(self, context: Context, table: Table) -> None:
        super().__init__()
        self._context = context
        self.body = (RecordBody if table.record else TableBody)(context, table)
        self._title = plain_label(role="heading")
        self._title.setMinimumWidth(1)
        self._count = plain_label(role="caption")
        self._notes = paragraph(role="caption")
        self.copy_button = tool_button("copy", "Copy this table", self._copy)
        policy = self.copy_button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.copy_button.setSizePolicy(policy)
        self.copy_button.hide()

        copy = QAction(icon("copy"), "Copy Table", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        copy.triggered.connect(self._copy)
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

        heading = row(None, self._title, self._count, self.copy_button, spacing=GAP)
        heading.addStretch()
        column(self, self.body, self._notes, spacing=TIGHT).insertLayout(0, heading)

    def display(self, table: Table) -> None:
        self._title.setText(table.title)
        self._count.setText(counted(table.row_count, "row"))
        self._count.setVisible(table.row_count > MOST_ROWS_UNSCROLLED)
        self._notes.setText("\n".join(sketch(table).notes))
        self._notes.setVisible(bool(self._notes.text()))
        self.body.setAccessibleName(table.title)
        self.body.display(table)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.copy_button.show()

    def leaveEvent(self, event: QEvent) -> None:
        self.copy_button.hide()

    def _copy(self) -> None:
        from gui.exporting import copy_table

        try:
            copy_table(self.body.table)
        except UserError as error:
            self._context.state.jobs.failed.emit(error)
        else:
            self._context.state.announce("Table copied")

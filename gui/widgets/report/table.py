"""A table with its title, its notes, and the ways to copy it."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QEnterEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from core.errors import UserError
from core.publishing.exclusions import with_exclusions_noted
from core.report.blocks import Table
from core.report.formatting import counted
from gui.dialogs.table_style import ask_for_style
from gui.icons import icon
from gui.theme import GAP, TIGHT
from gui.widgets.layouts import column, row
from gui.widgets.menus import add_action, offer_actions
from gui.widgets.plain import ElidedLabel, plain_label
from gui.widgets.report.context import Context
from gui.widgets.report.parts import paragraph, tool_button
from gui.widgets.report.plain_table import show_plain_table
from gui.widgets.report.record import RecordBody
from gui.widgets.report.table_body import MOST_ROWS_UNSCROLLED, TableBody
from gui.widgets.report.table_layout import sketch


class TableView(QWidget):
    def __init__(self, context: Context, table: Table) -> None:
        super().__init__()
        self._context = context
        self.body = (RecordBody if table.record else TableBody)(context, table)
        self._title = ElidedLabel(role="heading", is_name=True)
        self._count = plain_label(role="caption")
        self._notes = paragraph(role="caption")
        self.copy_button = tool_button("copy", "Copy this table", self._copy)
        policy = self.copy_button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.copy_button.setSizePolicy(policy)
        self.copy_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the table has Ctrl+C
        self.copy_button.hide()

        copy = add_action(self, "Copy Table", self._copy)
        copy.setIcon(icon("copy"))
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        add_action(self, "Copy as LaTeX", lambda: self._copy("latex"))
        add_action(self, "Copy as Markdown", lambda: self._copy("markdown"))
        self._exporting = add_action(self, "Export Table…", self._export)
        self._exporting.setIcon(icon("export"))
        plain = add_action(self, "Read as a Plain Table", self._read)
        plain.setShortcut("Ctrl+T")
        plain.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        add_action(self, "Table Style…", lambda: ask_for_style(context.state, self.window()))
        offer_actions(self)

        heading = row(None, self._title, self._count, self.copy_button, spacing=GAP)
        heading.addStretch()
        column(self, self.body, self._notes, spacing=TIGHT).insertLayout(0, heading)

    def display(self, table: Table) -> None:
        self._title.setText(table.title)
        self._count.setText(counted(table.row_count, "row"))
        self._count.setVisible(table.row_count > MOST_ROWS_UNSCROLLED)
        self._notes.setText("\n".join(sketch(table).notes))
        self._notes.setVisible(bool(self._notes.text()))
        self.body.setAccessibleName(table.title or "Table")
        self.body.display(table)
        self._exporting.setVisible(self._context.view is not None)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.copy_button.show()

    def leaveEvent(self, event: QEvent) -> None:
        self.copy_button.hide()

    def _read(self) -> None:
        show_plain_table(self.body.table, self.window())

    def _export(self) -> None:
        from gui.dialogs.export import ExportDialog

        if view := self._context.view:
            ExportDialog(self._context.state, self.window(), (view, self.body.table)).open()

    def _copy(self, markup: str = "") -> None:
        from gui.exporting import copy_table

        try:
            copy_table(with_exclusions_noted(self.body.table, self._context.state.data), markup)
        except UserError as error:
            self._context.state.jobs.failed.emit(error)
        else:
            self._context.state.announce("Table copied")

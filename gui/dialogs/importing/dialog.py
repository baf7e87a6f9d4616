"""Choosing how a file is read, with a preview that follows every change."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QMenu,
    QTableView,
    QTabWidget,
    QWidget,
)

from core.data.dataset import Dataset
from core.data.reading import Origin
from core.data.source import ImportOptions
from core.data.steps.entries import KIND_WORDS
from core.errors import UserError
from core.report.blocks import Notice
from core.report.controls import Action
from core.report.formatting import counted
from gui.dialogs.importing.form import ImportForm
from gui.dialogs.importing.notices import NoticeList, decisions_text
from gui.dialogs.importing.previews import CellsModel, TableModel
from gui.icons import icon
from gui.jobs import Jobs, Lane
from gui.theme import GAP, WIDE, scaled
from gui.widgets.plain import ElidedLabel
from gui.widgets.sizing import resize_for_text

if TYPE_CHECKING:
    from core.data.reading.preview import Preview

_PREVIEW, _OFFERS = "import preview", "import offers"
_Button = QDialogButtonBox.StandardButton
_FORM_WIDTH, _NOTICES_HEIGHT, _SIZED_COLUMNS = 290, 150, 20


def ask_import_options(
    jobs: Jobs,
    origin: Origin,
    options: ImportOptions,
    parent: QWidget,
    accepted: Callable[[ImportOptions], object],
) -> ImportDialog:
    dialog = ImportDialog(jobs, origin, options, parent)
    dialog.accepted.connect(lambda: accepted(dialog.form.options()))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
    return dialog


class ImportDialog(QDialog):
    def __init__(self, jobs: Jobs, origin: Origin, options: ImportOptions, parent: QWidget) -> None:
        super().__init__(parent)
        self._jobs, self._origin = jobs, origin
        self._data = Dataset(())
        name = origin.name if isinstance(origin, Path) else "Pasted table"
        self.setWindowTitle(f"Import options: {name}")
        resize_for_text(self, QSize(1080, 620))

        self.form = ImportForm()
        self.form.setFixedWidth(scaled(_FORM_WIDTH))
        self.form.edited.connect(self._refresh)
        self.summary, self.decisions = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.table, self.cells = _table_view(), _table_view()
        self.table.setAccessibleName("The table as it will be read")
        self.cells.setAccessibleName("The cells as they are in the file")
        self.table.clicked.connect(self._offer_kinds)
        self.table.activated.connect(self._offer_kinds)
        self.cells.verticalHeader().sectionClicked.connect(self._use_as_header)
        self.cells.verticalHeader().setToolTip("Click a row's number to make it the header")
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName("Previews")
        self.tabs.addTab(self.table, "As it will be read")
        self.tabs.addTab(self.cells, "As it is in the file")
        self.notices = NoticeList(self._perform)
        self.notices.hide()
        self.kinds = QMenu(self)
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel | _Button.Reset)
        self.apply = buttons.button(_Button.Ok)
        self.apply.setText("Read this way")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        buttons.button(_Button.Reset).clicked.connect(lambda: self._adopt(ImportOptions()))

        layout = QGridLayout(self)
        layout.setContentsMargins(WIDE, WIDE, WIDE, WIDE)
        layout.setHorizontalSpacing(WIDE)
        layout.setVerticalSpacing(GAP)
        layout.addWidget(self.form, 0, 0, 4, 1, Qt.AlignmentFlag.AlignTop)
        for row, widget in enumerate((self.summary, self.decisions, self.tabs, self.notices)):
            layout.addWidget(widget, row, 1)
        layout.addWidget(buttons, 4, 0, 1, 2)
        layout.setRowStretch(2, 1)
        layout.setColumnStretch(1, 1)

        jobs.submit(_OFFERS, "", partial(_offered, origin), self.form.offer, lane=Lane.VIEWS)
        self._adopt(options)

    def done(self, result: int) -> None:
        self._jobs.drop(_PREVIEW)
        self._jobs.drop(_OFFERS)
        super().done(result)

    def _adopt(self, options: ImportOptions) -> None:
        self.form.display(options)
        self._refresh()

    def _perform(self, label: str, action: Action) -> None:
        assert isinstance(action, ImportOptions)
        self._adopt(action)

    def _use_as_header(self, position: int) -> None:
        self._adopt(self.form.options().but(header_row=position + 1))

    def _refresh(self) -> None:
        self.summary.setText("Reading…")
        self.notices.setEnabled(False)  # their remedies build on options that have since changed
        work = partial(_preview, self._origin, self.form.options())
        self._jobs.submit(_PREVIEW, "", work, self._show, failed=self._refuse, lane=Lane.FILES)

    def _show(self, preview: Preview) -> None:
        _fill(self.cells, CellsModel(preview.cells, self))
        if isinstance(source := preview.outcome, UserError):
            self._refuse(source)
            return
        data = source.data
        self.summary.setText(
            f"{counted(data.row_count, 'row')}, {counted(len(data.names), 'column')}"
        )
        self.decisions.setText(decisions_text(source))
        self._display(data, source.notices)

    def _refuse(self, error: UserError) -> None:
        self.summary.setText("It cannot be read this way")
        self.decisions.setText("")
        self._display(Dataset(()), (Notice("unreadable", error.message, "error", error.remedies),))

    def _display(self, data: Dataset, notices: tuple[Notice, ...]) -> None:
        self._data = data
        _fill(self.table, TableModel(data, self))
        self.apply.setEnabled(bool(data.columns))
        self.notices.display(notices)
        self.notices.setFixedHeight(min(self.notices.height_at(self.tabs.width()), _NOTICES_HEIGHT))
        self.notices.setEnabled(True)
        self.notices.setVisible(bool(notices))

    def _offer_kinds(self, index: QModelIndex) -> None:
        if index.row() > 0:
            return
        name, options = self._data.names[index.column()], self.form.options()
        self.kinds.clear()
        automatic = options.with_column(name, kind=None)
        self.kinds.addAction("Automatic", partial(self._adopt, automatic))
        for kind, words in KIND_WORDS.items():
            chosen = options.with_column(name, kind=kind.value)
            self.kinds.addAction(
                icon(f"kind-{kind}"), words.capitalize(), partial(self._adopt, chosen)
            )
        corner = self.table.visualRect(index).bottomLeft()
        self.kinds.popup(self.table.viewport().mapToGlobal(corner))


def _offered(origin: Origin) -> tuple[str, list[str]]:
    from core.data.reading.formats import offered

    return offered(origin)


def _preview(origin: Origin, options: ImportOptions) -> Preview:
    from core.data.reading.preview import preview

    return preview(origin, options)


def _table_view() -> QTableView:
    view = QTableView()
    view.setObjectName("import-preview")
    view.setSelectionMode(QTableView.SelectionMode.NoSelection)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.verticalHeader().setDefaultSectionSize(scaled(24))
    view.horizontalHeader().setResizeContentsPrecision(10)
    view.horizontalHeader().setMaximumSectionSize(scaled(220))
    view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
    return view


def _fill(view: QTableView, model: QAbstractTableModel) -> None:
    earlier, scrolled = view.model(), view.horizontalScrollBar().value()
    view.setModel(model)
    if earlier:
        earlier.deleteLater()
    for position in range(min(model.columnCount(), _SIZED_COLUMNS)):
        view.resizeColumnToContents(position)
    view.horizontalScrollBar().setValue(scrolled)

"""The choices on the left, and on the right a preview that follows them."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QComboBox, QTabWidget, QTextEdit, QWidget

from core.errors import UserError
from core.export import EXPORTERS, Exporter
from core.export.preview import preview
from core.publishing.composing import Audience, compose, compose_table
from core.report.blocks import Report, Table
from core.views import View
from gui import home
from gui.dialogs.export.sections import Sections
from gui.dialogs.table_style import StyleForm
from gui.exporting import export_report
from gui.state import State
from gui.theme import GAP, MARGIN, scaled
from gui.widgets.dialog import Dialog
from gui.widgets.layouts import column, row
from gui.widgets.plain import plain_label
from gui.widgets.sizing import resize_for_text

_CHANNEL = "export preview"
_SIZE = QSize(1140, 760)
_PAUSE_MS = 250


class ExportDialog(Dialog):
    def __init__(
        self, state: State, parent: QWidget, table: tuple[View, Table] | None = None
    ) -> None:
        """With a `table` from a view of the current analysis, it exports only that."""
        super().__init__(parent, "Export" if table is None else "Export a table")
        self._state, self._table = state, table
        self.format = QComboBox()
        self.format.setAccessibleName("Format")
        for exporter in EXPORTERS:
            self.format.addItem(f"{exporter.label} ({exporter.suffix})", exporter.name)
        self.format.setCurrentIndex(max(0, self.format.findData(home.settings().value("export"))))
        self.sections, self.style_form = Sections(state), StyleForm(state)
        tabs = QTabWidget(documentMode=True)
        tabs.tabBar().setAccessibleName("Settings")
        tabs.tabBar().setDrawBase(False)
        tabs.addTab(self.sections, "Sections")
        tabs.addTab(self.style_form, "Table style")
        tabs.setTabVisible(0, table is None)
        tabs.setFixedWidth(scaled(330))
        self.page = QTextEdit(readOnly=True)
        self.page.setObjectName("paper")
        self.page.setAccessibleName("Preview")
        self.page.document().setDocumentMargin(2 * MARGIN)
        self._about = plain_label(role="muted")
        self.button = self.add_primary("Export…", self._export)
        self.button.setDefault(True)
        self.format.setFixedWidth(tabs.width())
        layout = column(self, spacing=MARGIN, margins=(MARGIN, GAP, MARGIN, MARGIN))
        layout.addLayout(row(None, tabs, self.page, spacing=MARGIN))
        layout.addLayout(row(None, self.format, self._about, self.buttons, spacing=MARGIN))
        resize_for_text(self, _SIZE)

        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._preview)
        for signal in (state.changed, self.sections.scope_changed, self.format.currentIndexChanged):
            signal.connect(self._await_preview)
        self._say("Working out the preview…")
        self._preview()

    @property
    def exporter(self) -> Exporter:
        return EXPORTERS[self.format.currentIndex()]

    def done(self, result: int) -> None:
        self._state.changed.disconnect(self._await_preview)
        self._pause.stop()
        self._state.jobs.drop(_CHANNEL)
        super().done(result)

    def _composer(self) -> Callable[[Exporter], Report]:
        """It holds only what never changes, so a worker may call it."""
        engine, document, entry = self._state.engine, self._state.document, self._state.current
        pieces, table = self.sections.pieces, self._table

        def report(exporter: Exporter) -> Report:
            audience = Audience.of([exporter])
            if table is not None and entry:
                return compose_table(engine, document, entry, table[0], table[1].name, audience)
            if not any(piece.included for piece in pieces):
                raise UserError("There is nothing to export. Tick at least one section.")
            return compose(engine, document, pieces, audience)

        return report

    def _await_preview(self) -> None:
        self._state.jobs.drop(_CHANNEL)
        self._pause.start()

    def _preview(self) -> None:
        exporter, report = self.exporter, self._composer()
        beside = f"Figures are written beside it, as {exporter.beside.upper()} files."
        self._about.setText(beside if exporter.beside else exporter.about)
        self.sections.figures.setEnabled(exporter.figures)
        self.button.setEnabled(True)
        self._state.jobs.submit(
            _CHANNEL,
            "Working out the preview",
            lambda: preview(report(exporter), exporter),
            self._show,
            failed=self._refuse,
            cancelled=partial(self._say, "The preview was cancelled."),
        )

    def _show(self, markup: str) -> None:
        place = self.page.verticalScrollBar().value()
        self.page.setHtml(markup)
        self.page.verticalScrollBar().setValue(place)

    def _say(self, text: str) -> None:
        self.page.setHtml(f'<p style="color: #555; white-space: pre-wrap">{escape(text)}</p>')

    def _refuse(self, error: UserError) -> None:
        self._say(error.message)
        self.button.setEnabled(False)

    def _export(self) -> None:
        state, scope = self._state, self.sections.scope.currentData()
        entry = state.document.entry(scope)
        title = state.document.outline.title or state.document.recipe.source.name
        table = self._table[1].title if self._table else ""
        name = " - ".join(filter(None, [title, entry.name if entry else "", table]))
        if export_report(state, self._composer(), name, self.exporter, self):
            home.settings().setValue("export", self.exporter.name)
            self.accept()

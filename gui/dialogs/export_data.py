"""Choosing a format for the prepared data, and what becomes of the rows that are not in use."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QRadioButton, QWidget

from core.errors import UserError
from core.export.data import FORMATS, export_data
from core.export.data.rows import MARKER
from core.report.formatting import counted
from gui.dialogs.saving import ask_for_path
from gui.jobs import Lane
from gui.state import State
from gui.theme import GAP, WIDE, scaled
from gui.widgets.layouts import column
from gui.widgets.plain import plain_label


class DataDialog(QDialog):
    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent)
        self._state = state
        self.setWindowTitle("Export Data")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        data = state.data
        used = int(data.in_use().sum())
        self.format = QComboBox()
        self.format.setAccessibleName("Format")
        self.format.addItems([f"{format.label} ({format.suffix})" for format in FORMATS])
        keeps = plain_label(FORMATS[0].keeps, "muted")
        self.format.currentIndexChanged.connect(lambda at: keeps.setText(FORMATS[at].keeps))
        self.rows_in_use = QRadioButton(f"Only the {counted(used, 'row')} in use")
        self.all_rows = QRadioButton(
            f"All {data.row_count:,}, with the others marked in “{MARKER}”"
        )
        self.rows_in_use.setChecked(True)
        rows: list[QWidget] = [plain_label(f"All {data.row_count:,} are in use.")]
        if used < data.row_count:
            rows = [self.rows_in_use, self.all_rows]
        about = plain_label(
            f"{counted(len(data.columns), 'column')}, as the steps leave them, with any residuals "
            "or predictions that you have added.",
            wrap=True,
        )
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.export = buttons.addButton("Export…", buttons.ButtonRole.AcceptRole)
        self.export.setProperty("role", "primary")
        buttons.accepted.connect(self._export)
        buttons.rejected.connect(self.reject)
        layout = column(self, about, spacing=GAP, margins=(WIDE,) * 4)
        for heading, widgets in (("Format", [self.format, keeps]), ("Rows", rows), ("", [buttons])):
            layout.addSpacing(GAP)
            for widget in [plain_label(heading, "section"), *widgets] if heading else widgets:
                layout.addWidget(widget)
        self.setMinimumWidth(scaled(460))

    def _export(self) -> None:
        state, format = self._state, FORMATS[self.format.currentIndex()]
        engine, recipe, all_rows = state.engine, state.document.recipe, self.all_rows.isChecked()
        name = f"{Path(recipe.source.path).stem or recipe.source.name} (prepared)"
        suffixes = [each.suffix for each in FORMATS]
        path = ask_for_path(self, recipe.source.path, name, format.label, format.suffix, suffixes)
        if not path:
            return

        def tell(notes: list[str]) -> None:
            state.announce(notes[0])
            if notes[1:]:  # these must stay until they are read
                state.jobs.failed.emit(UserError(" ".join(notes), severity="info"))

        state.jobs.submit(
            f"export {path}",
            f"Exporting {path.name}",
            lambda: export_data(engine.prepared(recipe).data, path, all_rows=all_rows),
            tell,
            lane=Lane.FILES,
        )
        self.accept()


def ask_to_export_data(state: State, parent: QWidget) -> None:
    DataDialog(state, parent).open()

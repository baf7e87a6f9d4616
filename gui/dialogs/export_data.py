"""Choosing a format for the prepared data, and what becomes of the rows that are not in use."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QRadioButton, QWidget

from core.errors import UserError
from core.export.data import FORMATS, export_data
from core.export.data.rows import MARKER
from core.report.formatting import counted
from gui.dialogs.saving import ask_for_path
from gui.state import State
from gui.theme import GAP, WIDE, scaled
from gui.widgets.dialog import Dialog, Standard
from gui.widgets.layouts import column
from gui.widgets.plain import plain_label


class DataDialog(Dialog):
    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, "Export Data", Standard.Cancel)
        self._state = state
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
        self.export = self.add_primary("Export…", self._export)
        layout = column(self, about, spacing=GAP, margins=WIDE)
        for heading, widgets in (
            ("Format", [self.format, keeps]),
            ("Rows", rows),
            ("", [self.buttons]),
        ):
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

        state.jobs.write_file(
            path,
            "Exporting",
            lambda: export_data(engine.prepared(recipe).data, path, all_rows=all_rows),
            tell,
        )
        self.accept()


def ask_to_export_data(state: State, parent: QWidget) -> None:
    DataDialog(state, parent).open()

"""Sending results to a file or to the clipboard."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from core.export import EXPORTERS, export
from core.files import legal_name, same_file
from gui.dialogs.files import usual_folder
from gui.jobs import Lane
from resources.examples import FOLDER as EXAMPLES_FOLDER

if TYPE_CHECKING:
    from core.report.blocks import Report, Table
    from gui.state import State

_FILTERS = {f"{exporter.label} (*{exporter.suffix})": exporter.suffix for exporter in EXPORTERS}


def export_report(state: State, report: Report, parent: QWidget) -> None:
    source = state.document.recipe.source
    names = dict.fromkeys([source.name, state.current.name if state.current else "", report.title])
    titled = replace(report, title=" - ".join(filter(None, names)))
    if path := _ask_for_path(titled.title, Path(source.path), parent):
        state.jobs.submit(
            f"export {path}",  # so that a second export does not cancel the first
            f"Exporting {path.name}",
            lambda: export(titled, path),
            lambda _: state.announce(f"Exported {path.name}"),
            lane=Lane.FILES,
        )


def copy_table(table: Table) -> None:
    """Raises UserError for a table that is too large to paste."""
    from core.export.clipboard import html_table, tabbed_text

    contents = QMimeData()
    contents.setHtml(html_table(table))
    contents.setText(tabbed_text(table))
    QApplication.clipboard().setMimeData(contents)


def _ask_for_path(title: str, data_file: Path, parent: QWidget) -> Path | None:
    beside_data = data_file.is_file() and data_file.parent != EXAMPLES_FOLDER
    suggestion = (data_file.parent if beside_data else usual_folder()) / legal_name(title)
    name, chosen = QFileDialog.getSaveFileName(
        parent, "Export", f"{suggestion}{EXPORTERS[0].suffix}", ";;".join(_FILTERS)
    )
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() not in _FILTERS.values():
        path = Path(name + _FILTERS.get(chosen, EXPORTERS[0].suffix))
    if same_file(path, data_file):
        risk = f"“{path.name}” is the file your data came from. Replacing it loses that data."
    elif path != Path(name) and path.exists():  # the dialog asked about another name
        risk = f"“{path.name}” already exists."
    else:
        return path
    return path if _replace_anyway(risk, parent) else None


def _replace_anyway(risk: str, parent: QWidget) -> bool:
    box = QMessageBox(QMessageBox.Icon.Warning, "Export", risk, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    replacing = box.addButton("Replace", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is replacing

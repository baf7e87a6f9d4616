"""Sending results to a file or to the clipboard."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from core.export import EXPORTERS, Exporter, export, exporter_for
from core.files import legal_name, same_file
from gui.dialogs.files import usual_folder
from gui.jobs import Lane
from resources.examples import FOLDER as EXAMPLES_FOLDER

if TYPE_CHECKING:
    from core.report.blocks import Report, Table
    from gui.state import State


def export_report(
    state: State, report: Callable[[Exporter], Report], name: str, usual: Exporter, parent: QWidget
) -> bool:
    """Asks where to, and makes and writes the report on workers. False if the user backs out."""
    if not (path := _ask_for_path(name, usual, Path(state.document.recipe.source.path), parent)):
        return False

    channel = f"export {path}"  # so that a second export does not cancel the first
    label = f"Exporting {path.name}"

    def write(made: Report) -> None:
        state.jobs.submit(
            channel,
            label,
            lambda: export(made, path),
            lambda _: state.announce(f"Exported {path.name}"),
            lane=Lane.FILES,
        )

    state.jobs.submit(channel, label, lambda: report(exporter_for(path)), write)
    return True


def copy_table(table: Table, markup: str = "") -> None:
    """As rich and plain text, or as "latex" or "markdown". Refuses one too large to paste."""
    from core.export.clipboard import html_table, marked_up, tabbed_text

    contents = QMimeData()
    if not markup:
        contents.setHtml(html_table(table))
    contents.setText(marked_up(table, markup) if markup else tabbed_text(table))
    QApplication.clipboard().setMimeData(contents)


def _ask_for_path(title: str, usual: Exporter, data_file: Path, parent: QWidget) -> Path | None:
    beside_data = data_file.is_file() and data_file.parent != EXAMPLES_FOLDER
    suggestion = (data_file.parent if beside_data else usual_folder()) / legal_name(title)
    name, _ = QFileDialog.getSaveFileName(
        parent, "Export", f"{suggestion}{usual.suffix}", f"{usual.label} (*{usual.suffix})"
    )
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() not in (exporter.suffix for exporter in EXPORTERS):
        path = Path(name + usual.suffix)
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

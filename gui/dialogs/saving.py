"""Asking where an export is to go, without losing the data or any other file unasked."""

from collections.abc import Callable, Collection
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from core.files import legal_name, same_file
from gui.dialogs.files import usual_folder
from resources.examples import FOLDER as EXAMPLES_FOLDER


def ask_for_path(
    parent: QWidget,
    source_path: str,
    name: str,
    label: str,
    suffix: str,
    suffixes: Collection[str],
    beside: Callable[[Path], Path] | None = None,
) -> Path | None:
    """A name that ends in none of `suffixes` gets `suffix`. `beside` names a second file."""
    source = Path(source_path)
    folder = source.parent if source.is_file() and source.parent != EXAMPLES_FOLDER else None
    suggestion = (folder or usual_folder()) / (legal_name(name) + suffix)
    typed, _ = QFileDialog.getSaveFileName(
        parent, "Export", str(suggestion), f"{label} (*{suffix})"
    )
    if not typed:
        return None
    known = Path(typed).suffix.lower() in map(str.lower, suffixes)
    path = Path(typed if known else typed + suffix)
    for target in [path, beside(path)] if beside else [path]:
        if same_file(target, source):
            risk = f"“{target.name}” is the file your data came from. Replacing it loses that data."
        elif target != Path(typed) and target.exists():  # the dialog asked about another name
            risk = f"“{target.name}” already exists."
        else:
            continue
        if not _replace_anyway(risk, parent):
            return None
    return path


def _replace_anyway(risk: str, parent: QWidget) -> bool:
    box = QMessageBox(QMessageBox.Icon.Warning, "Export", risk, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    replacing = box.addButton("Replace", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is replacing

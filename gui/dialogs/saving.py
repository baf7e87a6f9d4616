"""Asking where an export is to go, without losing the data or any other file unasked."""

import zlib
from collections.abc import Callable, Collection
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from core.files import as_file_name, same_file
from gui import home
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
    suggestion = _export_folder(source) / (as_file_name(name) + suffix)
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
    home.settings().setValue(_folder_key(source), str(path.parent))
    return path


def _export_folder(source: Path) -> Path:
    """Where the results of data from this folder went last, and at first beside the data."""
    if (last := home.settings().value(_folder_key(source))) and Path(str(last)).is_dir():
        return Path(str(last))
    return (
        source.parent if source.is_file() and source.parent != EXAMPLES_FOLDER else usual_folder()
    )


def _folder_key(source: Path) -> str:
    return f"exports/{zlib.crc32(bytes(source.parent))}"


def _replace_anyway(risk: str, parent: QWidget) -> bool:
    box = QMessageBox(QMessageBox.Icon.Warning, "Export", risk, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    replacing = box.addButton("Replace", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is replacing

"""The question before quitting cuts a job short."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def ask_to_quit(parent: QWidget, job: str, go_on: Callable[[], object]) -> None:
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("Quit")
    box.setText(f"{job} has not finished.\nIf you quit now, the file will not be written.")
    anyway = box.addButton("Quit Anyway", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton("Let It Finish", QMessageBox.ButtonRole.RejectRole))
    box.finished.connect(lambda: box.clickedButton() is anyway and go_on())
    box.finished.connect(box.deleteLater)
    box.open()

"""What the dialogs have in common."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

Standard = QDialogButtonBox.StandardButton


class Dialog(QDialog):
    """Is made for one showing. Its `buttons` are still to be put in its layout."""

    def __init__(self, parent: QWidget, title: str, buttons: Standard = Standard.Close) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(buttons)
        self.buttons.rejected.connect(self.reject)

    def add_button(self, text: str, act: Callable[[], None]) -> QPushButton:
        button = self.buttons.addButton(text, QDialogButtonBox.ButtonRole.ActionRole)
        button.clicked.connect(act)
        return button

    def add_primary(self, text: str, act: Callable[[], None]) -> QPushButton:
        button = self.buttons.addButton(text, QDialogButtonBox.ButtonRole.AcceptRole)
        button.setProperty("role", "primary")
        self.buttons.accepted.connect(act)
        return button

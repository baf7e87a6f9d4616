"""What is half typed counts as entered once a command is given."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QTextEdit

Field = QLineEdit | QPlainTextEdit | QTextEdit


def finish_typing() -> None:
    """Fields keep their text on losing the focus, which no shortcut or toolbar takes from them."""
    field = QApplication.focusWidget()
    if isinstance(field, Field):
        QApplication.sendEvent(
            field, QFocusEvent(QEvent.Type.FocusOut, Qt.FocusReason.TabFocusReason)
        )
        if field.hasFocus():
            QApplication.sendEvent(field, QFocusEvent(QEvent.Type.FocusIn))

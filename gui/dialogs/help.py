"""The Help menu's two dialogs."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QPlainTextEdit, QWidget

from core.version import VERSION
from gui import home
from gui.theme import GAP, MARGIN
from gui.widgets.layouts import column
from gui.widgets.plain import plain_label


def show_log(parent: QWidget) -> None:
    path = home.log_path()
    dialog = QDialog(parent)
    dialog.setWindowTitle("Log")
    dialog.resize(820, 480)
    log = QPlainTextEdit(readOnly=True, placeholderText="Nothing has gone wrong so far.")
    log.setPlainText(path.read_text("utf-8", "replace") if path.exists() else "")
    log.moveCursor(QTextCursor.MoveOperation.End)
    place = plain_label(str(path), "muted")
    place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    column(dialog, place, log, buttons, spacing=GAP, margins=MARGIN)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def show_about(parent: QWidget) -> None:
    QMessageBox.about(
        parent,
        "About Fitbench",
        f"<b>Fitbench {VERSION}</b><p>Correlation, regression and generalised linear models.</p>"
        "<p>Free software under the MIT licence. Your data never leaves this computer.</p>",
    )

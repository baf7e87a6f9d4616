"""A plain list with columns, and a search field that steers it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QTreeWidget, QWidget

from gui.icons import icon

_STEERING = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def plain_tree(name: str, columns: int = 1) -> QTreeWidget:
    """The first column takes the room that the others leave."""
    tree = QTreeWidget(columnCount=columns)
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(False)
    tree.setProperty("role", "listing")
    tree.setAccessibleName(name)
    tree.header().setStretchLastSection(False)
    tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return tree


class SearchField(QLineEdit):
    """Up and down move through the results, while typing goes on here."""

    def __init__(self, prompt: str, results: QWidget) -> None:
        super().__init__(placeholderText=prompt)
        self._results = results
        self.setAccessibleName(prompt)
        self.addAction(icon("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEERING:
            QApplication.sendEvent(self._results, event)
        else:
            super().keyPressEvent(event)

"""Keeps text fields from swallowing the window's shortcuts when they have no use for them."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from gui.actions import Actions
from gui.widgets.typing import Field


class WindowKeys(QObject):
    """A field undoes its own typing first. `search` never does: the last edit matters more."""

    def __init__(self, actions: Actions, panes: QWidget, search: QLineEdit) -> None:
        super().__init__(panes)
        self._actions, self._search = actions, search
        self._panes = panes
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)  # reports bring fields of their own

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride):
            return False
        assert isinstance(field, Field)
        keys = QKeySequence(event.keyCombination())
        return any(keys in action.shortcuts() for action in self._wanted_from(field))

    def _watch(self, _: QWidget | None, focused: QWidget | None) -> None:
        if isinstance(focused, Field) and self._panes.isAncestorOf(focused):
            focused.installEventFilter(self)

    def _wanted_from(self, field: Field) -> list[QAction]:
        actions = self._actions
        wanted = [actions.export, actions.view.palette]  # on X11 a field has Emacs's Ctrl+E and K
        text = field if isinstance(field, QLineEdit) else field.document()
        if field is self._search or not text.isUndoAvailable():
            wanted.append(actions.undo)
        if field is self._search or not text.isRedoAvailable():
            wanted.append(actions.redo)
        return wanted

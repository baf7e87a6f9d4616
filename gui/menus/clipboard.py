"""Cut, Copy, Paste and Select All, for whatever has the focus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QMenu, QMenuBar, QWidget

from gui.icons import icon
from gui.menus.commands import Key

_COMMANDS = (
    ("Cu&t", Key.Cut, ""),
    ("&Copy", Key.Copy, "copy"),
    ("&Paste", Key.Paste, "paste"),
    ("Select &All", Key.SelectAll, ""),
)


class ClipboardCommands(QObject):
    """They only show their keys, which stay with the fields, the grid, tables and plots."""

    def __init__(self, menu: QMenu, window: QWidget) -> None:
        super().__init__(menu)
        self._window = window
        for text, key, picture in _COMMANDS:
            keys = QKeySequence(key)
            shown = keys.toString(QKeySequence.SequenceFormat.NativeText)
            action = menu.addAction(f"{text}\t{shown}", partial(self._carry_out, keys))
            action.setData(keys)
            if picture:
                action.setIcon(icon(picture))
        self._actions = menu.actions()[-len(_COMMANDS) :]
        menu.aboutToShow.connect(self._enable)

    def _enable(self) -> None:
        by_keys = isinstance(self._window.focusWidget(), QMenuBar)  # it hands the focus back
        for action in self._actions:
            action.setEnabled(by_keys or self._answer_to(action.data()) is not None)

    def _carry_out(self, keys: QKeySequence) -> None:
        if answer := self._answer_to(keys):
            answer()

    def _answer_to(self, keys: QKeySequence) -> Callable[[], object] | None:
        """What the keys themselves would do."""
        widget: QWidget | None = self._window.focusWidget()
        if widget is None:
            return None
        key = keys[0].key(), keys[0].keyboardModifiers()  # type: ignore[index]
        question = QKeyEvent(QEvent.Type.ShortcutOverride, *key)
        question.ignore()
        widget.event(question)
        if question.isAccepted():
            return partial(QApplication.sendEvent, widget, QKeyEvent(QEvent.Type.KeyPress, *key))
        if isinstance(widget, QAbstractItemView) and keys == QKeySequence(Key.SelectAll):
            return widget.selectAll
        while widget:
            for action in widget.actions():
                if keys in action.shortcuts() and action.isEnabled():
                    return action.trigger
            widget = widget.parentWidget()
        return None

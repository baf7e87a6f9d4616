"""Making a command of a menu, and listing those that the menus hold."""

import re
from collections.abc import Callable, Iterator

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from gui.icons import icon
from gui.widgets.typing import finish_typing

Key = QKeySequence.StandardKey


def add_command(
    menu: QMenu,
    text: str,
    act: Callable[[], object],
    picture: str = "",
    keys: str | Key | tuple[str, ...] = "",
) -> QAction:
    """Of several `keys`, the menu shows the first."""
    action = menu.addAction(text)
    action.triggered.connect(finish_typing)
    action.triggered.connect(lambda: act())
    action.setIconText(action.iconText().removesuffix("…"))
    if picture:
        action.setIcon(icon(picture))
    if keys:
        several: tuple[str | Key, ...] = keys if isinstance(keys, tuple) else (keys,)
        action.setShortcuts([QKeySequence(each) for each in several])
        action.setToolTip(f"{action.iconText()} ({keys_of(action)})")
    return action


def caption_of(action: QAction) -> str:
    """As it reads in its menu."""
    return re.sub("&(.)", r"\1", action.text().partition("\t")[0])


def keys_of(action: QAction) -> str:
    shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return shortcut or action.text().partition("\t")[2]


def commands_in(
    menu: QMenu | QMenuBar, path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], QAction]]:
    """Each with the captions of the menus that lead to it."""
    if isinstance(menu, QMenu):
        menu.aboutToShow.emit()  # some fill or enable their commands only then
    for action in menu.actions():
        if isinstance(inner := action.menu(), QMenu):
            yield from commands_in(inner, (*path, caption_of(action)))
        elif action.text() and action.isVisible():
            yield path, action

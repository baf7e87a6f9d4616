"""Menus that are made for one showing, and the actions of a single widget."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget


def passing_menu(parent: QWidget) -> QMenu:
    """Show it with `popup`: a menu that waits for its answer crashes if a job ends its parent."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def offer_actions(widget: QWidget) -> None:
    """A right click shows the widget's actions. Qt's own policy for this waits for its answer."""

    def show(point: QPoint) -> None:
        menu = passing_menu(widget)
        menu.addActions(widget.actions())
        menu.popup(widget.mapToGlobal(point))

    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(show)


def below(anchor: QWidget) -> QPoint:
    """Where on the screen something drops down from it."""
    return anchor.mapToGlobal(anchor.rect().bottomLeft())


def add_action(widget: QWidget, text: str, run: Callable[[], object], *keys: str) -> QAction:
    """Its keys work while the widget has the focus."""
    action = QAction(text, widget)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    action.triggered.connect(lambda: run())
    widget.addAction(action)
    return action

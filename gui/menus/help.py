"""The Help menu. What it opens is imported on first use."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from gui.dialogs.help import show_about, show_log, show_shortcuts
from gui.menus.commands import add_command

if TYPE_CHECKING:
    from gui.window import Window

_START = "window.md"


class HelpMenu(QObject):
    def __init__(self, menu: QMenu, window: Window) -> None:
        super().__init__(menu)
        self._window = window
        add = partial(add_command, menu)
        add("&Help on This", lambda: self.open_manual(self._topic()), "info", "F1")
        add("&Manual", partial(self.open_manual, _START))
        add("&Tutorial", partial(self.open_manual, "tutorial.md"))
        add("&Keyboard Shortcuts", partial(show_shortcuts, window), keys="Ctrl+/")
        menu.addSeparator()
        self.launcher = add("Add to A&pplications…", self._offer_launcher)
        self.log = add("Show &Log", partial(show_log, window))
        menu.addSeparator()
        add("&About Fitbench", partial(show_about, window)).setMenuRole(QAction.MenuRole.AboutRole)

    def open_manual(self, address: str) -> None:
        from gui.manual.window import show_manual

        show_manual(self._window, address)

    def _topic(self) -> str:
        """The tab in view, unless the user is at work in the grid or the steps."""
        window = self._window
        if not window.files.is_open:
            return _START
        for pane, page in (
            (window.workspace.data, "data-grid.md"),
            (window.workspace.steps, "preparing-data.md"),
        ):
            if pane.isAncestorOf(window.focusWidget()):
                return page
        from core.views import views_of

        entry = window.state.current
        views = views_of(entry.analysis) if entry else []
        return next((v.manual for v in views if v.name == window.state.view_name), "") or _START

    def _offer_launcher(self) -> None:
        from gui.dialogs.launcher import LauncherDialog

        LauncherDialog(self._window).open()

"""The View menu: getting about the window, and how it looks."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from gui import home
from gui.focus import focus_next_pane
from gui.menus.commands import add_command
from gui.theme import APPEARANCES, TEXT_SIZES, USUAL_TEXT_SIZE, theme

if TYPE_CHECKING:
    from gui.window import Window


class ViewMenu(QObject):
    def __init__(self, menu: QMenu, window: Window) -> None:
        super().__init__(menu)
        self._window = window
        add = partial(add_command, menu)
        self.palette = add("Find a &Command…", self._offer, "search", ("Ctrl+K", "Ctrl+Shift+P"))
        menu.addSeparator()
        self.needing_data = [
            add("&Next Tab", partial(self._step_tab, 1), keys=("Ctrl+]", "Alt+PgDown")),
            add("&Previous Tab", partial(self._step_tab, -1), keys=("Ctrl+[", "Alt+PgUp")),
            add("Next P&ane", partial(self._step_pane, 1), keys="F6"),
            add("Pre&vious Pane", partial(self._step_pane, -1), keys="Shift+F6"),
        ]
        menu.addSeparator()
        self.show_data = menu.addAction("Show &Data")
        self.show_data.setShortcut("Ctrl+J")
        self.show_data.setCheckable(True)
        self.show_data.setChecked(True)
        self.needing_data += [
            self.show_data,
            add("&Reset the Layout", lambda: window.workspace.reset_layout()),
            add("Table &Style…", self._ask_for_style),
        ]
        menu.addSeparator()
        self.larger = add("Lar&ger Text", partial(self._step_size, 1), keys=("Ctrl++", "Ctrl+="))
        self.smaller = add("S&maller Text", partial(self._step_size, -1), keys="Ctrl+-")
        self.usual = add("&Usual Text Size", partial(self._resize, USUAL_TEXT_SIZE), keys="Ctrl+0")
        menu.addSeparator()
        looks = menu.addMenu("App&earance")
        group = QActionGroup(looks)
        self.appearances = {
            appearance: group.addAction(add_command(looks, caption, partial(_look, appearance)))
            for appearance, caption in APPEARANCES.items()
        }
        for appearance, action in self.appearances.items():
            action.setCheckable(True)
            action.setChecked(appearance == theme.appearance)
        theme.text_resized.connect(self._enable_sizes)
        self._enable_sizes()

    def _offer(self) -> None:
        from gui.command_palette import Palette

        Palette(self._window).show()

    def _ask_for_style(self) -> None:
        from gui.dialogs.table_style import ask_for_style

        ask_for_style(self._window.state, self._window)

    def _step_tab(self, by: int) -> None:
        self._window.workspace.analyses.view_bar.step(by)

    def _step_pane(self, by: int) -> None:
        focus_next_pane([self._window.banners, *self._window.workspace.panes][::by])

    def _step_size(self, by: int) -> None:
        self._resize(TEXT_SIZES[TEXT_SIZES.index(theme.text_size) + by])

    def _resize(self, size: int) -> None:
        home.settings().setValue("text size", size)
        theme.resize_text(size)
        self._window.status.announce(f"Text size {size}%")

    def _enable_sizes(self) -> None:
        self.larger.setEnabled(theme.text_size < max(TEXT_SIZES))
        self.smaller.setEnabled(theme.text_size > min(TEXT_SIZES))


def _look(appearance: str) -> None:
    home.settings().setValue("appearance", appearance)
    theme.apply(appearance)

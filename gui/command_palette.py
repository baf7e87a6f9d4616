"""Finds any command, tab, analysis, example or page of the manual by a few letters of its name."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QTreeWidgetItem

from gui.manual.pages import pages
from gui.menus.commands import caption_of, commands_in, keys_of
from gui.theme import GAP, WIDE, theme
from gui.widgets.layouts import column
from gui.widgets.listing import SearchField, plain_tree
from gui.widgets.plain import plain_label, shortened
from gui.widgets.sizing import resize_for_text
from gui.widgets.speech import say

if TYPE_CHECKING:
    from gui.window import Window

_HINT = "↑ ↓ to choose  ·  Enter to run  ·  Esc to close"


@dataclass(frozen=True)
class Choice:
    title: str
    place: str
    run: Callable[[], object]
    keys: str = ""
    hindrance: str = ""  # why it cannot run now

    def rank(self, words: list[str]) -> tuple[bool, ...]:
        title = self.title.casefold()
        starts = all(any(part.startswith(word) for part in title.split()) for word in words)
        return (
            bool(self.hindrance),
            not starts,
            self.place == "Manual",
            not title.startswith(" ".join(words)),
        )


class Palette(QDialog):
    def __init__(self, window: Window) -> None:
        self._choices = [*_places(window), *_commands(window), *_pages(window)]
        super().__init__(window, Qt.WindowType.Popup)
        self._window = window
        self.setObjectName("palette")
        self.setWindowTitle("Find a Command")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list = plain_tree("Commands", columns=3)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.search = SearchField("Type a command, a tab or an example", self.list)
        self.hint = plain_label(role="caption")
        column(self, self.search, self.list, self.hint, spacing=GAP, margins=GAP)
        resize_for_text(self, QSize(640, 440))
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 3 * WIDE)))
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._run)
        self.list.itemClicked.connect(self._run)
        self.list.currentItemChanged.connect(self._explain)
        self.search.setFocus()
        self._narrow()

    def _narrow(self) -> None:
        words, muted = self.search.text().casefold().split(), QColor(theme.colours.muted)
        self.list.clear()
        self.shown = sorted(
            (
                c
                for c in self._choices
                if all(w in f"{c.title} {c.place}".casefold() for w in words)
            ),
            key=lambda choice: choice.rank(words),
        )
        for choice in self.shown:
            place = "Not available now" if choice.hindrance else choice.place
            item = QTreeWidgetItem(self.list, [choice.title, place, choice.keys])
            for index in range(0 if choice.hindrance else 1, 3):
                item.setForeground(index, muted)
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        self._explain()

    @property
    def _chosen(self) -> Choice | None:
        place = self.list.currentIndex().row()
        return self.shown[place] if place >= 0 else None

    def _explain(self) -> None:
        choice = self._chosen
        self.hint.setText((choice.hindrance or _HINT) if choice else "Nothing has that name.")
        if choice:
            say(self, f"{choice.title}, {choice.hindrance or choice.place}")

    def _run(self) -> None:
        if (choice := self._chosen) and not choice.hindrance:
            self.accept()
            QTimer.singleShot(0, self._window, choice.run)  # once the focus is back where it was


def _places(window: Window) -> Iterator[Choice]:
    if not window.files.is_open:
        return
    from core.views import views_of

    state, bar = window.state, window.workspace.analyses.view_bar
    if entry := state.current:
        for view in views_of(entry.analysis):
            yield Choice(
                view.title, f"Tab of {shortened(entry.name, 24)}", partial(bar.open, view.title)
            )
    for entry in state.document.entries:
        yield Choice(entry.name, "Go to analysis", partial(state.show_entry, entry.id))


def _commands(window: Window) -> Iterator[Choice]:
    is_open = window.files.is_open
    reason = "There is nothing for it to act on." if is_open else "Open some data first."
    idle_menus = [caption_of(menu) for menu in window.menuBar().actions() if not menu.isEnabled()]
    for path, action in commands_in(window.menuBar()):
        if action is not window.commands.view.palette:
            hindrance = "" if action.isEnabled() and path[0] not in idle_menus else reason
            yield Choice(
                caption_of(action), " ▸ ".join(path), action.trigger, keys_of(action), hindrance
            )


def _pages(window: Window) -> Iterator[Choice]:
    for page in pages().values():
        yield Choice(page.title, "Manual", partial(window.commands.help.open_manual, page.name))

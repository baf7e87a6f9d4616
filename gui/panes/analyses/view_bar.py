"""The tabs of one analysis. Those that most work never needs wait under More."""

from collections import defaultdict
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QFrame, QMenu, QTabBar, QToolButton

from core.project.document import Entry
from core.views import View, views_of
from gui.icons import icon
from gui.theme import GAP, TIGHT
from gui.widgets.layouts import row
from gui.widgets.menus import below


class ViewBar(QFrame):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("views_bar")
        self._entry_id = 0
        # For each entry, the latest last. A view shares its title with its penalised twin.
        self._opened: defaultdict[int, list[str]] = defaultdict(list)
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Views")
        self.tabs.currentChanged.connect(self._choose)
        self.more = QToolButton()
        self.more.setText("More")
        self.more.setIcon(icon("chevron-down", "muted"))
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.more.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # the arrow follows the word
        self.more.clicked.connect(self._offer_more)
        self.menu = QMenu(self)
        row(self, self.tabs, self.more, spacing=TIGHT, margins=(GAP, 0, GAP, 0)).addStretch(1)

    def start_with(self, entry: Entry | None, view_name: str) -> None:
        self._opened.clear()
        if entry:
            views = views_of(entry.analysis)
            self._opened[entry.id] = [view.title for view in views if view.name == view_name]

    def open(self, title: str) -> None:
        """Brings a tab of the current entry to the front, even from under More."""
        self._opened[self._entry_id].append(title)
        self.chosen.emit()

    def step(self, by: int) -> None:
        """Passes through those under More too, which keys would otherwise skip."""
        if count := self.tabs.count():
            self._choose((self.tabs.currentIndex() + by) % count)

    def show_views(self, entry: Entry) -> View:
        """Returns the one that is in front."""
        self._entry_id = entry.id
        views, opened, tabs = views_of(entry.analysis), self._opened[entry.id], self.tabs
        titles = [view.title for view in views]
        with QSignalBlocker(tabs):
            if titles != [tabs.tabText(index) for index in range(tabs.count())]:
                while tabs.count():
                    tabs.removeTab(0)
                for title in titles:
                    tabs.addTab(title)
            for index, view in enumerate(views):
                in_use = view.title in opened or view.asked_for(entry.analysis)
                tabs.setTabVisible(index, in_use or not view.tucked_away)
                tabs.setTabText(index, view.title)  # or Qt lays out for the last change alone
            tabs.setCurrentIndex(titles.index(opened[-1]) if opened and opened[-1] in titles else 0)
        self.more.setVisible(bool(self._hidden()))
        self.setVisible(len(views) > 1)
        return views[tabs.currentIndex()]

    def _hidden(self) -> list[int]:
        return [index for index in range(self.tabs.count()) if not self.tabs.isTabVisible(index)]

    def _offer_more(self) -> None:
        self.menu.clear()
        for index in self._hidden():
            self.menu.addAction(self.tabs.tabText(index), partial(self.tabs.setCurrentIndex, index))
        self.menu.popup(below(self.more))

    def _choose(self, index: int) -> None:
        self.open(self.tabs.tabText(index))

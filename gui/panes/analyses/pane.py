"""Asks for the report of the visible tab, and shows it or says why there is none."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QFrame,
    QMenu,
    QStackedWidget,
    QTabBar,
    QToolButton,
    QWidget,
)

from core.engine import Request
from core.options import Analysis
from core.project.document import Entry
from core.report.blocks import Report
from core.report.controls import NewAnalysis
from core.views import VIEWS, View, views_of
from gui.icons import icon
from gui.panes.analyses.entry_tabs import EntryTabs
from gui.state import State
from gui.theme import GAP, TIGHT
from gui.widgets.layouts import column, row
from gui.widgets.plain import plain_caption
from gui.widgets.report.message import MessageView, Offer
from gui.widgets.report.parts import discard, tool_button
from gui.widgets.report.view import ReportView, made_ready

_CHANNEL = "report"
_MOST_PAGES = 12  # each holds on to its report, along with its scroll position, folds and zoom


class AnalysesPane(QWidget):
    report_changed = Signal()

    def __init__(self, state: State, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._state = state
        self.report: Report | None = None  # only while it is complete and current
        self._wanted: tuple[ReportView, Request] | None = None
        self._pages: dict[tuple[int, View], ReportView] = {}
        self._chosen_views: dict[int, str] = {}  # by title, which a view shares with its twins

        self.entry_tabs = EntryTabs(state)
        self.view_tabs = QTabBar()
        self.view_tabs.setAccessibleName("Views")
        self.view_tabs.setExpanding(False)
        self.view_tabs.currentChanged.connect(self._choose_view)
        self._view_bar = _bar("views", self.view_tabs)
        self._empty = MessageView()
        self._empty.display("Start an analysis, and its results appear here.", self._new_analyses())
        self._stack = QStackedWidget()
        self._stack.setProperty("role", "surface")
        self._stack.addWidget(self._empty)
        layout = column(self)
        layout.addWidget(_bar("entries", self.entry_tabs, self._add_button()))
        layout.addWidget(self._view_bar)
        layout.addWidget(self._stack, 1)

        state.loaded.connect(self._forget)
        state.changed.connect(self._refresh)
        self._refresh()

    @property
    def page(self) -> ReportView | None:
        return self._wanted[0] if self._wanted else None

    def _new_analyses(self) -> list[Offer]:
        return [(f"New {kind.__name__.lower()}", partial(self._add, kind)) for kind in VIEWS]

    def _add(self, kind: type[Analysis]) -> None:
        self._state.perform(f"New {kind.__name__.lower()}", NewAnalysis(kind()))

    def _add_button(self) -> QToolButton:
        button = tool_button("plus", "Add an analysis", self._offer_analyses)
        self._add_menu = QMenu(button)
        for label, add in self._new_analyses():
            self._add_menu.addAction(label.title(), add)
        self._add_menu.addSeparator()
        self._duplicate = self._add_menu.addAction(
            icon("copy"), "Duplicate This One", self.entry_tabs.duplicate
        )
        self.add_button = button
        return button

    def _offer_analyses(self) -> None:
        self._duplicate.setEnabled(self._state.current is not None)
        self._add_menu.popup(self.add_button.mapToGlobal(self.add_button.rect().bottomLeft()))

    def _forget(self) -> None:
        self._chosen_views.clear()
        self._wanted = None
        self._drop_pages(list(self._pages))

    def _drop_pages(self, keys: list[tuple[int, View]]) -> None:
        for key in keys:
            self._stack.removeWidget(self._pages[key])
            discard(self._pages.pop(key))

    def _choose_view(self, index: int) -> None:
        if entry := self._state.current:
            self._chosen_views[entry.id] = self.view_tabs.tabText(index)
            self._refresh()

    def _refresh(self) -> None:
        document, entry = self._state.document, self._state.current
        self._drop_pages([key for key in self._pages if not document.entry(key[0])])
        if entry is None:
            self._wanted = None
            self._state.jobs.drop(_CHANNEL)
            self._view_bar.hide()
            self._stack.setCurrentWidget(self._empty)
            self._publish(None)
            return
        view = self._show_view_tabs(entry)
        page, request = self._page_for(entry, view), Request.of(document, entry, view)
        if (page, request) != self._wanted:
            self._ask(page, request)

    def _page_for(self, entry: Entry, view: View) -> ReportView:
        page = self._pages.pop((entry.id, view), None) or ReportView(self._state)
        self._pages[entry.id, view] = page  # the one seen longest ago stays first
        if self._stack.indexOf(page) < 0:
            self._stack.addWidget(page)
        self._drop_pages(list(self._pages)[:-_MOST_PAGES])
        return page

    def _show_view_tabs(self, entry: Entry) -> View:
        views, tabs = views_of(entry.analysis), self.view_tabs
        titles = [plain_caption(view.title) for view in views]
        tabs.blockSignals(True)
        if titles != [tabs.tabText(index) for index in range(tabs.count())]:
            while tabs.count():
                tabs.removeTab(0)
            for title in titles:
                tabs.addTab(title)
        chosen = self._chosen_views.get(entry.id)
        tabs.setCurrentIndex(titles.index(chosen) if chosen in titles else 0)
        tabs.blockSignals(False)
        self._view_bar.setVisible(len(views) > 1)
        return views[tabs.currentIndex()]

    def _ask(self, page: ReportView, request: Request) -> None:
        engine, same_page = self._state.engine, page is self.page
        self._wanted = (page, request)
        self._stack.setCurrentWidget(page)
        if (known := engine.known_report(request)) is not None:
            self._state.jobs.drop(_CHANNEL)
            self._receive(page, known)
            return
        page.await_report(patient=same_page)
        self._publish(None)
        self._state.jobs.stream(
            _CHANNEL,
            f"Working out {request.view.title}",
            lambda: map(made_ready, engine.growing_report(request)),
            partial(self._receive, page),
            failed=page.display_error,
            cancelled=partial(self._admit_cancelled, page, request),
        )

    def _receive(self, page: ReportView, report: Report) -> None:
        self._publish(report if report.complete else None)
        page.display(report)

    def _admit_cancelled(self, page: ReportView, request: Request) -> None:
        if self.report is None:  # Cancel can come between the last part and the end of its job
            again = ("Run again", partial(self._ask, page, request))
            page.display_message("This was cancelled before it finished.", [again])

    def _publish(self, report: Report | None) -> None:
        if report is not self.report:
            self.report = report
            self.report_changed.emit()


def _bar(name: str, *widgets: QWidget) -> QFrame:
    bar = QFrame()
    bar.setObjectName(f"{name}_bar")
    row(bar, *widgets, spacing=TIGHT, margins=(GAP, 0, GAP, 0)).addStretch(1)
    return bar

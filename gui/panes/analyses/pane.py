"""Asks for the report of the visible tab, and shows it or says why there is none."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QMenu, QStackedWidget, QToolButton, QWidget

from core.engine import Request
from core.options import Analysis
from core.project.document import Entry
from core.report.blocks import Report
from core.report.controls import NewAnalysis
from core.views import VIEWS, View
from gui.icons import icon
from gui.panes.analyses.entry_tabs import EntryTabs
from gui.panes.analyses.view_bar import ViewBar
from gui.state import State
from gui.theme import GAP, TIGHT, theme
from gui.widgets.layouts import column, row
from gui.widgets.menus import below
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

        self.entry_tabs = EntryTabs(state)
        self.entry_bar = QFrame()  # may be put elsewhere
        self.entry_bar.setObjectName("entries_bar")
        tabs = (self.entry_tabs, self._add_button())
        row(self.entry_bar, *tabs, spacing=TIGHT, margins=(GAP, 0, GAP, 0)).addStretch(1)
        self.view_bar = ViewBar()
        self.view_bar.chosen.connect(self._refresh)
        self.view_tabs = self.view_bar.tabs
        self._empty = MessageView()
        self._empty.display("Start an analysis, and its results appear here.", self._new_analyses())
        self._stack = QStackedWidget()
        self._stack.setProperty("role", "surface")
        self._stack.addWidget(self._empty)
        self._stack.setMinimumHeight(160)  # or a hidden message, in large text, would set it
        column(self, self.entry_bar, self.view_bar, self._stack).setStretch(2, 1)

        state.loaded.connect(self._forget)
        state.changed.connect(self._refresh)
        theme.text_resized.connect(self._draw_afresh)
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
        self._add_menu.popup(below(self.add_button))

    def _forget(self) -> None:
        self.view_bar.start_with(self._state.current, self._state.view_name)
        self._wanted = None
        self._drop_pages(list(self._pages))

    def _draw_afresh(self) -> None:
        """Tables and plots measure their text once. The engine still has their reports."""
        had_focus = self._stack.isAncestorOf(self.window().focusWidget())
        self._wanted = None
        self._drop_pages(list(self._pages))
        self._refresh()
        if had_focus and self.page:
            self.page.page.setFocus()

    def _drop_pages(self, keys: list[tuple[int, View]]) -> None:
        for key in keys:
            self._stack.removeWidget(self._pages[key])
            discard(self._pages.pop(key))

    def _refresh(self) -> None:
        document, entry = self._state.document, self._state.current
        self._drop_pages([key for key in self._pages if not document.entry(key[0])])
        if entry is None:
            self._wanted = None
            self._state.jobs.drop(_CHANNEL)
            self.view_bar.hide()
            self._state.view_name = ""
            self._stack.setCurrentWidget(self._empty)
            self._publish(None)
            return
        view = self.view_bar.show_views(entry)
        self._state.view_name = view.name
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

"""One page of results: a report that scrolls, dimmed while it is out of date."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from core.errors import UserError
from core.progress import checkpoint
from core.report.blocks import Notice, Report, Table
from core.report.controls import Button
from core.report.figures import Figure
from core.report.scene import scene_of
from gui.state import State
from gui.theme import GAP, MARGIN, WIDE, theme, tint
from gui.widgets.layouts import column
from gui.widgets.plain import plain_label
from gui.widgets.report.blocks import BlockColumn
from gui.widgets.report.context import Context
from gui.widgets.report.message import MessageView, Offer
from gui.widgets.report.table_layout import sketch

PATIENCE_MS = 120  # a report that comes sooner replaces the last without any dimming


def made_ready(report: Report) -> Report:
    """Does, on the calling thread, all that showing the report needs to do for every row."""
    for table in report.find(Table):
        sketch(table)
    for figure in report.find(Figure):
        checkpoint()
        scene_of(figure)
    return report


def _only_hints(report: Report) -> list[Notice]:
    """Its notices, if all that it does is say what to do next."""
    hints = [x for x in report.blocks if isinstance(x, Notice) and x.severity == "info"]
    return hints if report.complete and len(hints) == len(report.blocks) else []


class _Veil(QWidget):
    """Dims the page, or only the part from one widget down."""

    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self.start: QWidget | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = tint(theme.colours.surface, 0.68)
        top = self.mapFromGlobal(self.start.mapToGlobal(QPoint())).y() if self.start else 0
        with QPainter(self) as painter:
            painter.fillRect(self.rect().adjusted(0, top, 0, 0), colour)


class ReportView(QStackedWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.report: Report | None = None  # the last one shown, be it current or not
        self.page = QScrollArea()
        self.message = MessageView()
        self.context = Context(state, self.page)
        self._blocks = BlockColumn(self.context)
        self._more = plain_label("Working out the rest…", "muted")
        self._partial: Report | None = None  # as much of the awaited report as has come
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._admit_delay)

        self._content = QWidget()
        self._content.setMinimumWidth(1)
        self._content.setProperty("role", "surface")
        margins = (WIDE, MARGIN, GAP, WIDE)
        column(self._content, self._blocks, self._more, spacing=MARGIN, margins=margins).addStretch(
            1
        )
        self._veil = _Veil(self._content)
        self._content.installEventFilter(self)
        self.page.setWidget(self._content)
        self.page.setWidgetResizable(True)
        self.page.setProperty("role", "surface")
        self.page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Always there, or its coming and going would lay every block out twice.
        self.page.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.page.viewport().installEventFilter(self)
        bar = self.page.verticalScrollBar()
        bar.setEnabled(False)  # which hides its handle
        bar.rangeChanged.connect(self._offer_scrolling)
        self._more.hide()
        self.setProperty("role", "surface")
        self.addWidget(self.page)
        self.addWidget(self.message)

    @property
    def dimmed(self) -> bool:
        return not self._veil.isHidden()

    def await_report(self, *, patient: bool = True) -> None:
        """What is shown is out of date, and will look it unless its successor is quick."""
        self.context.waiting = True
        self._partial = None
        if not patient and self.report:
            self._dim(None)
        if not self._patience.isActive():
            self._patience.start()

    def display(self, report: Report) -> None:
        self._partial = None if report.complete else report
        if self._partial and self._patience.isActive():
            return  # if the rest follows at once, the page is laid out only once
        self._patience.stop()
        self.report = report
        if hints := _only_hints(report):
            text = "\n\n".join(". ".join(filter(None, (x.title, x.message))) for x in hints)
            self.display_message(text, self._offers(x for hint in hints for x in hint.remedies))
            return
        self.context.adopt(report.title)
        self.page.setAccessibleName(report.title)
        self.setCurrentWidget(self.page)
        self._veil.start = None
        outdated = self._blocks.display(report.blocks, complete=report.complete)
        self._more.setVisible(not report.complete and not outdated)
        if outdated:
            self._dim(outdated)
        else:
            self._veil.hide()
        if report.complete:
            self.context.settle()

    def display_error(self, error: UserError) -> None:
        if self._partial and self._partial.blocks:  # the parts that came before it are sound
            notice = Notice("failure", error.message, error.severity, error.remedies)
            self.display(Report(self._partial.title, [*self._partial.blocks, notice]))
            return
        offers, state = self._offers(error.remedies), self.context.state
        failed = error.severity == "error"
        if failed and state.history.undo_label:  # the control at fault is no longer on screen
            offers.append(("Undo the last change", state.undo))
        self.display_message(error.message, offers, error=failed)

    def display_message(
        self, text: str, offers: Sequence[Offer] = (), *, error: bool = False
    ) -> None:
        """The blocks are only hidden, so that the next report finds them as they were left."""
        self._patience.stop()
        self._partial = None
        self.context.adopt()
        self.message.display(text, offers, error=error)
        self.setCurrentWidget(self.message)
        self.context.settle()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            if watched is self._content:
                self._veil.resize(self._content.size())
            else:
                self.context.page_resized.emit()
        return False

    def _offers(self, remedies: Iterable[Button]) -> list[Offer]:
        return [(x.label, partial(self.context.perform, x.label, x.action)) for x in remedies]

    def _offer_scrolling(self, _least: int, most: int) -> None:
        self.page.verticalScrollBar().setEnabled(most > 0)

    def _admit_delay(self) -> None:
        if self._partial:
            self.display(self._partial)
        elif self.report and self.currentWidget() is self.page:
            self._dim(None)
        else:
            self.message.display("Working…")
            self.setCurrentWidget(self.message)

    def _dim(self, start: QWidget | None) -> None:
        self._veil.start = start
        self._veil.raise_()
        self._veil.show()
        self._veil.update()

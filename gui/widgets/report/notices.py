"""Notices, with their remedies as buttons."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QSizePolicy, QWidget

from core.report.blocks import Notice
from core.report.controls import Action, Button
from gui.theme import GAP, MARGIN, TIGHT, set_role
from gui.widgets.flow_layout import FlowLayout
from gui.widgets.layouts import column, row
from gui.widgets.plain import link_button, plain_label, plain_tooltip
from gui.widgets.report.parts import Glyph, arrange, paragraph, set_caption

Perform = Callable[[str, Action], object]
SEVERITY_COLOURS = {"good": "good", "info": "accent", "warning": "warning", "error": "error"}
_LONGEST_BESIDE = 28  # characters of a lone remedy that may stand beside its message


class Remedies(QWidget):
    def __init__(self, perform: Perform) -> None:
        super().__init__()
        self._perform = perform
        self._remedies: Sequence[Button] = ()
        self._buttons: list[QPushButton] = []
        self._layout = FlowLayout(self, GAP, TIGHT)

    def display(self, remedies: Sequence[Button]) -> None:
        self._remedies = remedies
        del self._buttons[len(remedies) :]
        for index in range(len(self._buttons), len(remedies)):
            self._buttons.append(QPushButton())
            self._buttons[index].clicked.connect(partial(self._choose, index))
        for button, remedy in zip(self._buttons, remedies, strict=True):
            set_caption(button, remedy.label)
        arrange(self._layout, self._buttons)
        self.setVisible(bool(remedies))

    def _choose(self, index: int) -> None:
        self._perform(self._remedies[index].label, self._remedies[index].action)


class NoticeView(QFrame):
    def __init__(self, notice: Notice, perform: Perform) -> None:
        super().__init__()
        self.setObjectName("notice")
        self._glyph = Glyph("info", "accent")
        self._message = paragraph()
        self._message.setTextFormat(Qt.TextFormat.RichText)
        self._remedies = Remedies(perform)
        self._layout = QGridLayout(self)
        self._layout.setContentsMargins(MARGIN, GAP - 1, GAP, GAP - 1)
        self._layout.setHorizontalSpacing(GAP)
        self._layout.setVerticalSpacing(TIGHT + 2)
        self._layout.addWidget(self._glyph, 0, 0)
        self._layout.addWidget(self._message, 0, 1)
        self._layout.setColumnStretch(1, 1)
        self.display(notice)

    def display(self, notice: Notice) -> None:
        self.notice = notice
        if self.property("role") != f"{notice.severity}-notice":
            set_role(self, f"{notice.severity}-notice")
        self._glyph.display(notice.severity, SEVERITY_COLOURS[notice.severity])
        stop = "" if notice.title.endswith((".", "?", "!", ":")) else "."
        title = notice.title and f'<b style="font-weight:600">{escape(notice.title)}{stop}</b> '
        self._message.setText(
            f'<span style="white-space:pre-wrap">{title}{escape(notice.message)}</span>'
        )
        beside = len(notice.remedies) == 1 and len(notice.remedies[0].label) <= _LONGEST_BESIDE
        self._layout.removeWidget(self._remedies)
        self._layout.addWidget(self._remedies, *((0, 2) if beside else (1, 1)))
        across = QSizePolicy.Policy.Fixed if beside else QSizePolicy.Policy.Preferred
        self._remedies.setSizePolicy(across, QSizePolicy.Policy.Preferred)
        self._remedies.display(notice.remedies)


class PassedChecks(QWidget):
    """A run of good news as one line of ticks, with the evidence on request."""

    def __init__(self, perform: Perform) -> None:
        super().__init__()
        self._perform = perform
        self._notices: Sequence[Notice] = ()
        self._toggle = link_button("Details")
        self._toggle.setCheckable(True)
        self._toggle.toggled.connect(self._unfold)
        line, self._details = QWidget(), QWidget()
        self._ticks = FlowLayout(line, MARGIN + TIGHT, 0)
        self._evidence = column(self._details, spacing=TIGHT)
        column(self, line, self._details, spacing=TIGHT)

    def display(self, notices: Sequence[Notice]) -> None:
        self._notices = notices
        arrange(self._ticks, [*map(_tick, notices), self._toggle])
        self._unfold()

    def _unfold(self) -> None:
        shown = self._notices if self._toggle.isChecked() else ()
        arrange(self._evidence, [NoticeView(notice, self._perform) for notice in shown])
        self._details.setVisible(bool(shown))


def _tick(notice: Notice) -> QWidget:
    tick = QWidget()
    tick.setToolTip(plain_tooltip(notice.message))
    row(tick, Glyph("good", "good"), plain_label(notice.title), spacing=TIGHT + 2)
    return tick

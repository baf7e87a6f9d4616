"""The bar above the grid: how the file was read, and what deserves a second look."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from core.data.reading import read_from
from core.data.source import Source
from core.project.outstanding import outstanding_notices
from core.report.blocks import Notice
from core.report.controls import Action
from core.report.formatting import counted
from gui.dialogs.importing.dialog import ask_import_options
from gui.dialogs.importing.notices import NoticeList, decisions_text
from gui.icons import icon
from gui.state import State
from gui.theme import GAP, MARGIN, TIGHT, set_role
from gui.widgets.layouts import column, row
from gui.widgets.plain import ElidedLabel, link_button, plain_caption
from gui.widgets.report.notices import SEVERITY_COLOURS
from gui.widgets.report.parts import Glyph

_MOST_REMEDIES = 2
_LIST_WIDTH, _LIST_HEIGHT = 680, 340


class ImportBar(QFrame):
    """One line of decisions, and one more for the most pressing notice. The rest are in a list."""

    def __init__(self, state: State) -> None:
        super().__init__()
        set_role(self, "bar")
        self._state = state
        self._source: Source | None = None
        self._notices: list[Notice] = []
        self._dismissed: set[str] = set()
        self._notice: Notice | None = None

        self.decisions = ElidedLabel(role="muted")
        self.all_notices, self.options = link_button(), link_button("Import options…")
        self.all_notices.clicked.connect(self._list_notices)
        self.options.clicked.connect(self.edit_options)
        self._glyph, self.message = Glyph("info", "accent"), ElidedLabel()
        self.remedies = [link_button() for _ in range(_MOST_REMEDIES)]
        for position, button in enumerate(self.remedies):
            button.clicked.connect(partial(self._choose, position))
        self.dismiss = QToolButton()
        self.dismiss.setIcon(icon("close", "muted"))
        self.dismiss.setToolTip("Leave it as it is")
        self.dismiss.setAccessibleName("Dismiss notice")
        self.dismiss.clicked.connect(self._dismiss)
        self.notice_list = NoticeList(self._perform)
        # A scroll area would swallow the key or click that closes it.
        self.popup = QWidget(self, Qt.WindowType.Popup)
        column(self.popup, self.notice_list)
        self.notice_list.setObjectName("import-notices")

        self._notice_line = _line([self._glyph, self.message, *self.remedies], [self.dismiss])
        heading = [Glyph("file", "muted"), self.decisions]
        self.how_read = _line(heading, [self.all_notices, self.options])  # may be put elsewhere
        column(self, self.how_read, self._notice_line)
        state.loaded.connect(self._dismissed.clear)
        state.changed.connect(self._follow)
        state.data_changed.connect(self._follow_notices)
        self._follow()

    def edit_options(self) -> None:
        source = self._state.document.recipe.source
        origin = read_from(source)
        if isinstance(origin, Path) and not origin.is_file():
            self._state.source_missing.emit(source.options)
        elif origin:
            apply = partial(self._state.perform, "Import options")
            ask_import_options(self._state.jobs, origin, source.options, self, apply)

    def _follow(self) -> None:
        source = self._state.document.recipe.source
        if source is not self._source:
            self._source = source
            self.decisions.setText(decisions_text(source))
            self.how_read.setVisible(bool(read_from(source)))
            self._follow_notices()
            if self.parent() or not read_from(source):  # without a parent it would be a window
                self.setVisible(bool(read_from(source)))

    def _follow_notices(self) -> None:
        state = self._state
        current = state.prepared_from.source is state.document.recipe.source
        self._notices = outstanding_notices(state.prepared_from, state.data) if current else []
        self.all_notices.setText(counted(len(self._notices), "notice"))
        self.all_notices.setVisible(bool(self._notices))
        self._show_notice()

    def _show_notice(self) -> None:
        # The first line already says that notes were skipped.
        waiting = (notice for notice in self._notices if notice.code != "notes_skipped")
        self._notice = notice = next((n for n in waiting if n.message not in self._dismissed), None)
        self._notice_line.setVisible(notice is not None)
        if notice:
            self._glyph.display(notice.severity, SEVERITY_COLOURS[notice.severity])
            self.message.setText(notice.message)
            for position, button in enumerate(self.remedies):
                button.setVisible(position < len(notice.remedies))
            for button, remedy in zip(self.remedies, notice.remedies, strict=False):
                button.setText(plain_caption(remedy.label))

    def _choose(self, position: int) -> None:
        assert self._notice
        remedy = self._notice.remedies[position]
        self._perform(remedy.label, remedy.action)

    def _perform(self, label: str, action: Action) -> None:
        self.popup.hide()
        self._state.perform(label, action)

    def _dismiss(self) -> None:
        assert self._notice
        self._dismissed.add(self._notice.message)
        self._show_notice()

    def _list_notices(self) -> None:
        self.notice_list.display(self._notices)
        height = min(self.notice_list.height_at(_LIST_WIDTH), _LIST_HEIGHT)
        self.popup.setFixedSize(_LIST_WIDTH, height)
        corner = self.mapToGlobal(QPoint(self.width() - _LIST_WIDTH - GAP, -height))
        self.popup.move(corner.x(), max(corner.y(), self.screen().availableGeometry().top()))
        self.popup.show()


def _line(left: list[QWidget], right: list[QWidget]) -> QWidget:
    line = QWidget()
    line.setObjectName("import-line")
    layout = row(line, spacing=TIGHT + 2, margins=(MARGIN, 0, GAP, 0))
    for widget in left:
        layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignVCenter)
    layout.addStretch()
    for widget in right:
        layout.addWidget(widget)
    return line

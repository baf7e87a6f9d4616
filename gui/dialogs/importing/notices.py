"""What reading a file decided and noticed, for the dialog and for the bar above the grid."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from core.data.source import Source
from core.report.blocks import Notice
from core.report.formatting import counted
from gui.theme import TIGHT
from gui.widgets import layouts
from gui.widgets.plain import plain_label
from gui.widgets.report.notices import NoticeView, Perform

_MOST_NOTICES = 30


def decisions_text(source: Source) -> str:
    name = Path(source.path).name or source.name
    return " · ".join([name, *(source.decisions or ["read as it stands"])])


class NoticeList(QScrollArea):
    def __init__(self, perform: Perform, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._perform = perform
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def display(self, notices: Sequence[Notice]) -> None:
        if earlier := self.takeWidget():
            earlier.setParent(self)
            earlier.deleteLater()  # not at once: one of its buttons may be what called
        content = QWidget()
        views = (NoticeView(notice, self._perform) for notice in notices[:_MOST_NOTICES])
        layout = layouts.column(content, *views, spacing=TIGHT, margins=TIGHT)
        if (rest := len(notices) - _MOST_NOTICES) > 0:
            layout.addWidget(plain_label(f"and {counted(rest, 'more notice')}", "muted"))
        self.setWidget(content)

    def height_at(self, width: int) -> int:
        content = self.widget()
        return content.heightForWidth(width - 2) + 2 if content else 0

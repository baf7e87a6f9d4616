"""Messages across the top of the window, which wait to be read and block nothing."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QToolButton, QVBoxLayout

from gui.icons import icon
from gui.theme import GAP, MARGIN
from gui.widgets.plain import plain_caption, plain_label

Offers = Mapping[str, Callable[[], object]]
_MOST_CHARACTERS = 1200  # beyond this a banner would crowd out the window


class Banners(QFrame):
    """One message for each topic: a newer one takes the older one's place."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: dict[str, tuple[str, QFrame]] = {}
        self._column = QVBoxLayout(self, spacing=0)
        self._column.setContentsMargins(0, 0, 0, 0)

    def message(self, topic: str) -> str:
        return self._shown[topic][0] if topic in self._shown else ""

    def post(self, topic: str, severity: str, message: str, offers: Offers | None = None) -> None:
        """`offers` become buttons, each of which also dismisses the message."""
        if message == self.message(topic) and not offers:
            return  # a fault in painting would otherwise set itself off for ever
        self.dismiss(topic)
        banner = QFrame(objectName="banner")
        banner.setProperty("role", severity)
        row = QHBoxLayout(banner, spacing=GAP)
        row.setContentsMargins(MARGIN, GAP, GAP, GAP)
        mark = QLabel(pixmap=icon(severity, _colour(severity)).pixmap(18))
        cut = message[:_MOST_CHARACTERS] + "…" * (len(message) > _MOST_CHARACTERS)
        text = plain_label(cut, wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        row.addWidget(mark)
        row.addWidget(text, 1)
        for caption, act in (offers or {}).items():
            button = QPushButton(plain_caption(caption))
            button.clicked.connect(partial(self._accept, topic, act))
            row.addWidget(button)
        close = QToolButton(icon=icon("close", "muted"), toolTip="Dismiss")
        close.clicked.connect(lambda: self.dismiss(topic))
        row.addWidget(close)
        self._shown[topic] = (message, banner)
        self._column.addWidget(banner)

    def dismiss(self, topic: str) -> None:
        if shown := self._shown.pop(topic, None):
            shown[1].hide()
            shown[1].deleteLater()

    def _accept(self, topic: str, act: Callable[[], object]) -> None:
        self.dismiss(topic)
        act()


def _colour(severity: str) -> str:
    return "accent" if severity == "info" else severity

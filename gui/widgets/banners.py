"""Messages across the top of the window, which wait to be read and block nothing."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QToolButton

from gui.icons import icon
from gui.theme import GAP, MARGIN
from gui.widgets.layouts import column, row
from gui.widgets.plain import plain_caption, plain_label
from gui.widgets.speech import say

Offers = Mapping[str, Callable[[], object]]
_MOST_CHARACTERS = 1200  # beyond this a banner would crowd out the window


class Banners(QFrame):
    """One message for each topic: a newer one takes the older one's place."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: dict[str, tuple[str, QFrame]] = {}
        self._column = column(self)

    def message(self, topic: str) -> str:
        return self._shown[topic][0] if topic in self._shown else ""

    def post(self, topic: str, severity: str, message: str, offers: Offers | None = None) -> None:
        """`offers` become buttons, each of which also dismisses the message."""
        if message == self.message(topic) and not offers:
            return  # a fault in painting would otherwise set itself off for ever
        self.dismiss(topic)
        banner = QFrame()
        banner.setObjectName("banner")
        banner.setProperty("role", severity)
        mark = QLabel(
            pixmap=icon(severity, "accent" if severity == "info" else severity).pixmap(18)
        )
        cut = message[:_MOST_CHARACTERS] + "…" * (len(message) > _MOST_CHARACTERS)
        text = plain_label(cut, wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        line = row(banner, mark, text, spacing=GAP, margins=(MARGIN, GAP, GAP, GAP))
        line.setStretchFactor(text, 1)
        for caption, act in (offers or {}).items():
            button = QPushButton(plain_caption(caption))
            button.clicked.connect(partial(self._accept, topic, act))
            line.addWidget(button)
        close = QToolButton()
        close.setIcon(icon("close", "muted"))
        close.setToolTip("Dismiss")
        close.setAccessibleName("Dismiss")
        close.clicked.connect(lambda: self.dismiss(topic))
        line.addWidget(close)
        self._shown[topic] = (message, banner)
        self._column.addWidget(banner)
        say(self, cut)

    def dismiss(self, topic: str) -> None:
        if shown := self._shown.pop(topic, None):
            shown[1].hide()
            shown[1].deleteLater()

    def _accept(self, topic: str, act: Callable[[], object]) -> None:
        self.dismiss(topic)
        act()

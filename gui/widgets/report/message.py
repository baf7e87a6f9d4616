"""What stands in a report's place when there is none: what to do next, or what went wrong."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from gui.theme import GAP, MARGIN, WIDE, scaled
from gui.widgets.layouts import column
from gui.widgets.report.parts import Glyph, arrange, paragraph, set_caption

Offer = tuple[str, Callable[[], object]]


class MessageView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._glyph = Glyph("info", "muted", 32)
        self.text = paragraph()
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.text.setMaximumWidth(scaled(460))
        offers = QWidget()
        self._offers = column(offers, spacing=GAP)
        line = QHBoxLayout()
        line.addStretch(1)
        line.addWidget(self.text, 100)
        line.addStretch(1)
        layout = column(self, spacing=MARGIN, margins=WIDE)
        layout.addStretch(2)
        layout.addWidget(self._glyph, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addLayout(line)
        layout.addWidget(offers, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch(3)

    def display(self, text: str, offers: Sequence[Offer] = (), *, error: bool = False) -> None:
        self._glyph.display(*(("error", "error") if error else ("plot", "muted")))
        self.text.setText(text)
        arrange(self._offers, [_button(*offer) for offer in offers])


def _button(label: str, act: Callable[[], object]) -> QPushButton:
    button = QPushButton()
    set_caption(button, label)
    button.clicked.connect(lambda: act())
    return button

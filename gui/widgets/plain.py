"""Keeps users' text as text. Qt would read `I(age<30)` as HTML and `R&D` as a shortcut."""

from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QPushButton


def plain_label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Whatever is set on it later stays plain too. The roles are in `themes/base.qss`."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    label.setProperty("role", role)
    return label


def link_button(text: str = "") -> QPushButton:
    button = QPushButton(plain_caption(text))
    button.setProperty("role", "link")
    return button


def plain_tooltip(text: str) -> str:
    """For `setToolTip`, `QToolTip.showText` and the tooltip role. Long lines wrap."""
    short = all(len(line) <= 60 for line in text.splitlines())
    return text and f'<p style="white-space:{"pre" if short else "pre-wrap"}">{escape(text)}</p>'


def plain_caption(text: str) -> str:
    """For the text of a menu item, action, button, check box or tab."""
    return " ".join(text.replace("&", "&&").replace("\t", " ").splitlines())


def shortened(text: str, most: int = 60) -> str:
    """For menus and notes, which a long name would otherwise stretch."""
    half = most // 2
    return text if len(text) <= most else f"{text[:half]}…{text[1 - half :]}"


class ElidedLabel(QLabel):
    """One line of plain text that gives way when room is short, and is whole in its tooltip."""

    def __init__(self, text: str = "", role: str = "", *, is_name: bool = False) -> None:
        """A name loses its middle, as long ones often differ only at the end."""
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._cut = Qt.TextElideMode.ElideMiddle if is_name else Qt.TextElideMode.ElideRight
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(plain_tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), self._cut, room.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(room, self.alignment(), text)

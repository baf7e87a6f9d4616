"""Keeps users' text as text. Qt would read `I(age<30)` as HTML and `R&D` as a shortcut."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel


def plain_label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Whatever is set on it later stays plain too. The roles are in `themes/base.qss`."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    label.setProperty("role", role)
    return label


def plain_tooltip(text: str) -> str:
    """For `setToolTip`, `QToolTip.showText` and the tooltip role. Long lines wrap."""
    short = all(len(line) <= 60 for line in text.splitlines())
    return text and f'<p style="white-space:{"pre" if short else "pre-wrap"}">{escape(text)}</p>'


def plain_caption(text: str) -> str:
    """For the text of a menu item, action, button, check box or tab."""
    return " ".join(text.replace("&", "&&").replace("\t", " ").splitlines())

"""Pointing at a mistake in typed text."""

from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextEdit

from gui.theme import theme, tint


def marked(document: QTextDocument, start: int, end: int) -> QTextEdit.ExtraSelection:
    """Python counts characters, and Qt units of UTF-16."""
    text, cursor = document.toRawText(), QTextCursor(document)
    for place, mode in ((start, cursor.MoveMode.MoveAnchor), (end, cursor.MoveMode.KeepAnchor)):
        cursor.setPosition(len(text[:place].encode("utf-16-le", "surrogatepass")) // 2, mode)
    mark = QTextEdit.ExtraSelection()
    mark.cursor = cursor
    mark.format.setBackground(tint(theme.colours.error, 0.25))
    mark.format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
    mark.format.setUnderlineColor(QColor(theme.colours.error))
    return mark

"""Long names in little room."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from operator import eq

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QPaintEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QStylePainter

from gui.theme import GAP

_MIDDLE, _RIGHT = Qt.TextElideMode.ElideMiddle, Qt.TextElideMode.ElideRight


def told_apart(texts: Iterable[str], metrics: QFontMetrics, width: int) -> dict[str, str]:
    """Each loses its middle. Where two would then read alike, they keep the words that differ."""
    short = {text: metrics.elidedText(text, _MIDDLE, width) for text in texts}
    alike = defaultdict(list)
    for text in sorted(short):
        alike[short[text]].append(text)
    for group in alike.values():
        for place, text in enumerate(group):
            if neighbours := group[max(place - 1, 0) : place] + group[place + 1 : place + 2]:
                shared = text[: max(_shared(text, other) for other in neighbours)]
                word = max(map(shared.rfind, " _")) + 1 or len(shared)
                head = metrics.elidedText(text[:word], _RIGHT, width * 2 // 5)
                rest = width - metrics.horizontalAdvance(head)
                short[text] = head + metrics.elidedText(text[word:], _RIGHT, rest)
    return short


def _shared(first: str, second: str) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


class ElidedComboBox(QComboBox):
    """Qt's own cuts its choice off in mid-letter."""

    def shown_text(self) -> str:
        option = self._option()
        field = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        taken = 0 if option.currentIcon.isNull() else self.iconSize().width() + GAP
        return self.fontMetrics().elidedText(self.currentText(), _MIDDLE, field.width() - taken)

    def paintEvent(self, event: QPaintEvent) -> None:
        option = self._option()
        option.currentText = self.shown_text()
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def _option(self) -> QStyleOptionComboBox:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        return option

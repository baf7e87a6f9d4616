"""A formula that can be typed, or put together by clicking columns, signs and functions."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QToolButton,
    QWidget,
)

from core.data.dataset import Dataset
from core.formula.functions import SIGNATURES
from core.formula.parser import parse_expression
from core.formula.syntax import Expr, quote_name
from gui.icons import icon
from gui.theme import GAP, scaled
from gui.widgets import layouts
from gui.widgets.mistakes import marked
from gui.widgets.plain import plain_tooltip
from gui.widgets.shorthand import ENTER

_VALUE = Qt.ItemDataRole.UserRole
_SIGNS = {
    "+": " + ", "−": " - ", "×": " * ", "÷": " / ", "xⁿ": "^", "( )": "(", ",": ", ",
    "=": " == ", "≠": " != ", "<": " < ", "≤": " <= ", ">": " > ", "≥": " >= ",
    "and": " & ", "or": " | ", "not": "!(",
}  # fmt: skip
_FORMULAS_ONLY = ("I", "c")


class FormulaField(QPlainTextEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            event.ignore()  # the dialog takes it for OK
        else:
            super().keyPressEvent(event)


class ExpressionEditor(QWidget):
    changed = Signal()

    def __init__(self, data: Dataset, placeholder: str) -> None:
        super().__init__()
        self._names = data.names
        self.field = FormulaField(placeholderText=placeholder, tabChangesFocus=True)
        self.field.setAccessibleName("Formula")
        self.field.setFixedHeight(scaled(20) + 38)
        self.field.textChanged.connect(self.changed)
        self.setFocusProxy(self.field)

        self.signs: dict[str, QToolButton] = {}
        signs = layouts.row(None, spacing=2)
        for shown, sign in _SIGNS.items():
            self.signs[shown] = button = QToolButton()
            button.setText(shown)
            button.setObjectName("sign")
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(lambda _=False, sign=sign: self._put(sign))
            signs.addWidget(button)
        signs.addStretch()

        self.columns, self.functions = QListWidget(), QListWidget()
        for column in data.columns:
            item = QListWidgetItem(icon(f"kind-{column.kind}", "muted"), column.name, self.columns)
            item.setData(_VALUE, quote_name(column.name))
        for name, signature in SIGNATURES.items():
            if name not in _FORMULAS_ONLY:
                item = QListWidgetItem(
                    f"{signature.usage(name)}  ·  {signature.help}", self.functions
                )
                item.setToolTip(plain_tooltip(signature.help))
                item.setData(_VALUE, name + "(")
        self.search = QLineEdit(
            placeholderText="Find a column or a function", clearButtonEnabled=True
        )
        self.search.setAccessibleName(self.search.placeholderText())
        self.columns.setAccessibleName("Columns")
        self.columns.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.functions.setAccessibleName("Functions")
        self.search.textChanged.connect(self._narrow)

        grid = QGridLayout(self)
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(GAP)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.field, 0, 0, 1, 2)
        grid.addLayout(signs, 1, 0, 1, 2)
        grid.addWidget(self.search, 2, 0, 1, 2)
        for place, palette in enumerate((self.columns, self.functions)):
            palette.setFixedHeight(140)
            palette.setIconSize(QSize(scaled(16), scaled(16)))
            palette.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            palette.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            for key in ("Return", "Enter", "Space"):
                shortcut = QShortcut(QKeySequence(key), palette)
                shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
                shortcut.activated.connect(partial(self._take, palette))
            palette.itemClicked.connect(lambda _, palette=palette: self._take(palette))
            grid.addWidget(palette, 3, place)
            grid.setColumnStretch(place, 1 + place)

    @property
    def text(self) -> str:
        return self.field.toPlainText()

    def set_text(self, text: str) -> None:
        self.field.setPlainText(text)
        self.field.moveCursor(QTextCursor.MoveOperation.End)

    def expression(self) -> Expr:
        return parse_expression(self.text, self._names)

    def mark(self, span: tuple[int, int] | None) -> None:
        if span is None:
            return self.field.setExtraSelections([])
        start = max(0, min(span[0], len(self.text.rstrip()) - 1))  # one at the end needs a place
        mark = marked(self.field.document(), start, max(span[1], start + 1))
        return self.field.setExtraSelections([mark])

    def _take(self, palette: QListWidget) -> None:
        if (item := palette.currentItem()) and not item.isHidden():
            self._put(item.data(_VALUE))

    def _put(self, text: str) -> None:
        """A function goes around what is selected, and else waits for what is clicked next."""
        cursor = self.field.textCursor()
        if text.endswith("("):
            inner = cursor.selectedText()
            cursor.insertText(f"{text}{inner})")
            if not inner:
                cursor.movePosition(QTextCursor.MoveOperation.Left)
        else:
            cursor.insertText(text)
        self.field.setTextCursor(cursor)
        self.field.setFocus()

    def _narrow(self, wanted: str) -> None:
        for palette in (self.columns, self.functions):
            for item in map(palette.item, range(palette.count())):
                item.setHidden(wanted.casefold() not in item.text().casefold())

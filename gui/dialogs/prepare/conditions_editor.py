"""A filter's conditions as lines of choices: a column, a test and a value."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from core.data.dataset import Column, Dataset, Kind
from core.formula.conditions import MISSING_TESTS, Condition, Value, combined
from core.formula.syntax import Expr, Number, String
from gui.dialogs.prepare.form import Incomplete, choice, column_choice, offer, typed_number
from gui.icons import icon
from gui.theme import GAP
from gui.widgets import layouts
from gui.widgets.plain import plain_caption, plain_label

_MOST_OFFERED = 200
_EQUALITY = {"==": "is", "!=": "is not"}
_PRESENCE = {"is.na": "is missing", "!is.na": "is not missing"}
_SIZE = {">=": "is at least", ">": "is above", "<=": "is at most", "<": "is below"}
_TIME = {">=": "is on or after", ">": "is after", "<=": "is on or before", "<": "is before"}


def tests_for(column: Column) -> dict[str, str]:
    if column.has_levels:
        return _EQUALITY | (_SIZE if column.ordered else {}) | {"contains": "contains"} | _PRESENCE
    return (_TIME if column.kind is Kind.DATE else _SIZE) | _EQUALITY | _PRESENCE


class ConditionLine(QWidget):
    changed = Signal()

    def __init__(self, data: Dataset, condition: Condition) -> None:
        super().__init__()
        self._data = data
        self.column = column_choice(data, condition.column)
        self.test = choice({}, "")
        self.value = QLineEdit()
        self.levels = QPushButton(autoDefault=False)
        self.levels.setObjectName("levels")
        self.menu = QMenu(self)
        self.levels.setMenu(self.menu)
        self.remove = QToolButton()
        self.remove.setIcon(icon("close", "muted"))
        self.remove.setToolTip("Remove this condition")
        for part, name in (
            (self.column, "Column"),
            (self.test, "Test"),
            (self.value, "Value"),
            (self.remove, self.remove.toolTip()),
        ):
            part.setAccessibleName(name)
        line = layouts.row(self, spacing=GAP)
        for field in (self.column, self.test, self.value, self.levels):
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            line.addWidget(field, 1)
        line.addWidget(self.remove)
        self._fill(condition)
        self.column.currentIndexChanged.connect(self._start_again)
        self.test.currentIndexChanged.connect(self._show_value)
        self.menu.triggered.connect(self._show_value)
        self.value.textChanged.connect(self.changed)

    def condition(self) -> Condition:
        column, test = self._column, self.test.currentData()
        if test in MISSING_TESTS:
            return Condition(column.name, test)
        texts = self._ticked() if self._pointed else [self.value.text().strip()]
        if not any(texts):
            raise Incomplete(f"Give a value to compare “{column.name}” with.")
        values: list[Value] = [
            Number(typed_number(text)) if column.kind is Kind.NUMERIC else String(text)
            for text in texts
        ]
        return Condition(column.name, test, tuple(values))

    @property
    def _column(self) -> Column:
        return self._data[self.column.currentData()]

    @property
    def _pointed(self) -> bool:
        return not self.menu.isEmpty() and self.test.currentData() != "contains"

    def _ticked(self) -> list[str]:
        return [action.data() for action in self.menu.actions() if action.isChecked()]

    def _start_again(self) -> None:
        self._fill(Condition(self._column.name, ""))

    def _fill(self, condition: Condition) -> None:
        column = self._column
        texts = condition.texts
        with QSignalBlocker(self.test):
            offer(self.test, tests_for(column), condition.test)
        self.menu.clear()
        if column.has_levels and len(column.levels) <= _MOST_OFFERED:
            for level in column.level_names:
                action = self.menu.addAction(plain_caption(level))
                action.setData(level)
                action.setCheckable(True)
                action.setChecked(level in texts)
        self.value.setText(texts[0] if texts else "")
        self.value.setPlaceholderText("2024-01-31" if column.kind is Kind.DATE else "Value")
        self._show_value()

    def _show_value(self) -> None:
        test = self.test.currentData()
        if test not in _EQUALITY and len(ticked := self._ticked()) > 1:
            for action in self.menu.actions():
                action.setChecked(action.data() == ticked[-1])
        pointed = self._pointed and test not in MISSING_TESTS
        self.levels.setText(plain_caption(", ".join(self._ticked())) or "Choose")
        self.levels.setVisible(pointed)
        self.value.setVisible(not pointed)
        self.value.setEnabled(test not in MISSING_TESTS)
        self.changed.emit()


class ConditionsEditor(QWidget):
    changed = Signal()

    def __init__(self, data: Dataset) -> None:
        super().__init__()
        self._data = data
        self.lines: list[ConditionLine] = []
        self.joiner = choice({"&": "all of these hold", "|": "any of these holds"}, "&")
        self.joiner.setMinimumContentsLength(15)
        self.joiner.setAccessibleName("Keep the rows where")
        self.joiner.currentIndexChanged.connect(self.changed)
        self.more = QPushButton(icon("plus", "accent"), "Add a condition", autoDefault=False)
        self.more.setProperty("role", "link")
        self.more.clicked.connect(lambda: self._add(Condition(data.names[0], "")))

        top = layouts.row(None, plain_label("Keep the rows where"), self.joiner, spacing=GAP)
        top.addStretch()
        sheet = QWidget()
        self._column = layouts.column(sheet, spacing=GAP)
        self._column.addWidget(self.more, alignment=Qt.AlignmentFlag.AlignLeft)
        self._column.addStretch()
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(sheet)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = layouts.column(self, spacing=GAP)
        layout.addLayout(top)
        layout.addWidget(scroll)

    def show_conditions(self, conditions: Sequence[Condition], joiner: str) -> None:
        with QSignalBlocker(self):
            for line in list(self.lines):
                self._remove(line)
            for condition in conditions:
                self._add(condition)
            self.joiner.setCurrentIndex(self.joiner.findData(joiner))

    def holds(self, conditions: Sequence[Condition]) -> bool:
        """Whether the lines could show these as they are, with no test or level left out."""
        shown = (line.condition() for line in self.lines)
        return all(
            (ours.test, set(ours.values)) == (theirs.test, set(theirs.values))
            for ours, theirs in zip(shown, conditions, strict=True)
        )

    def expression(self) -> Expr:
        if not self.lines:
            raise Incomplete("Add a condition.")
        return combined([line.condition() for line in self.lines], self.joiner.currentData())

    def _add(self, condition: Condition) -> None:
        line = ConditionLine(self._data, condition)
        line.changed.connect(self.changed)
        line.remove.clicked.connect(lambda: self._remove(line))
        self._column.insertWidget(len(self.lines), line)
        self.lines.append(line)
        self.setFocusProxy(line.value)
        self.changed.emit()

    def _remove(self, line: ConditionLine) -> None:
        self.lines.remove(line)
        line.hide()
        line.deleteLater()
        self.changed.emit()

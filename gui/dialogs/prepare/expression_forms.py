"""Computed columns and filters."""

from __future__ import annotations

from contextlib import suppress

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabWidget, QWidget

from core.data.steps import Compute, Filter
from core.errors import UserError
from core.formula.conditions import Condition, separated
from core.formula.syntax import Call, Expr, Name, String, written
from gui.dialogs.prepare.conditions_editor import ConditionsEditor
from gui.dialogs.prepare.expression_editor import ExpressionEditor
from gui.dialogs.prepare.form import Form, Incomplete
from gui.theme import GAP
from gui.widgets import layouts

NOTHING = String("")
"""Stands for a formula or a value that is still to be written."""

_CONDITIONS, _FORMULA = range(2)


class ExpressionForm(Form):
    wanted_width = 660
    editor: ExpressionEditor

    def mark(self, span: tuple[int, int] | None) -> None:
        self.editor.mark(span)

    def typed(self) -> Expr:
        if not self.editor.text.strip():
            raise Incomplete("Type a formula, or click columns, signs and functions.")
        return self.editor.expression()


class ComputeForm(ExpressionForm):
    title = "Compute column"

    def build(self, step: Compute) -> None:
        self.name = self.add_text("New column", step.name)
        self.editor = ExpressionEditor(self.data, "For example: weight / height^2")
        self.editor.set_text("" if step.expression == NOTHING else written(step.expression))
        self.editor.changed.connect(self.changed)
        self.rows.addRow(self.editor)
        self.setFocusProxy(self.editor)

    def step(self) -> Compute:
        return Compute(self.typed(), self.name.text().strip())


class FilterForm(ExpressionForm):
    """The two tabs show one filter. Conditions are offered for as long as they can express it."""

    title = "Filter rows"

    def build(self, step: Filter) -> None:
        self.conditions = ConditionsEditor(self.data)
        self.editor = ExpressionEditor(self.data, 'For example: age >= 18 & region != "North"')
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Way of writing the filter")
        self.tabs.addTab(_padded(self.conditions), "Conditions")
        self.tabs.addTab(_padded(self.editor), "Formula")
        self.rows.addRow(self.tabs)
        match step.expression:
            case Call("==", (Name(name), value)) if value == NOTHING and name in self.data:
                self.conditions.show_conditions([Condition(name, "")], "&")
            case expression:
                self.editor.set_text(written(expression))
                self._follow_formula()
        pointed = self.tabs.isTabEnabled(_CONDITIONS)
        self.tabs.setCurrentIndex(_CONDITIONS if pointed else _FORMULA)
        self.setFocusProxy(self.conditions if pointed else self.editor)
        self.conditions.changed.connect(self._follow_conditions)
        self.editor.changed.connect(self._follow_formula)
        self.tabs.currentChanged.connect(self.changed)

    def step(self) -> Filter:
        pointed = self.tabs.currentIndex() == _CONDITIONS
        return Filter(self.conditions.expression() if pointed else self.typed())

    def _follow_conditions(self) -> None:
        with suppress(UserError), QSignalBlocker(self.editor):
            self.editor.set_text(written(self.conditions.expression()))
        self.changed.emit()

    def _follow_formula(self) -> None:
        shown = not self.editor.text.strip()
        with suppress(UserError):
            expression = self.typed()
            if parts := separated(expression):
                self.conditions.show_conditions(*parts)
                shown = self.conditions.holds(parts[0])
        self.tabs.setTabEnabled(_CONDITIONS, shown)
        self.tabs.setTabToolTip(_CONDITIONS, "" if shown else "The formula is more than a list.")
        self.changed.emit()


def _padded(page: QWidget) -> QWidget:
    holder = QWidget()
    layouts.column(holder, page, margins=(0, GAP, 0, 0))
    return holder

"""Everything that was done to the data, in order, to edit, reorder or remove."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton, QWidget

from core.errors import UserError
from core.project.document import Document
from core.project.preparing import move_step, remove_step
from gui.dialogs.prepare import data_actions, edit_step
from gui.icons import icon
from gui.panes.steps.step_list import StepList
from gui.state import State
from gui.theme import GAP, MARGIN, TIGHT
from gui.widgets import layouts
from gui.widgets.menus import add_action, offer_actions
from gui.widgets.plain import plain_label

_EMPTY = (
    "Nothing has been done to the data yet.\n\n"
    "Add a step, right-click a variable, or type in the grid. Each change is listed here, "
    "where you can edit or remove it. Your file is never changed."
)


class StepsPane(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._shown: object = None

        self.list = StepList()
        offer_actions(self.list)
        self.list.doubleClicked.connect(self._edit)
        self.list.dragged.connect(self._move)
        self.list.currentRowChanged.connect(self._enable)
        self.empty = plain_label(_EMPTY, "muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.empty.setContentsMargins(MARGIN, TIGHT, MARGIN, 0)

        self.add = QPushButton(icon("plus"), "Add")
        self.add.setObjectName("add_step")
        self.add.setAccessibleName("Add a step")
        menu = QMenu(self)
        menu.addActions(data_actions(state, self))
        self.add.setMenu(menu)
        self._bar = layouts.row(None, self.add, margins=GAP)
        self._bar.addStretch()
        self.edit = self._command("Edit Step…", "edit", ["Return", "F2"], self._edit)
        self.up = self._command("Move Up", "chevron-up", ["Alt+Up"], lambda: self._shift(-1))
        self.down = self._command("Move Down", "chevron-down", ["Alt+Down"], lambda: self._shift(1))
        self.remove = self._command("Remove Step", "close", ["Del", "Backspace"], self._remove)

        layout = layouts.column(self)
        layout.addLayout(self._bar)
        layout.addWidget(self.list, 1)
        layout.addWidget(self.empty, 1)

        state.changed.connect(self._refresh)
        state.data_changed.connect(self._refresh)
        self._refresh()

    def _command(
        self, text: str, picture: str, keys: list[str], run: Callable[[], None]
    ) -> QAction:
        action = add_action(self.list, text, run, *keys)
        action.setIcon(icon(picture))
        button = QToolButton()
        button.setDefaultAction(action)
        self._bar.addWidget(button)
        return action

    def _refresh(self) -> None:
        recipe, prepared = self._state.document.recipe, self._state.prepared
        problems = prepared.problems if recipe == self._state.prepared_from else {}
        if self._shown == (recipe.steps, problems):
            return
        self._shown = (recipe.steps, problems)
        current, count = self.list.currentRow(), self.list.count()
        scrolled = self.list.verticalScrollBar().value()
        self.list.clear()
        for position, step in enumerate(recipe.steps):
            problem = problems.get(position, "")
            self.list.add_step(
                step.description, problem, bool(problem) and position in prepared.skipped
            )
        self.list.setCurrentRow(min(current, self.list.count() - 1))
        self.list.doItemsLayout()
        self.list.verticalScrollBar().setValue(scrolled)
        if self.list.count() > count:
            self.list.scrollToBottom()
        self.list.setVisible(bool(recipe.steps))
        self.empty.setVisible(not recipe.steps)
        self._enable()

    def _enable(self) -> None:
        current = self.list.currentRow()
        self.edit.setEnabled(current >= 0)
        self.remove.setEnabled(current >= 0)
        self.up.setEnabled(current > 0)
        self.down.setEnabled(0 <= current < self.list.count() - 1)

    def _edit(self) -> None:
        edit_step(self._state, self.list.currentRow(), self)

    def _remove(self) -> None:
        self._carry_out(
            "Remove step", lambda document: remove_step(document, self.list.currentRow())
        )

    def _shift(self, by: int) -> None:
        self._move(self.list.currentRow(), self.list.currentRow() + by)

    def _move(self, position: int, destination: int) -> None:
        if self._carry_out(
            "Move step", lambda document: move_step(document, position, destination)
        ):
            self.list.setCurrentRow(destination)

    def _carry_out(self, label: str, edit: Callable[[Document], Document]) -> bool:
        try:
            self._state.edit(label, edit(self._state.document))
        except UserError as error:
            self._state.jobs.failed.emit(error)
            return False
        return True

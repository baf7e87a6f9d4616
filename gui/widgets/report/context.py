"""What the widgets of one report share: the state, the page, and how their actions are applied."""

from __future__ import annotations

from typing import Any

from msgspec import Struct, structs
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QScrollArea

from core.models.spec import ModelSpec
from core.options import Analysis, Model
from core.project.document import Document
from core.report.blocks import Table
from core.report.controls import Action
from core.views import View, views_of
from gui.state import State


class Context(QObject):
    settled = Signal()  # the report has caught up with every action so far
    page_resized = Signal()

    def __init__(self, state: State, page: QScrollArea) -> None:
        super().__init__(page)
        self.state = state
        self.page = page
        self.view: View | None = None  # of the current analysis, if the report is one
        self.waiting = False  # for a report to replace the one that is shown
        self.seeks_figure = False  # a table's cell was clicked, perhaps to change a figure
        self._origin: Analysis | None = None
        self._last_actions: dict[str, Analysis] = {}
        self._next_move: tuple[str, Action] | None = None
        self._dragged_to: Document | None = None

    def adopt(self, title: str = "") -> None:
        """The controls on screen are now those of the current analysis."""
        self._origin = self.state.current.analysis if self.state.current else None
        views = views_of(self._origin) if self._origin else []
        self.view = next((view for view in views if view.title == title), None)
        self._last_actions.clear()

    def settle(self) -> None:
        self.waiting = self.seeks_figure = False
        if self._next_move:
            self.drag(*self._next_move)
        if not self.waiting:
            self.settled.emit()

    def perform(self, label: str, action: Action, *, amend: bool = False) -> None:
        """A control of an outdated report changes its own setting, and undoes no later edit."""
        if isinstance(action, ModelSpec) and isinstance(self._origin, Model):
            action = structs.replace(self._origin, spec=action)
        if isinstance(action, Analysis) and self.state.current:
            before = self._last_actions.get(label, self._origin)
            self._last_actions[label] = action
            action = _carried_over(before, action, self.state.current.analysis)
        self.state.perform(label, action, amend=amend)

    def choose_cell(self, table: Table, action: Action) -> None:
        self.seeks_figure = True
        self.perform(f"Choose in “{table.title}”", action)
        self.seeks_figure &= self.waiting

    def drag(self, label: str, action: Action) -> None:
        """Waits for the last move's report, which would otherwise be cancelled by every move."""
        if self.waiting:
            self._next_move = (label, action)
        else:
            self._move(label, action)

    def drop(self) -> None:
        if self._next_move:
            self._move(*self._next_move)
        self._dragged_to = None

    def _move(self, label: str, action: Action) -> None:
        self._next_move = None
        before = self.state.document
        self.perform(label, action, amend=before is self._dragged_to)
        if self.state.document is not before:
            self._dragged_to = self.state.document


def _carried_over(before: Any, after: Any, current: Any) -> Any:
    """`current`, with the settings that differ between `before` and `after` changed likewise."""
    if before == after:
        return current
    if not (isinstance(after, Struct) and type(before) is type(after) is type(current)):
        return after
    fields = zip(*map(structs.astuple, (before, after, current)), strict=True)
    values = (_carried_over(*field) for field in fields)
    return type(after)(**dict(zip(after.__struct_fields__, values, strict=True)))

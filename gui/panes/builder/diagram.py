"""A causal diagram as lists, and what the diagrams say of a model."""

from functools import partial

from PySide6.QtWidgets import QWidget

from core.causal.editing import Role
from core.causal.matching import adjustment_notices, diagrams_about
from core.report.blocks import Notice
from core.report.controls import Button
from gui.icons import icon
from gui.jobs import Lane
from gui.panes.builder.chips import Chip, ChipList
from gui.panes.builder.drops import ColumnDrop
from gui.panes.builder.editor import Editor
from gui.panes.builder.fields import ColumnField, ValueButton, gone, heading, link, note, show_note
from gui.panes.builder.picker import Picker, column_icons
from gui.state import State
from gui.theme import GAP, MARGIN, TIGHT
from gui.widgets import layouts
from gui.widgets.diagram.editor import DiagramEditor
from gui.widgets.plain import plain_tooltip

_ROLES: tuple[Role, ...] = ("exposure", "outcome")
_CHANNEL = "adjustment"


class DiagramPage(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.editor = editor = DiagramEditor(state, self)
        layout = layouts.column(self, spacing=TIGHT, margins=(MARGIN, GAP, MARGIN, MARGIN))
        self.fields = {role: ColumnField(role.title(), state, "None") for role in _ROLES}
        for role, field in self.fields.items():
            field.chosen.connect(partial(editor.mark_column, role))
            layout.addLayout(heading(role.title()))
            layout.addWidget(field)

        unmeasured = link(
            "Unmeasured", "Add a variable that is not in the data", editor.ask_to_add_unmeasured
        )
        self.add_button = link("Add", "Choose columns from a list", self._pick)
        for button in (unmeasured, self.add_button):
            button.setIcon(icon("plus", "accent"))
        self.chips = ChipList("Variables", menus=False)
        self.chips.addition_requested.connect(self._pick)
        self.chips.removal_requested.connect(self._remove_rows)
        ColumnDrop(self, self.chips, editor.add_columns)
        self.refusal = note("error")
        editor.refused.connect(partial(show_note, self.refusal))
        layout.addLayout(heading("Variables", unmeasured, self.add_button))
        layout.addWidget(self.chips, 1)
        layout.addWidget(self.refusal)

    def refresh(self) -> None:
        diagram, data = self.editor.diagram, self.editor.state.data
        for role, field in self.fields.items():
            field.column = diagram.names.get(getattr(diagram, role))
            field.show_value(
                field.column or "Choose or drop a column",
                colour="text" if field.column else "muted",
            )
        chips = [
            Chip(one.name, "unmeasured")
            if one.column is None
            else Chip(one.name)
            if one.column in data
            else Chip(one.name, "not in the data", gone(one.name))
            for one in diagram.variables
        ]
        self.chips.show_chips(chips)
        show_note(self.refusal, "")

    def _pick(self) -> None:
        names = column_icons(self.editor.state.data.columns)
        picker = Picker(self, names, self._toggle, ticked=set(self.editor.diagram.column_ids))
        picker.open_below(self.add_button)

    def _toggle(self, name: str) -> None:
        if name in (ids := self.editor.diagram.column_ids):
            self.editor.remove(ids[name])
        else:
            self.editor.add_columns([name])

    def _remove_rows(self, rows: list[int]) -> None:
        self.editor.remove(*(self.editor.diagram.variables[row].id for row in rows))


class AdjustmentWarning(QWidget):
    """Under the predictors, while a diagram finds fault with them."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.message = note("warning")
        self._remedy: Button | None = None
        self.button = ValueButton("Mend the covariates", "check")
        self.button.clicked.connect(self._mend)
        layouts.column(self, self.message, self.button, spacing=TIGHT)
        self.hide()

    def refresh(self) -> None:
        state, spec = self._editor.state, self._editor.spec
        if diagrams := diagrams_about(spec, state.document.entries):
            self._remedy = None  # it would undo the latest change
            check = partial(adjustment_notices, spec, diagrams, state.data)
            state.jobs.submit(_CHANNEL, "", check, self._show, lane=Lane.VIEWS)
        else:
            state.jobs.drop(_CHANNEL)
            self.hide()

    def _mend(self) -> None:
        if self._remedy:
            self._editor.state.perform(self._remedy.label, self._remedy.action)

    def _show(self, notices: list[Notice]) -> None:
        warning = next((notice for notice in notices if notice.severity == "warning"), None)
        if warning:
            first, *others = warning.message.splitlines()
            more = f" ({len(others)} more in Results)" if others else ""
            show_note(self.message, f"Causal diagram: {first}{more}")
            self.message.setToolTip(plain_tooltip(f"{warning.title}.\n{warning.message}"))
            self._remedy = next(iter(warning.remedies), None)
            self.button.show_value(self._remedy.label if self._remedy else "", "accent")
            self.button.setVisible(self._remedy is not None)
        self.setVisible(warning is not None)

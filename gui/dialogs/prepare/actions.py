"""The menu items that prepare the data."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial, reduce

import numpy as np
from msgspec import structs
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from core.data import steps
from core.data.dataset import Dataset, Kind
from core.data.steps import Step
from core.data.steps.entries import KIND_WORDS
from core.errors import UserError
from core.formula.syntax import Expr, Name, call
from core.models.folds import cluster_column
from core.models.splitting import suited_test_set
from core.options import Description, Model
from core.project import correcting
from core.project.document import Document
from core.project.preparing import add_step, unused_name
from core.report.controls import NewAnalysis
from gui.dialogs.prepare.dialog import new_step
from gui.dialogs.prepare.expression_forms import NOTHING
from gui.icons import icon
from gui.state import State

_ANY = tuple(Kind)


def _column_steps(state: State) -> dict[str, tuple[Collection[Kind], Callable[[str], Step]]]:
    return {
        "Rename Column…": (_ANY, lambda name: steps.Rename(name, name)),
        "Declare Missing Values…": (_ANY, steps.MissingCodes),
        "Edit Levels…": ((Kind.CATEGORICAL, Kind.TEXT), steps.EditLevels),
        "Cut into Groups…": ((Kind.NUMERIC,), lambda name: steps.Cut(name, "")),
        "Take Year, Month or Weekday…": (
            (Kind.DATE,),
            lambda name: steps.DatePart(name, "", "year"),
        ),
        "Lag or Difference…": ((Kind.NUMERIC, Kind.CATEGORICAL), partial(_lag, state)),
    }


def _lag(state: State, name: str) -> Step:
    """In the time and the series of the model on show, or values would pass between series."""
    if not (state.current and isinstance(model := state.current.analysis, Model)):
        return steps.Lag(name, "")
    spec = model.spec
    return steps.Lag(name, "", time=spec.time, within=spec.series or cluster_column(spec))


def _test_set(state: State) -> Step:
    """One that suits the model on show, or else the first that relates its rows."""
    entries = (*filter(None, [state.current]), *state.document.entries)
    for model in (entry.analysis for entry in entries if isinstance(entry.analysis, Model)):
        with suppress(UserError):  # the model's own tab says what is wrong with its times
            if (step := suited_test_set(model.spec, state.data)).method != "random":
                return step
    return steps.PutAside()


class _DataAction(QAction):
    """Keeps itself enabled for as long as it has something to act on."""

    def __init__(
        self,
        text: str,
        state: State,
        parent: QWidget,
        run: Callable[[], None],
        possible: Callable[[], bool],
    ) -> None:
        super().__init__(text, parent)
        self._possible = possible
        self.triggered.connect(lambda: run())
        state.data_changed.connect(self._enable)
        state.selection_changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self.setEnabled(self._possible())


def data_actions(state: State, parent: QWidget) -> list[QAction]:
    def action(
        text: str, run: Callable[[], None], possible: Callable[[], bool] = lambda: True
    ) -> QAction:
        return _DataAction(text, state, parent, run, possible)

    def on_column(text: str, kinds: Collection[Kind], start: Callable[[str], Step]) -> QAction:
        def fitting() -> list[str]:
            return [column.name for column in state.data.columns if column.kind in kinds]

        return action(
            text, lambda: new_step(state, start(fitting()[0]), parent), lambda: bool(fitting())
        )

    def separator() -> QAction:
        line = QAction(parent)
        line.setSeparator(True)
        return line

    def add_rows(document: Document, step: Step) -> Document:
        assert isinstance(step, steps.AddRows)
        return correcting.add_rows(document, step.count)

    def add_column() -> None:
        new_step(state, steps.AddColumn(unused_name("new_column", state.data.names)), parent)

    def include() -> None:
        state.edit("Include rows", correcting.include_rows(state.document, state.selection))

    def delete_rows() -> None:
        state.edit("Delete rows", correcting.delete_added_rows(state.document, state.selection))

    def any_added() -> bool:
        return bool(state.selection[state.document.recipe.source.data.row_count :].any())

    def selected() -> bool:
        return bool(state.selection.any())

    def any_excluded() -> bool:
        excluding = any(isinstance(s, steps.ExcludeRows) for s in state.document.recipe.steps)
        return excluding and selected()

    filter_rows = on_column("Filter Rows…", _ANY, _filter)
    filter_rows.setIcon(icon("filter"))
    return [
        action("Compute Column…", lambda: new_step(state, _compute(state.data, NOTHING), parent)),
        filter_rows,
        separator(),
        on_column("Change Kind…", _ANY, lambda name: steps.ChangeKind(name, Kind.CATEGORICAL)),
        *(on_column(text, *how) for text, how in _column_steps(state).items()),
        separator(),
        action("Exclude Selected Rows…", lambda: ask_to_exclude(state, parent), selected),
        action("Include Selected Rows", include, any_excluded),
        action("Put a Test Set Aside…", lambda: new_step(state, _test_set(state), parent)),
        action("Add Rows…", lambda: new_step(state, steps.AddRows(0), parent, add_rows)),
        action("Delete Selected Added Rows", delete_rows, any_added),
        action("Add Empty Column…", add_column),
        on_column("Delete Column…", _ANY, steps.DeleteColumn),
    ]


def column_actions(state: State, names: Sequence[str], parent: QWidget) -> list[QAction]:
    """For a menu on these columns. They last until the next call with this parent."""
    if earlier := parent.findChild(QMenu, "column_actions"):
        earlier.setObjectName("")
        earlier.deleteLater()
    menu = QMenu(parent)
    menu.setObjectName("column_actions")
    if not names:
        return []
    kinds = {state.data[name].kind for name in names}
    first = names[0]

    def offer(text: str, start: Step) -> None:
        menu.addAction(text, lambda: new_step(state, start, parent))

    def for_each(document: Document, step: Step) -> Document:
        return reduce(add_step, (structs.replace(step, column=name) for name in names), document)

    if len(names) == 1:
        for text, (fitting, start) in _column_steps(state).items():
            if kinds.issubset(fitting):
                offer(text, start(first))
    elif len(kinds) == 1:
        menu.addAction(
            f"Declare Missing Values in {len(names)} Columns…",
            lambda: new_step(state, steps.MissingCodes(first), parent, for_each),
        )
    treat = menu.addMenu("Treat As")
    for kind, words in KIND_WORDS.items():
        change = treat.addAction(words.capitalize(), partial(_change_kind, state, names, kind))
        change.setCheckable(True)
        change.setChecked(kinds == {kind})
    menu.addSeparator()
    if len(names) == 1:
        offer("Compute from This Column…", _compute(state.data, Name(first)))
        offer("Filter by This Column…", _filter(first))
    elif kinds == {Kind.NUMERIC}:
        offer("Compute Their Mean…", _compute(state.data, call("row_mean", *map(Name, names))))
    described = NewAnalysis(Description(tuple(names)))
    menu.addAction(icon("describe"), "Describe", lambda: state.perform("Describe", described))
    if len(names) < len(state.data.columns):
        text = "Delete Column" if len(names) == 1 else f"Delete {len(names)} Columns"
        deletions = [steps.DeleteColumn(name) for name in names]
        menu.addSeparator()
        menu.addAction(text, lambda: state.edit(text, reduce(add_step, deletions, state.document)))
    return menu.actions()


def ask_to_exclude(state: State, parent: QWidget) -> None:
    """Asks for a reason, and excludes the selected rows."""
    rows, recipe = np.flatnonzero(state.selection), state.document.recipe
    if not len(rows):
        return

    def exclude(document: Document, step: Step) -> Document:
        assert isinstance(step, steps.ExcludeRows)
        if document.recipe.source is not recipe.source:
            raise UserError("The data have been replaced in the meantime. Select the rows again.")
        return correcting.exclude_rows(document, rows, step.reason)

    records = steps.Records.of(steps.origin_of(recipe.source.data, recipe.steps), rows)
    new_step(state, steps.ExcludeRows(records), parent, exclude)


def _change_kind(state: State, names: Sequence[str], kind: Kind) -> None:
    changes = (steps.ChangeKind(name, kind) for name in names if state.data[name].kind is not kind)
    state.edit(f"Treat as {KIND_WORDS[kind]}", reduce(add_step, changes, state.document))


def _compute(data: Dataset, expression: Expr) -> Step:
    return steps.Compute(expression, unused_name("computed", data.names))


def _filter(name: str) -> Step:
    return steps.Filter(call("==", Name(name), NOTHING))

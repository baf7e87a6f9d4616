"""What all panes share: the document with its history, the prepared data and the selection."""

from __future__ import annotations

from functools import reduce
from pathlib import Path

import numpy as np
from msgspec import structs
from PySide6.QtCore import QObject, Signal

from core.arrays import Mask
from core.data.dataset import Dataset
from core.data.reading import read_from
from core.data.source import ImportOptions
from core.data.steps import Prepared
from core.engine import Engine, Request
from core.errors import UserError
from core.models.spec import ModelSpec
from core.options import Analysis, Model
from core.project.document import Document, Entry, Recipe
from core.project.history import History
from core.project.manifest import Showing
from core.project.preparing import add_step, replace_step
from core.project.rereading import Rereading, reread
from core.report.controls import (
    Action,
    Afresh,
    Deferred,
    Instead,
    NewAnalysis,
    Recorded,
    Revised,
    SaveAs,
    SelectRows,
    WithSteps,
)
from core.views import views_of
from gui.jobs import Jobs, Lane


class State(QObject):
    """Panes change things through its methods, and redraw from it when it signals."""

    loaded = Signal()  # a different piece of work was opened
    changed = Signal()  # the document, or which entry is current
    data_changed = Signal()  # `prepared` caught up with the document
    selection_changed = Signal()
    predictors_requested = Signal(object)  # column names to put into the current analysis
    outcome_requested = Signal(str)
    rows_pointed_out = Signal()  # a button selected rows in order to show them
    file_requested = Signal(object)  # a SaveAs
    announced = Signal(str)  # a passing word for the status bar
    source_missing = Signal(object)  # the import options that cannot be applied without the file
    source_changed = Signal(object)  # those that were not applied, as the file holds other data now

    def __init__(self, jobs: Jobs, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self.load(document)

    def load(self, document: Document, showing: Showing | None = None) -> None:
        self.engine = Engine()
        self.history = History(document)
        self.prepared = Prepared(document.recipe.source.data, {})
        self.prepared_from = Recipe(document.recipe.source)  # lags behind the document for a moment
        self.selection: Mask = np.zeros(self.data.row_count, dtype=np.bool_)
        self._wanted_recipe = Recipe(document.recipe.source)
        self._current_id = showing.entry if showing else None
        self.view_name = showing.view if showing else ""  # of the tab in front; its pane keeps it
        for channel in ("prepare", "reread", "deferred"):
            self.jobs.drop(channel)
        self.loaded.emit()
        self.data_changed.emit()
        self.selection_changed.emit()
        self._publish()

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def data(self) -> Dataset:
        return self.prepared.data

    @property
    def current(self) -> Entry | None:
        return self.document.entry(self._current_id) or next(iter(self.document.entries), None)

    @property
    def showing(self) -> Showing:
        return Showing(self.current.id if self.current else None, self.view_name)

    def show_entry(self, entry_id: int) -> None:
        self._current_id = entry_id
        self.changed.emit()

    def edit(self, label: str, document: Document, *, amend: bool = False) -> None:
        if document != self.document:
            self.history.record(label, document, amend=amend)
            self._publish()

    def perform(self, label: str, action: Action, *, amend: bool = False) -> None:
        """Carries out what a control or a remedy stands for."""
        document, entry = self.document, self.current
        if isinstance(action, SelectRows):
            self.select(action.rows)
            self.rows_pointed_out.emit()
        elif isinstance(action, Deferred):
            self._work_out(label, action)
        elif isinstance(action, Afresh):
            if entry:
                self._work_out(label, self._for_now(action, entry.analysis))
        elif isinstance(action, Recorded):
            self._keep(label, action)
        elif isinstance(action, SaveAs):
            self.file_requested.emit(action)
        elif isinstance(action, ModelSpec):
            if entry and isinstance(entry.analysis, Model):
                self.perform(label, structs.replace(entry.analysis, spec=action), amend=amend)
        elif isinstance(action, WithSteps):
            if entry and isinstance(entry.analysis, Model):
                prepared = reduce(add_step, action.steps, document)
                model = structs.replace(entry.analysis, spec=action.spec)
                self.edit(label, prepared.with_analysis(entry, model))
        elif isinstance(action, Instead):
            if action.old in (steps := document.recipe.steps):
                self.edit(label, replace_step(document, steps.index(action.old), action.new))
        elif isinstance(action, Revised):
            self.edit(label, document.with_analyses(action.analyses))
        elif isinstance(action, ImportOptions):
            self._reread(label, action)
        elif isinstance(action, NewAnalysis):
            added = document.without_blank_for(action.analysis).adding(action.analysis)
            self._current_id = added.entries[-1].id
            self.edit(label, added)
        elif not isinstance(action, Analysis):
            try:
                self.edit(label, add_step(document, action))
            except UserError as error:
                self.jobs.failed.emit(error)
        elif entry:
            self.edit(label, document.with_analysis(entry, action), amend=amend)

    def announce(self, message: str) -> None:
        self.announced.emit(message)

    def undo(self) -> None:
        self._travel(-1)

    def redo(self) -> None:
        self._travel(1)

    def select(self, rows: Mask) -> None:
        if len(rows) == self.data.row_count:  # a plot of data since replaced selects nothing
            self.selection = rows
            self.selection_changed.emit()

    def _travel(self, steps: int) -> None:
        before = self.document.entries
        self.history.move(steps)
        if differing := [entry for entry in self.document.entries if entry not in before]:
            self._current_id = differing[0].id  # an undo that nobody sees is confusing
        self._publish()

    def _for_now(self, action: Afresh, analysis: Analysis) -> Deferred:
        engine, document = self.engine, self.document
        request = Request(document.recipe, analysis, views_of(analysis)[0], record=document.record)
        return Deferred(lambda: action.make(analysis, engine.study(request)))

    def _keep(self, label: str, recorded: Recorded) -> None:
        try:
            self.history.keep(recorded.event)
        except UserError as error:
            self.jobs.failed.emit(error)
            return
        if recorded.then is not None:
            self.perform(label, recorded.then)
        self._publish()

    def _work_out(self, label: str, deferred: Deferred) -> None:
        document, entry = self.document, self.current

        def carry_out(action: Action) -> None:
            if self.document is not document:  # it was made for what is no longer there
                self.announce(f"“{label}” was dropped, since the work changed meanwhile")
                return
            self._current_id = entry.id if entry else None
            self.perform(label, action)
            self.changed.emit()  # the tab may have changed even if the document has not

        self.jobs.submit("deferred", label, deferred.make, carry_out)

    def _reread(self, label: str, options: ImportOptions) -> None:
        def adopt(rereading: Rereading | None) -> None:
            if self.document.recipe.source is not earlier:  # it was undone or replaced since
                return
            if rereading is None:
                self.source_changed.emit(options)
            else:
                self.edit(label, rereading.onto(self.document))

        earlier = self.document.recipe.source
        origin = read_from(earlier)
        if isinstance(origin, Path) and not origin.is_file():
            self.source_missing.emit(options)
            return
        self.jobs.submit(
            "reread",
            f"Reading {earlier.name}",
            lambda: reread(earlier, options),
            adopt,
            lane=Lane.FILES,
        )

    def _publish(self) -> None:
        recipe, engine = self.document.recipe, self.engine
        if recipe.source is not self._wanted_recipe.source:  # its rows are other records
            self.select(np.zeros_like(self.selection))
        if recipe != self._wanted_recipe:
            self._wanted_recipe = recipe
            self.jobs.submit("prepare", "", lambda: engine.prepared(recipe), self._adopt)
        self.changed.emit()

    def _adopt(self, prepared: Prepared) -> None:
        self.prepared, self.prepared_from = prepared, self._wanted_recipe
        resized = len(self.selection) != self.data.row_count
        if resized:
            self.selection = np.zeros(self.data.row_count, dtype=np.bool_)
        self.data_changed.emit()
        if resized:
            self.selection_changed.emit()

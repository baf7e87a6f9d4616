"""Turns what is done in the builder into undoable edits of the current model."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from core.data.dataset import Dataset
from core.formula.syntax import Name, column_names
from core.formula.terms import parse_formula
from core.models import editing
from core.models.family_choice import suited_to_outcome, without_untaken
from core.models.spec import ModelSpec
from core.options.model import Model
from core.report.controls import NewAnalysis
from core.report.formatting import listed
from gui.state import State


class Editor(QObject):
    declined = Signal(str)  # why a gesture changed nothing

    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self.state = state

    @property
    def data(self) -> Dataset:
        return self.state.data

    @property
    def has_model(self) -> bool:
        return self.state.current is not None and isinstance(self.state.current.analysis, Model)

    @property
    def model(self) -> Model:
        """The current model, or else the empty one that an edit would start from."""
        entry = self.state.current
        return entry.analysis if entry and isinstance(entry.analysis, Model) else Model()

    @property
    def spec(self) -> ModelSpec:
        return self.model.spec

    @property
    def outcome_columns(self) -> tuple[str, ...]:
        return () if self.spec.outcome is None else column_names(self.spec.outcome)

    def apply(self, label: str, change: Model | ModelSpec) -> None:
        model = change if isinstance(change, Model) else replace(self.model, spec=change)
        model = without_untaken(model)
        self.state.perform(label, model if self.has_model else NewAnalysis(model))

    def set_outcome(self, name: str | None) -> None:
        outcome = self.spec.outcome
        if name is None or outcome is None or editing.outcome_base(outcome) != Name(name):
            label = "Remove the outcome" if name is None else f"Make {name} the outcome"
            self.apply(label, self._with_outcome(name))

    def set_formula(self, text: str) -> None:
        """Raises UserError, and changes nothing, if the text has a mistake."""
        outcome, part = parse_formula(text, self.data.names)
        spec = editing.with_part(replace(self.spec, outcome=outcome), part)
        model = replace(self.model, spec=editing.set_folds(spec, spec.folds))
        before, after = (x and editing.outcome_base(x) for x in (self.spec.outcome, outcome))
        self.apply(
            "Edit the formula", model if before == after else suited_to_outcome(model, self.data)
        )

    def add_columns(self, names: Sequence[str]) -> None:
        """The first column becomes the outcome when there is none."""
        if self.spec.outcome is not None:
            self.add_predictors(names)
        elif len(names) == 1:
            self.set_outcome(names[0])
        elif names:
            model = self._with_outcome(names[0])
            spec = editing.add_predictors(model.spec, *self._absent(names[1:]))
            self.apply(f"Model {names[0]} on {listed(names[1:], 3)}", replace(model, spec=spec))

    def add_predictors(self, names: Sequence[str]) -> None:
        if new := self._absent(names):
            self.apply(f"Add {listed(new, 3)}", editing.add_predictors(self.spec, *new))
        elif len(names) > 1:
            self.declined.emit("These columns are in the model already.")
        elif names:
            role = "the outcome" if names[0] in self.outcome_columns else "in the model"
            role = "the fold column" if names[0] == self.spec.folds.given else role
            self.declined.emit(f"“{names[0]}” is {role} already.")

    def _absent(self, names: Sequence[str]) -> list[str]:
        main_effects = (term[0] for term in self.spec.main.terms if len(term) == 1)
        present = {*self.outcome_columns, *column_names(*main_effects), self.spec.folds.given}
        return [name for name in names if name not in present]

    def _with_outcome(self, name: str | None) -> Model:
        model = replace(self.model, spec=editing.set_outcome(self.spec, name))
        return suited_to_outcome(model, self.data)

"""Turns what is done in the builder into undoable edits of the current model."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from core.data.dataset import Dataset
from core.errors import UserError
from core.formula.forms import outcome_base
from core.formula.syntax import Name, column_names
from core.formula.two_parts import parse_parts
from core.models import editing
from core.models.family_choice import suited_to_outcome, suited_to_zeros, without_untaken
from core.models.group_editing import add_groups
from core.models.spec import ModelSpec, Zeros
from core.models.suiting import obstacle, taken_off
from core.options.model import Model
from core.report.controls import NewAnalysis
from core.report.formatting import listed
from gui.state import State

_BRACKETS = " A | outside brackets starts that part; random effects are written (1 | group)."


class Editor(QObject):
    declined = Signal(str)  # why a gesture changed nothing
    narrowed = Signal(str)  # what an edit took off, because the new model does not take it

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
        lost = taken_off(self.model.spec, model.spec)
        self.state.perform(label, model if self.has_model else NewAnalysis(model))
        if lost:
            self.narrowed.emit(f"This model does not take {lost}. Undo goes back.")

    def set_outcome(self, name: str | None) -> None:
        outcome = self.spec.outcome
        if name is None or outcome is None or outcome_base(outcome) != Name(name):
            label = "Remove the outcome" if name is None else f"Make {name} the outcome"
            self.apply(label, self._with_outcome(name))

    def set_formula(self, text: str) -> None:
        """Raises UserError, and changes nothing, if the text has a mistake."""
        outcome, part, zero_part = parse_parts(text, self.data.names)
        zeros = zero_part and replace(self.spec.zeros or Zeros(), part=zero_part)
        spec = editing.with_part(replace(self.spec, outcome=outcome, zeros=zeros), part)
        model = replace(self.model, spec=editing.set_folds(spec, spec.folds))
        before, after = (x and outcome_base(x) for x in (self.spec.outcome, outcome))
        if before != after:
            model = suited_to_outcome(model, self.data)
        if zeros and not self.spec.zeros:
            model = suited_to_zeros(
                replace(model, spec=replace(model.spec, zeros=zeros)), self.data
            )
        if why_not := obstacle(replace(model.spec, main=part, zeros=zeros)):
            raise UserError(why_not + _BRACKETS * (zeros is not None and not self.spec.zeros))
        self.apply("Edit the formula", model)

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

    def add_groups(self, names: Sequence[str]) -> None:
        names = [name for name in names if name not in self.outcome_columns]
        self.apply(f"Group by {listed(names, 3)}", add_groups(self.spec, *names))

    def _absent(self, names: Sequence[str]) -> list[str]:
        main_effects = (term[0] for term in self.spec.main.terms if len(term) == 1)
        present = {*self.outcome_columns, *column_names(*main_effects), self.spec.folds.given}
        return [name for name in names if name not in present]

    def _with_outcome(self, name: str | None) -> Model:
        model = replace(self.model, spec=editing.set_outcome(self.spec, name))
        return suited_to_outcome(model, self.data)


class ZeroEditor(Editor):
    """Offers the zero part as if it were the main one, so that the same gestures edit it."""

    @property
    def spec(self) -> ModelSpec:
        return editing.parts_swapped(self.model.spec)

    def apply(self, label: str, change: Model | ModelSpec) -> None:
        assert isinstance(change, ModelSpec)
        super().apply(f"{label} (zero part)", editing.parts_swapped(change))

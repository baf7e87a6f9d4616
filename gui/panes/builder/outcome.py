"""The outcome, its transformation, and the kind of model that it calls for."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QInputDialog, QWidget

from core.formula.forms import box_cox, outcome_base
from core.formula.syntax import Name, spoken
from core.models import editing
from core.models.families import Family
from core.models.family_choice import family_of, set_family, suggested_family
from core.models.outcome_traits import levels_in_use, two_values
from gui.panes.builder.editor import Editor
from gui.panes.builder.family_settings import outcome_settings
from gui.panes.builder.fields import (
    ColumnField,
    add_item,
    gone,
    heading,
    link,
    new_menu,
    note,
    open_below,
    show_note,
)
from gui.panes.builder.settings_form import SettingsForm
from gui.theme import TIGHT
from gui.widgets import layouts
from gui.widgets.plain import plain_tooltip

_MOST_POWER = 5
_UNORDERED = {
    True: "Check the order: nothing in the table says what it is.",
    False: "If the levels have an order, choose Ordinal.",
}
_POWERS = {
    1.0: ("As it is", ""),
    0.0: ("Log", "For values above zero whose spread grows with their size"),
    0.5: ("Square root", "Gentler than the log; allows zero"),
    -1.0: ("Inverse", "Stronger than the log; reverses the order of the values"),
}


class Outcome(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        tip = "Model the log, square root or a power of the outcome"
        self.transform_button = link("Transform", tip, self._open_menu)
        self.field = ColumnField("Outcome", editor.state, "No outcome")
        self.field.chosen.connect(editor.set_outcome)
        policy = self.transform_button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.transform_button.setSizePolicy(policy)
        self.form = SettingsForm(editor, explained=False)
        self.form.show_settings(list(outcome_settings(editor.model, editor.data)))
        self.advice = note()
        self.suggestion = link("", "", self._take_suggestion)
        advice = QHBoxLayout()
        advice.addWidget(self.advice, 1)
        advice.addWidget(self.suggestion)

        layout = layouts.column(self, spacing=TIGHT)
        layout.addLayout(heading("Outcome", self.transform_button))
        layout.addWidget(self.field)
        layout.addWidget(self.form)
        layout.addLayout(advice)

    def refresh(self) -> None:
        data, outcome = self._editor.data, self._editor.spec.outcome
        names = self._editor.outcome_columns
        absent = [name for name in names if name not in data]
        self.field.column = names[0] if names else None
        if outcome is None:
            self.field.show_value("Choose or drop a column", "muted", "What the model explains")
        elif absent:
            self.field.show_value(f"{spoken(outcome)} (not in the data)", "error", gone(absent[0]))
        else:
            self.field.show_value(spoken(outcome))
        words = isinstance(outcome, Name) and not absent and data[outcome.name].has_levels
        takes_one = family_of(self._editor.spec).least_squares and not words
        self.transform_button.setVisible(
            outcome is not None and (takes_one or outcome != outcome_base(outcome))
        )
        self.form.show_settings(list(outcome_settings(self._editor.model, data)))
        self._advise()

    def _advise(self) -> None:
        spec, data = self._editor.spec, self._editor.data
        family, better = family_of(spec), suggested_family(spec, data)
        self.suggestion.setVisible(better is not None)
        advice = ""
        if better:
            self.suggestion.setText(f"Use {_short_title(better)}")
            self.suggestion.setToolTip(plain_tooltip(better.help))
            advice = _doubt(better)
        elif family.takes_event and not (spec.trials or spec.link) and two_values(spec, data):
            advice = f"Two values, so the model is {_short_title(family).lower()}."
        elif family.has_levels and not spec.order and (levels := levels_in_use(spec, data)).several:
            advice = "" if levels.ordered else _UNORDERED[family.ordered]
        show_note(self.advice, advice)

    def _take_suggestion(self) -> None:
        if better := suggested_family(self._editor.spec, self._editor.data):
            self._editor.apply(self.suggestion.text(), set_family(self._editor.model, better.name))

    def _open_menu(self) -> None:
        if (outcome := self._editor.spec.outcome) is None:
            return
        base, menu = outcome_base(outcome), new_menu(self)
        named = {box_cox(base, exponent): exponent for exponent in _POWERS}
        for exponent, (title, tip) in _POWERS.items():
            chosen = partial(self._transform, exponent)
            add_item(menu, title, chosen, named.get(outcome) == exponent, tip)
        tip = "Any power of the outcome. Diagnostics suggests one when it would help."
        add_item(menu, "Another power (Box-Cox)…", self._ask_for_power, outcome not in named, tip)
        open_below(menu, self.transform_button)

    def _ask_for_power(self) -> None:
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Box-Cox power")
        dialog.setLabelText("Power of the outcome (0.5: square root, 0: log, −1: reciprocal)")
        dialog.setDoubleRange(-_MOST_POWER, _MOST_POWER)
        dialog.setDoubleStep(0.25)
        dialog.setDoubleValue(0.5)
        dialog.doubleValueSelected.connect(self._transform)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _transform(self, exponent: float) -> None:
        spec = editing.transform_outcome(self._editor.spec, exponent)
        if spec.outcome is not None:
            self._editor.apply(f"Make {spoken(spec.outcome)} the outcome", spec)


def _doubt(better: Family) -> str:
    if better.has_levels:
        return "Is this a rating?" if better.ordered else "It has several levels."
    return "Are these counts?" if better.for_counts else "It has two values."


def _short_title(family: Family) -> str:
    return family.title.partition(" (")[0]

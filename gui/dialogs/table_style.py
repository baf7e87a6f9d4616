"""Choosing how numbers are written. Each choice is an edit, which shows at once."""

from dataclasses import replace
from functools import partial

from msgspec import structs
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from core.report.style import FEWEST_DIGITS, MOST_DIGITS, PRESETS
from gui.state import State
from gui.theme import GAP, MARGIN
from gui.widgets.dialog import Dialog
from gui.widgets.layouts import column
from gui.widgets.plain import plain_label, plain_tooltip

Change = dict[str, object]

_COUNTS = range(FEWEST_DIGITS, MOST_DIGITS + 1)
_CHOICES: dict[str, dict[str, Change]] = {
    "Preset": {
        "Standard": structs.asdict(PRESETS["standard"]),
        "APA 7": structs.asdict(PRESETS["apa"]),
    },
    "Numbers": {
        **{f"About {n} significant digits": {"digits": n, "fixed": False} for n in _COUNTS},
        **{f"{n} decimals": {"digits": n, "fixed": True} for n in _COUNTS},
    },
    "Small p-values": {
        "< 0.001": {"p_values": "threshold"},
        "Exact: 2.31 × 10⁻⁵": {"p_values": "exact"},
    },
    "Stars": {
        "Where there is no p column": {"stars": "usual"},
        "On p-values too": {"stars": "all"},
        "None": {"stars": "none"},
    },
    "Uncertainty": {
        "Errors and intervals": {"uncertainty": "both"},
        "Standard errors": {"uncertainty": "errors"},
        "Confidence intervals": {"uncertainty": "intervals"},
    },
}
_SWITCHES = {
    "leading_zero": "Zero before the point in p and r",
    "labels": "Variable labels in place of names",
    "decimal_comma": "Decimal comma",
}
_HELP = {
    "Preset": "Sets all of the choices below at once.",
    "Numbers": "How far numbers are rounded for reading. They are computed in full.",
    "Small p-values": "How a p below 0.001 is written.",
    "Stars": "One, two or three for a p below 0.05, 0.01 or 0.001.",
    "Uncertainty": "Which columns stand beside an estimate.",
    "leading_zero": "APA style leaves it off numbers that cannot exceed 1.",
    "labels": "Uses the longer description of a column, where it has one.",
    "decimal_comma": "Writes 1,5 for one and a half.",
}


class StyleForm(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.choices = {label: QComboBox() for label in _CHOICES}
        self.switches = {name: QCheckBox(text) for name, text in _SWITCHES.items()}
        form = QFormLayout(self)
        form.setContentsMargins(0, GAP, 0, 0)
        for label, box in self.choices.items():
            box.addItems(list(_CHOICES[label]))
            box.setPlaceholderText("Your own")
            box.textActivated.connect(partial(self._choose, label))
            form.addRow(label, box)
        for name, switch in self.switches.items():
            switch.toggled.connect(lambda on, name=name: self._change({name: on}))
            form.addRow(switch)
        for name, field in {**self.choices, **self.switches}.items():
            field.setToolTip(plain_tooltip(_HELP[name]))
        promise = "Holds on screen and in every export, and is saved with the project."
        form.addRow(plain_label(promise, "caption", wrap=True))
        state.changed.connect(self._show)
        self._show()

    def _choose(self, label: str, text: str) -> None:
        self._change(_CHOICES[label][text])

    def _change(self, change: Change) -> None:
        document = self._state.document
        changed = replace(document, style=structs.replace(document.style, **change))
        self._state.edit("Change the table style", changed)

    def _show(self) -> None:
        style = structs.asdict(self._state.document.style)
        for label, box in self.choices.items():
            met = [change.items() <= style.items() for change in _CHOICES[label].values()]
            box.setCurrentIndex(met.index(True) if any(met) else -1)
        for name, switch in self.switches.items():
            with QSignalBlocker(switch):
                switch.setChecked(style[name])


def ask_for_style(state: State, parent: QWidget) -> None:
    dialog = Dialog(parent, "Table style")
    column(
        dialog,
        StyleForm(state),
        dialog.buttons,
        spacing=MARGIN,
        margins=(MARGIN, GAP, MARGIN, MARGIN),
    )
    dialog.open()

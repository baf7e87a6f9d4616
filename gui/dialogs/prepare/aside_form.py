"""The form for the final test set."""

from __future__ import annotations

from msgspec import structs

from core.data.steps import PutAside
from gui.dialogs.prepare.form import Form, Incomplete
from gui.widgets.plain import plain_label

_METHODS = {"random": "At random", "grouped": "By group", "time": "By date"}
_PURPOSE = (
    "These rows stay out of every analysis until you ask for the final evaluation, on a model’s "
    "Validate tab."
)


class AsideForm(Form):
    title = "Put a test set aside"
    previewed = False

    def build(self, step: PutAside) -> None:
        self._start = step
        self.rows.addRow(plain_label(_PURPOSE, wrap=True))
        self.method = self.add_choice("Choose rows", _METHODS, step.method)
        self.column = self.add_column(step.column or self.data.names[0])
        self.percent = self.add_count("Share", step.percent, 1, 90)
        self.percent.setSuffix("%")
        self.seed = self.add_count("Seed", step.seed, 0, 999_999)
        self.start = self.add_text("From", step.start, "2024-07-01")
        self.method.currentIndexChanged.connect(self._show_what_applies)
        self._show_what_applies()

    def step(self) -> PutAside:
        method = self.method.currentData()
        column = None if method == "random" else self.column.currentData()
        if method != "time":
            step = PutAside(method, column, self.percent.value(), seed=self.seed.value())
            return self._start if step == structs.replace(self._start, records=None) else step
        if not (start := self.start.text().strip()):
            raise Incomplete("Type the first date of the test set.")
        return PutAside(method, column, start=start)

    def _show_what_applies(self) -> None:
        method = self.method.currentData()
        self.rows.setRowVisible(self.column, method != "random")
        self.rows.setRowVisible(self.start, method == "time")
        for field in (self.percent, self.seed):
            self.rows.setRowVisible(field, method != "time")

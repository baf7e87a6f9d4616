"""The form for the final test set."""

from __future__ import annotations

from contextlib import suppress

from msgspec import structs

from core.data.dataset import Kind
from core.data.steps import PutAside
from core.data.steps.aside import usual_start
from core.errors import UserError
from gui.dialogs.prepare.form import Form, Incomplete
from gui.widgets.plain import plain_label

_METHODS = {"random": "At random", "grouped": "By group", "last": "The last", "time": "By date"}
_OF_ROWS = ("random", "last")  # they take no column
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
        self.method.currentIndexChanged.connect(self._suggest_column)
        self.column.currentIndexChanged.connect(self._suggest_start)
        self._show_what_applies()

    def step(self) -> PutAside:
        method = self.method.currentData()
        column = None if method in _OF_ROWS else self.column.currentData()
        if method != "time":
            step = PutAside(method, column, self.percent.value(), seed=self.seed.value())
            return self._start if step == structs.replace(self._start, records=None) else step
        if not (start := self.start.text().strip()):
            raise Incomplete("Type the first date of the test set.")
        return PutAside(method, column, start=start)

    def _suggest_column(self) -> None:
        by_date = self.method.currentData() == "time"
        kinds = (Kind.DATE,) if by_date else (Kind.TEXT, Kind.CATEGORICAL)
        suited = [each.name for kind in kinds for each in self.data.columns if each.kind is kind]
        if suited and self.column.currentData() not in suited:
            self.column.setCurrentIndex(self.column.findData(suited[0]))
        self._suggest_start()

    def _suggest_start(self) -> None:
        if self.method.currentData() == "time":
            self.start.clear()
            with suppress(UserError):  # the dialog says what is wrong with the column
                self.start.setText(usual_start(self.data[self.column.currentData()]))

    def _show_what_applies(self) -> None:
        method = self.method.currentData()
        self.rows.setRowVisible(self.column, method not in _OF_ROWS)
        self.rows.setRowVisible(self.start, method == "time")
        self.rows.setRowVisible(self.percent, method != "time")
        self.rows.setRowVisible(self.seed, method in ("random", "grouped"))

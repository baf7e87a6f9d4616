"""The form for a lag or a difference."""

from __future__ import annotations

from core.data.dataset import Kind
from core.data.steps import Lag
from core.data.steps.lags import MOST_STEPS
from gui.dialogs.prepare.column_forms import DerivedForm


class LagForm(DerivedForm):
    title = "Lag or difference"
    wanted_width = 540

    def build(self, step: Lag) -> None:
        self.column = self.add_column(step.column)
        takes = {"lag": "Its earlier value (lag)", "difference": "Its change (difference)"}
        self.take = self.add_choice("Take", takes, step.take)
        self.back = self.add_count("Steps back", step.back, 1, MOST_STEPS)
        times = [c.name for c in self.data.columns if c.ordered or not c.has_levels]
        dates = (c.name for c in self.data.columns if c.kind is Kind.DATE and not step.name)
        time = step.time or next(dates, "")
        self.time = self.add_choice("In order of", _options("The file", times, time), time)
        groups = _options("The table is one series", list(self.data.names), step.within or "")
        self.within = self.add_choice("Within each", groups, step.within or "")
        self.by_rows = self.add_toggle("Count rows, however far apart in time", step.by_rows)
        self.add_name(step.name)
        self.time.currentIndexChanged.connect(self._show_fields)
        self._show_fields()

    def suggested_name(self) -> str:
        column, back = self.column.currentData(), self.back.value()
        if self.take.currentData() == "lag":
            return f"{column}_lag{back}"
        return f"{column}_change{back if back > 1 else ''}"

    def step(self) -> Lag:
        time = self.time.currentData() or None
        return Lag(
            self.column.currentData(),
            self.name.text().strip(),
            self.take.currentData(),
            self.back.value(),
            time,
            self.within.currentData() or None,
            self.by_rows.isChecked() and time is not None,
        )

    def _show_fields(self) -> None:
        self.by_rows.setEnabled(bool(self.time.currentData()))


def _options(none: str, names: list[str], chosen: str) -> dict[str, str]:
    """A column that is gone stays on offer, so that the dialog can say what is wrong."""
    return {"": none} | {name: name for name in (*names, chosen) if name}

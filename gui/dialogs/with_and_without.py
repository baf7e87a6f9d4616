"""The current model's coefficients with and without the selected rows, following the selection."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from core.errors import UserError
from core.options import Model
from core.report.blocks import Report
from gui.dialogs.prepare import ask_to_exclude
from gui.state import State
from gui.theme import GAP, MARGIN
from gui.widgets.dialog import Dialog
from gui.widgets.layouts import column, row
from gui.widgets.plain import plain_label
from gui.widgets.report.view import ReportView, made_ready
from gui.widgets.sizing import resize_for_text

_CHANNEL = "with and without"


class WithAndWithout(Dialog):
    """Not modal, so that other rows can be tried while it is open."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, "With and without the selected rows")
        self._state = state
        self.view = ReportView(state)
        self.exclude = self.add_button("Exclude These Rows…", self._exclude)
        self.exclude.setAutoDefault(False)
        foot = QWidget()
        promise = plain_label("Nothing changes unless you exclude them.", "muted")
        row(foot, promise, self.buttons, margins=(MARGIN, GAP, MARGIN, GAP))
        column(self, self.view, foot)
        resize_for_text(self, QSize(680, 420))
        for signal in (state.selection_changed, state.changed):
            signal.connect(self._compare)
        self._compare()

    def done(self, result: int) -> None:
        for signal in (self._state.selection_changed, self._state.changed):
            signal.disconnect(self._compare)
        self._state.jobs.drop(_CHANNEL)
        super().done(result)

    def _compare(self) -> None:
        state = self._state
        model, rows = state.current and state.current.analysis, state.selection
        engine, recipe = state.engine, state.document.recipe
        self.exclude.setEnabled(False)
        if not (isinstance(model, Model) and rows.any()):
            state.jobs.drop(_CHANNEL)
            self.view.display_message("Show a model, and select rows in a plot or in the grid.")
            return

        def work() -> tuple[Report, bool]:
            from core.analyses.diagnostics.without import with_and_without  # brings scipy

            data = engine.prepared(recipe).data
            if data.row_count != len(rows):
                raise UserError("The table has changed. Select the rows again.", severity="info")
            report = with_and_without(data, model.spec, rows, engine.fit)
            return made_ready(report), bool((rows & data.in_use()).any())

        self.view.await_report()
        state.jobs.submit(
            _CHANNEL,
            "Fitting without the rows",
            work,
            self._show,
            failed=self._explain,
            cancelled=self.reject,
        )

    def _show(self, result: tuple[Report, bool]) -> None:
        report, any_in_use = result
        self.view.display(report)
        self.exclude.setEnabled(any_in_use)

    def _explain(self, error: UserError) -> None:
        self.view.display_message(error.message, error=error.severity == "error")

    def _exclude(self) -> None:
        ask_to_exclude(self._state, self)


def show_with_and_without(state: State, parent: QWidget) -> None:
    opened = (each for each in parent.findChildren(WithAndWithout) if each.isVisible())
    dialog = next(opened, None) or WithAndWithout(state, parent)
    dialog.show()
    dialog.raise_()

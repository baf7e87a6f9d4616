import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu

from core.data.dataset import Kind
from core.data.steps import Compute, Cut, DatePart, EditLevels, Filter, MissingCodes, Rename
from core.formula.parser import parse_expression
from core.options import Description
from core.project import correcting
from gui.dialogs.prepare import column_actions, data_actions
from gui.dialogs.prepare import dialog as dialog_module
from gui.dialogs.prepare.dialog import StepDialog
from gui.panes.steps import StepsPane
from gui.panes.steps.step_list import PROBLEM

FRAME = pd.DataFrame(
    {
        "age": [20.0, 35, 50, 65, -99],
        "body mass": [60.0, 70, 80, 90, 100],
        "ward": ["R&D", "<b>", "north", "north", "<b>"],
        "day": pd.date_range("2024-01-29", periods=5),
    }
)
LEFT = Qt.MouseButton.LeftButton


def expression(text):
    return parse_expression(text, [*FRAME, "gone"])


class Bench:
    def __init__(self, qtbot, state, settle):
        self.qtbot, self.state, self.settle = qtbot, state, settle
        self.pane = StepsPane(state)
        qtbot.addWidget(self.pane)
        self.pane.resize(220, 430)
        self.pane.show()

    def choose(self, text, *names):
        actions = (
            column_actions(self.state, names, self.pane)
            if names
            else data_actions(self.state, self.pane)
        )
        next(action for action in actions if action.text().startswith(text)).trigger()
        return self.dialog()

    def edit(self, position):
        self.pane.list.setCurrentRow(position)
        self.pane.edit.trigger()
        return self.dialog()

    def dialog(self):
        self.settle()
        return next((d for d in self.pane.findChildren(StepDialog) if d.isVisible()), None)

    def says(self, dialog, words):
        self.qtbot.waitUntil(lambda: words in dialog.message.text())

    def confirm(self, dialog):
        self.qtbot.mouseClick(dialog.ok, LEFT)
        assert self.dialog() is None, dialog.message.text()

    def click(self, palette, text):
        item = palette.findItems(text, Qt.MatchFlag.MatchStartsWith)[0]
        palette.scrollToItem(item)
        self.qtbot.mouseClick(palette.viewport(), LEFT, pos=palette.visualItemRect(item).center())

    @property
    def steps(self):
        return self.state.document.recipe.steps


@pytest.fixture
def bench(qtbot, state, settle):
    return lambda *steps: Bench(qtbot, state(FRAME, Description(("age",)), steps=steps), settle)


def test_a_column_is_computed_by_pointing_and_previewed_off_the_gui_thread(bench, monkeypatch):
    threads, real = set(), dialog_module.preview
    monkeypatch.setattr(
        dialog_module, "preview", lambda *given: threads.add(threading.get_ident()) or real(*given)
    )
    bench = bench()
    dialog = bench.choose("Compute Column")
    editor = dialog.form.editor
    assert not dialog.ok.isEnabled()
    bench.click(editor.columns, "age")
    editor.signs["×"].click()
    bench.click(editor.functions, "sqrt")
    bench.click(editor.columns, "body mass")
    bench.says(dialog, "From")
    assert float(dialog.sample.topLevelItem(0).text(3)) == pytest.approx(20 * 60**0.5)
    bench.confirm(dialog)
    expected = FRAME.age * np.sqrt(FRAME["body mass"])
    np.testing.assert_allclose(bench.state.data["computed"].values, expected)
    assert threads and threading.get_ident() not in threads


def test_a_mistake_is_marked_where_it_is_and_cannot_be_accepted(bench, qtbot):
    bench = bench()
    dialog = bench.choose("Compute Column")
    field = dialog.form.editor.field
    field.setPlainText('(ward == "😀") + agee * 2')
    qtbot.keyClick(field, Qt.Key.Key_Return)
    bench.says(dialog, "Did you mean “age”")
    marks = field.extraSelections()
    assert marks[0].cursor.selectedText() == "agee"
    assert dialog.isVisible() and not dialog.ok.isEnabled() and bench.steps == ()


def test_a_filter_is_built_by_pointing_and_mirrored_by_its_formula(bench, qtbot):
    bench = bench()
    dialog = bench.choose("Filter by", "age")
    form = dialog.form
    qtbot.keyClicks(form.conditions.lines[0].value, "30")
    form.conditions.more.click()
    line = form.conditions.lines[1]
    line.column.setCurrentText("ward")
    line.test.setCurrentText("is not")
    for action in line.menu.actions():
        if action.data() != "north":
            action.trigger()
    assert form.editor.expression() == expression('age >= 30 & !(ward %in% c("<b>", "R&D"))')
    bench.says(dialog, "Keeps 2 of 5 rows")
    bench.confirm(dialog)
    assert bench.state.data.in_use().tolist() == [False, False, True, True, False]

    form = bench.edit(0).form
    assert len(form.conditions.lines) == 2
    form.editor.set_text("age + 1 > 3")
    assert not form.tabs.isTabEnabled(0)


def test_missing_codes_are_ticked(bench):
    bench = bench()
    dialog = bench.choose("Declare Missing", "age")
    dialog.form.values.item(0).setCheckState(Qt.CheckState.Checked)
    bench.says(dialog, "Makes 1 cell missing")
    bench.confirm(dialog)
    assert bench.steps == (MissingCodes("age", ("-99",)),)


def test_levels_are_merged_and_moved(bench):
    bench = bench()
    dialog = bench.choose("Edit Levels", "ward")
    form = dialog.form
    for index in (1, 2):
        form.levels.topLevelItem(index).setSelected(True)
    form.buttons["Merge"].click()
    form.buttons["Move up"].click()
    bench.confirm(dialog)
    assert bench.state.data["ward"].level_names == ("north or R&D", "<b>")


def test_a_level_name_counts_as_it_is_typed(bench, qtbot):
    bench = bench()
    dialog = bench.choose("Edit Levels", "ward")
    levels = dialog.form.levels
    levels.setCurrentItem(levels.topLevelItem(1))
    dialog.form.buttons["Rename"].click()
    qtbot.keyClicks(levels.findChild(QLineEdit), "Upper wing")
    bench.confirm(dialog)
    assert bench.steps == (EditLevels("ward", (("Upper wing", ("north",)),)),)


def test_cut_points_with_an_unclear_comma_are_refused(bench):
    bench = bench()
    dialog = bench.choose("Cut into", "age")
    dialog.form.method.setCurrentIndex(2)
    dialog.form.points.setText("35,60")
    bench.says(dialog, "space after each comma")
    dialog.form.points.setText("35, 60")
    bench.confirm(dialog)
    assert bench.state.data["age_group"].level_names == (
        "under 35",
        "35 to under 60",
        "60 and over",
    )


def test_a_rename_reaches_the_analysis_and_removing_it_goes_back(bench, qtbot):
    bench = bench()
    assert bench.pane.empty.isVisible()
    dialog = bench.choose("Rename", "age")
    dialog.form.name.setText("ward")
    bench.says(dialog, "already a column")
    dialog.form.name.setText("years")
    bench.confirm(dialog)
    assert bench.state.current.analysis == Description(("years",))
    assert bench.pane.list.item(0).text() == "Rename age to years"
    bench.pane.list.setCurrentRow(0)
    bench.pane.remove.trigger()
    assert bench.state.current.analysis == Description(("age",)) and bench.pane.empty.isVisible()


def test_kinds_change_for_several_columns_in_one_undo(bench):
    bench = bench()
    column_actions(bench.state, ["age", "body mass"], bench.pane)
    treat = next(menu for menu in bench.pane.findChildren(QMenu) if menu.title() == "Treat As")
    treat.actions()[1].trigger()
    bench.settle()
    assert {bench.state.data[name].kind for name in ("age", "body mass")} == {Kind.CATEGORICAL}
    bench.state.undo()
    assert bench.steps == ()


def test_selected_rows_are_excluded_with_a_reason_and_included_again(bench):
    bench = bench()
    assert bench.choose("Exclude Selected") is None
    bench.state.select((FRAME.age < 0).to_numpy())
    dialog = bench.choose("Exclude Selected")
    dialog.form.reason.setText("no consent")
    bench.confirm(dialog)
    assert [omission.cause for omission in bench.state.data.omissions] == ["excluded (no consent)"]
    bench.choose("Include Selected")
    assert bench.steps == ()


def test_every_step_reopens_as_it_was(bench):
    bench = bench(
        MissingCodes("age", ("-99", "-98"), above=120),
        EditLevels("ward", (("other", ("<b>", "R&D")),), ("north", "other"), True),
        Cut(
            "age", "band", "points", points=(30, 60.5), upper_included=True, labels=("a", "b", "c")
        ),
        Cut("age", "third", "width", 3),
        DatePart("day", "when", "weekday"),
        Compute(expression("`body mass` / 2"), "half"),
        Filter(expression('day >= "2024-01-30" | is.na(age)')),
        Filter(expression("age > mean(age)")),
        Rename("age", "years"),
    )
    document = correcting.correct_cells(bench.state.document, {"body mass": {6: "1"}})
    document = correcting.add_column(correcting.exclude_rows(document, [1], "why"))
    document = correcting.add_numbers(document, "fit", [0], [1.5])
    bench.state.edit("Set up", document)
    for position in range(len(bench.steps)):
        bench.confirm(bench.edit(position))
        assert bench.steps[position] == document.recipe.steps[position]


def test_a_problem_shows_in_place_and_moves_with_its_step(bench):
    bench = bench(Filter(expression("gone > 1")), Rename("age", "years"))
    steps = bench.pane.list
    assert "no column named “gone”" in steps.item(0).data(PROBLEM)
    steps.setCurrentRow(0)
    bench.pane.down.trigger()
    bench.settle()
    assert [bool(steps.item(row).data(PROBLEM)) for row in range(2)] == [False, True]
    dialog = bench.edit(1)
    bench.says(dialog, "no column named “gone”")
    dialog.form.editor.set_text("years > 1")
    bench.confirm(dialog)
    assert not steps.item(1).data(PROBLEM)


def test_columns_and_added_rows_are_deleted_by_pointing(bench):
    bench = bench()
    bench.choose("Delete 2 Columns", "age", "day")
    bench.confirm(bench.choose("Delete Column…"))
    assert bench.state.data.names == ("ward",)
    assert "at least one column" in bench.choose("Delete Column…").message.text()
    bench.dialog().reject()
    bench.state.edit("Add rows", correcting.add_rows(bench.state.document, 2))
    bench.settle()
    bench.state.select(np.arange(7) == 5)
    bench.choose("Delete Selected Added Rows")
    assert bench.state.data.row_count == 6

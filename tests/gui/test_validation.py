import pandas as pd
import pytest
from PySide6.QtWidgets import QComboBox

from core.report.blocks import Notice, Table
from gui.dialogs.prepare import data_actions
from gui.dialogs.prepare.aside_form import AsideForm
from tests.gui.test_classification import field, hospital_tab, table_named, type_into
from tests.gui.test_penalty import HOSPITAL
from tests.gui.using import click, dialog


@pytest.fixture
def pane(window, settle):
    return hospital_tab(window, settle, "Validate")


@pytest.fixture
def choose(pane, settle):
    def choose(label, text):
        box = field(pane, QComboBox, label)
        index = box.findText(text)
        assert index >= 0
        box.setCurrentIndex(index)
        box.activated.emit(index)
        settle()

    return choose


def tables(pane):
    return {table.name for table in pane.report.find(Table)}


def test_looking_is_no_choice_but_a_capacity_and_a_grouping_are(window, pane, choose, settle):
    assert table_named(pane, "performance").table["baseline"][0] == 0.5
    assert not window.state.current.analysis.validation.wanted
    choose("Flag by", "Capacity: a number of cases")
    choose("Per", "Month")
    type_into(pane, "At most", "10")
    settle()
    choose("Subgroups by", "sex")
    assert window.state.current.analysis.validation.wanted
    groups = table_named(pane, "subgroups").table
    assert (groups["group"], sum(groups["n"])) == (["Female", "Male"], 1475)
    flagged = sum(n * share for n, share in zip(groups["n"], groups["share_flagged"], strict=True))
    assert flagged == pytest.approx(10 * 24 * 1475 / 1500, abs=2)  # the example covers two years


def test_too_few_groups_are_mended_from_the_tab(pane, choose, settle):
    choose("Divide rows", "Keeping groups together")
    assert "Choose the column" in pane.report.find(Notice)[0].message
    choose("Groups", "sex")
    click(pane, "Use 2 folds")
    settle()
    assert "2 folds, grouped by “sex”" in pane.report.table("performance").notes[0]


def test_a_look_outlasts_undo_and_another_model_needs_its_own(window, pane, choose, settle):
    choose("Put aside", "The latest 20% by discharge_date")
    assert "test_performance" not in tables(pane)
    click(pane, "Evaluate on the test set")
    settle()
    assert "Looks so far: 1" in pane.report.table("test_performance").notes[0]
    type_into(pane, "Folds", "5")
    settle()
    assert "test_performance" not in tables(pane)
    while window.state.document.recipe.steps:
        window.state.undo()
    settle()
    assert pane.report.table("looks").row_count == 1


def test_the_dialog_puts_a_share_of_the_rows_aside(window, pane, settle):
    actions = data_actions(window.state, window)
    next(action for action in actions if "Test Set" in action.text()).trigger()
    settle()
    dialog().findChild(AsideForm).percent.setValue(30)
    settle()
    click(dialog(), "OK")
    settle()
    assert window.state.data.in_use().sum() == 1050


def test_the_test_set_follows_its_patients_into_a_sorted_file(window, choose, settle, tmp_path):
    choose("Put aside", "20% of the rows, at random")
    training = window.state.data.in_use()
    patients = pd.read_csv(HOSPITAL.path).drop_duplicates(keep=False).sort_values("age")
    patients.to_csv(tmp_path / "sorted.csv", index=False)
    window.replacer.replace(tmp_path / "sorted.csv")
    settle()
    assert window.state.data.in_use().tolist() == training[patients.index].tolist()


def test_the_test_set_keeps_the_groups_of_the_folds_whole(window, pane, choose, settle):
    choose("Put aside", "20% of the rows, at random")
    choose("Divide rows", "Keeping groups together")
    choose("Groups", "sex")
    click(pane, "Use 2 folds")
    settle()
    click(pane, "Put whole groups aside instead")
    settle()
    (step,) = window.state.document.recipe.steps
    assert (step.method, step.column) == ("grouped", "sex")
    window.state.edit("Remove", window.state.document.with_steps())
    settle()
    actions = data_actions(window.state, window)
    next(action for action in actions if "Test Set" in action.text()).trigger()
    settle()
    click(dialog(), "OK")
    assert window.state.document.recipe.steps == (step,)

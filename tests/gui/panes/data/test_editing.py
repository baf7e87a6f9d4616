from threading import Event

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QLineEdit

from core.data.dataset import Kind
from core.project.correcting import blank_source
from gui.panes.data.sheet import HEADING, Place
from gui.theme import theme

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def busy(jobs):
    """Holds up the preparing of data until `busy.set()`."""
    release = Event()
    yield release
    release.set()


def paste(me, text):
    QApplication.clipboard().setText(text)
    me.press("Ctrl+V")


def test_a_corrected_cell_is_marked_shows_its_original_and_is_restored(user, settle):
    me = user()
    me.click(0, 0)
    me.type("31\n")
    settle()
    assert me.column("age") == ["31", "", "10", "20"]
    assert me.grid.tooltip_at(me.point(0, 0)) == "31\nCorrected from “30”."
    corner = me.grid.places.rect(Place(0, 0)).topRight()
    picture = me.grid.viewport().grab().toImage()
    assert picture.pixelColor(corner.x() - 2, corner.y() + 1) == QColor(theme.colours.accent)
    me.choose(0, 0, "Restore Original")
    settle()
    assert me.column("age")[0] == "30"
    assert me.state.document.recipe.steps == ()


def test_looking_into_a_cell_or_escaping_changes_nothing(user):
    me = user()
    me.double_click(0, 2)
    assert float(me.pane.keys.editor.text()) == 1 / 3
    me.type("\n99")
    me.press("Esc")
    assert me.state.history.undo_label is None


def test_a_word_among_numbers_is_kept_as_stray_text(user, settle):
    me = user()
    me.type("ten\n")
    settle()
    assert me.state.data["age"].kind is Kind.NUMERIC
    assert "“ten” counts as missing" in me.grid.tooltip_at(me.point(0, 0))


def test_typing_a_table_from_nothing_while_the_data_lag(user, settle, jobs, busy):
    me = user(blank_source(1, 1))
    jobs.submit("fit", "", busy.wait, print)
    me.double_click(HEADING, 0)
    me.type("dose\tgroup\n1.5\ta\t7\n2\tb\t8\n\tb\t9\n")
    assert me.state.data.row_count == 1
    assert [me.sheet.text(Place(1, column)) for column in range(3)] == ["2", "b", "8"]
    me.grid.grab()
    busy.set()
    settle()
    assert me.state.data.names == ("dose", "group", "column_3")
    columns = [me.column(name) for name in me.state.data.names]
    assert columns == [["1.5", "2", ""], ["a", "b", "b"], ["7", "8", "9"]]
    assert me.state.data["dose"].kind is Kind.NUMERIC
    assert me.errors == []


def test_a_copy_holds_what_was_just_typed_while_the_data_lag(user, jobs, busy, qtbot):
    me = user()
    jobs.submit("fit", "", busy.wait, print)
    me.type("77\n")
    me.press("Up", "Ctrl+C")
    qtbot.waitUntil(lambda: QApplication.clipboard().text() == "77")
    assert me.column("age")[0] == "30"


def test_typing_goes_on_whenever_the_data_catch_up(user, settle):
    me = user(blank_source(1, 1))
    for character in "11\t12\n21\t22\n31\t32\n":
        me.type(character)
        settle()
    assert me.column("column_1") + me.column("column_2") == ["11", "21", "31", "12", "22", "32"]


def test_a_click_elsewhere_keeps_what_is_typed(user, settle):
    me = user()
    me.type("1")
    me.click(2, 0)
    me.type("3\n")
    settle()
    assert me.column("age") == ["1", "", "3", "20"]


def test_edits_in_a_sorted_grid_reach_the_rows_shown_which_hold_still(user, settle):
    me = user()
    me.press("Alt+Up")
    settle()
    me.type("99\n")
    settle()
    assert me.shown == [2, 3, 0, 1]
    paste(me, "5\n6\n7\n8\n")
    settle()
    assert me.column("age") == ["6", "7", "99", "5", "8"]
    me.state.undo()
    settle()
    assert me.shown == [3, 0, 2, 1]


def test_a_pasted_block_grows_the_table_and_is_one_undo(user, settle):
    me = user()
    me.click(3, 2)
    paste(me, "7\tx\r\n8\ty\r\n")
    settle()
    assert me.column("z")[3:] == ["7", "8"]
    assert me.column("column_4") == ["", "", "", "x", "y"]
    me.state.undo()
    settle()
    assert (me.sheet.row_count, len(me.sheet.names)) == (4, 3)


def test_one_value_fills_the_selection_and_delete_clears_it(user, settle):
    me = user()
    me.click(2, 0)
    me.click(3, 0, SHIFT)
    paste(me, "0")
    settle()
    assert me.column("age") == ["30", "", "0", "0"]
    me.press("Del")
    settle()
    assert me.column("age") == ["30", "", "", ""]
    assert me.column("z")[2:] == ["3", "4"]


def test_a_table_pasted_into_an_empty_grid_brings_its_names(user, settle):
    me = user(blank_source())
    assert "paste" in me.pane.bar.remark.text()
    paste(me, "height\tsex\n170\tf\n180\tm\n")
    settle()
    assert me.state.data.names == ("height", "sex")
    assert me.column("height") == ["170", "180"]


def test_adding_by_the_menu(user, settle):
    me = user()
    me.choose(0, 0, "Add Row")
    settle()
    assert (me.state.data.row_count, me.pane.selection.cursor.line) == (5, 4)
    me.choose(0, 0, "Add Column")
    me.type("note\n")
    settle()
    assert me.state.data.names[-1] == "note"


def test_refusals_say_why_and_change_nothing(user):
    me = user(pd.DataFrame(np.ones((60_000, 2)), columns=["a", "b"]))
    me.press("Ctrl+A", "Del", "Shift+F2")
    me.type("b\n")
    assert "120,000 cells" in me.errors[0].message
    assert "named “b”" in me.errors[1].message
    assert me.state.history.undo_label is None


def test_excluding_with_a_reason_and_including_again(user, settle, qtbot):
    me = user()
    me.click(1, -1)
    me.click(2, -1, SHIFT)
    qtbot.mouseClick(me.pane.bar.exclude, Qt.MouseButton.LeftButton)
    dialog = QApplication.activeModalWidget()
    qtbot.keyClicks(dialog.findChild(QLineEdit), "typo")
    settle()
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: bool(me.state.data.omissions))
    assert me.state.data.in_use().tolist() == [True, False, False, True]
    assert "typo" in me.pane.bar.remark.text()
    assert not me.pane.bar.exclude.isVisible()
    me.click(2, -1)
    qtbot.mouseClick(me.pane.bar.include, Qt.MouseButton.LeftButton)
    settle()
    assert me.state.data.in_use().tolist() == [True, False, True, True]


def test_only_a_new_table_invites_typing_and_not_a_project_without_rows(user):
    assert "Type or paste" in user(blank_source()).pane.bar.remark.text()
    assert "no rows" in user(blank_source(0)).pane.bar.remark.text()

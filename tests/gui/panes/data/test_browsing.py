import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from core.data.steps import Filter, Rename
from core.formula.parser import parse_expression
from core.project.document import Document, Recipe
from gui.panes.data.sheet import HEADING, Place
from gui.theme import theme

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
LONG = pd.DataFrame({"x": np.arange(5000) / 7})


def copied():
    return QApplication.clipboard().text()


def test_the_mouse_selects_rows_for_the_whole_window(user):
    me = user()
    me.click(1, 0)
    assert me.selected == [1]
    me.click(3, 1, SHIFT)
    assert me.selected == [1, 2, 3]
    me.click(2, -1, CONTROL)
    assert me.selected == [1, 3]
    me.drag(me.point(2, 1), me.point(0, 2))
    assert (me.selected, me.pane.selection.columns) == ([0, 1, 2], range(1, 3))
    me.press("Esc")
    assert me.selected == []


def test_picking_a_column_leaves_the_selected_rows_alone(user):
    me = user()
    me.click(2, -1)
    me.click(HEADING, 0)
    me.press("Ctrl+C")
    assert (me.selected, copied().split()) == ([2], ["30", "10", "20"])


def test_the_keys_move_and_select(user):
    me = user(LONG)
    me.press("Down", "Shift+Down", "Shift+Down")
    assert me.selected == [1, 2, 3]
    me.press("Ctrl+End")
    assert me.selected == [4999]
    assert me.grid.viewport().rect().contains(me.point(4999, 0))
    me.press("Ctrl+Up", "PgDown")
    assert me.selected == [me.grid.places.page]
    me.press("Ctrl+A")
    assert len(me.selected) == 5000


def test_tab_stays_in_the_grid_and_ctrl_tab_leaves_it(user):
    me = user()
    me.press("Tab")
    assert me.grid.hasFocus()
    me.press("Ctrl+Tab")
    assert not me.grid.hasFocus()


def test_a_row_picked_elsewhere_comes_into_view_lit(user, settle):
    me = user(LONG)
    me.press("Alt+Down")
    settle()
    me.state.select(np.arange(5000) == 1000)
    point = me.point(3999, 0)
    assert me.grid.viewport().rect().contains(point)
    picture = me.grid.viewport().grab().toImage()
    assert picture.pixelColor(4, point.y()) == QColor(theme.colours.accent_wash)
    assert picture.pixelColor(4, me.point(4000, 0).y()) == QColor(theme.colours.window)


def test_the_heading_sorts_up_down_and_back_without_touching_the_data(user, settle):
    me = user()
    before = me.state.document
    button = me.grid.places.rect(Place(HEADING, 0)).topRight() + QPoint(-12, 12)
    for expected in ([2, 3, 0, 1], [0, 3, 2, 1], [0, 1, 2, 3]):
        me.drag(button, button)
        settle()
        assert me.shown == expected
    assert me.state.document is before


def test_the_order_survives_a_rename_and_rows_keep_their_numbers(user, settle):
    me = user()
    me.choose(HEADING, 0, "Sort Ascending")
    settle()
    me.state.perform("Rename", Rename("age", "years"))
    settle()
    me.click(0, 1)
    assert me.selected == [2]
    assert "sorted by years" in me.pane.bar.summary.text()


def test_only_the_selection_holds_still_for_clicks_and_follows_plots(user, qtbot):
    me = user()
    me.state.select(np.array([False, True, False, True]))
    qtbot.mouseClick(me.pane.bar.narrow, Qt.MouseButton.LeftButton)
    me.click(1, 0)
    assert (me.shown, me.selected) == ([1, 3], [3])
    assert me.pane.bar.summary.text().startswith("2 of 4 rows")
    me.state.select(np.array([True, False, False, False]))
    assert me.shown == [0]
    me.state.select(np.zeros(4, dtype=bool))
    assert me.shown == [0, 1, 2, 3]
    assert not me.pane.bar.narrow.isChecked()


def test_copying_keeps_every_digit_and_disarms_formulas(user):
    me = user()
    me.click(0, 2)
    me.press("Ctrl+C")
    assert float(copied()) == 1 / 3
    me.click(HEADING, 0)
    me.press("Ctrl+Shift+C")
    assert copied() == "age\n30\n\n10\n20\n"
    me.press("Ctrl+A", "Ctrl+C")
    assert copied().splitlines()[::3] == ["age\ttown\tz", "10\t'=1+1\t3"]


def test_a_large_copy_runs_as_a_job_in_the_order_shown(user, settle):
    me = user(LONG)
    me.press("Alt+Down")
    settle()
    me.press("Ctrl+Space")
    QApplication.clipboard().clear()
    me.press("Ctrl+C")
    settle()
    assert list(map(float, copied().split())) == LONG.x.tolist()[::-1]


def test_a_filtered_row_is_set_apart_with_its_cause(user):
    me = user(steps=[Filter(parse_expression("z > 1", ["z"]))])
    picture = me.grid.viewport().grab().toImage()
    assert picture.pixelColor(4, me.point(0, 0).y()) == QColor(theme.colours.raised)
    assert "z > 1" in me.grid.tooltip_at(me.point(0, -1))
    assert me.grid.tooltip_at(me.point(1, -1)) == ""
    me.click(0, 1)
    assert "z > 1" in me.pane.bar.remark.text()
    assert not me.pane.bar.include.isVisible()


def test_a_column_is_resized_by_its_edge(user):
    me = user()
    heading = me.grid.places.rect(Place(HEADING, 0))
    edge = QPoint(heading.right() + 1, 10)
    me.drag(edge, edge + QPoint(50, 0))
    assert me.grid.places.width(0) == heading.width() + 50


def test_the_last_of_many_columns_can_be_reached(user):
    me = user(pd.DataFrame(np.ones((2, 5000))).add_prefix("a very long name " * 10))
    me.press("End")
    assert me.grid.viewport().rect().contains(me.grid.places.rect(Place(0, 4999)))


def test_other_work_starts_with_a_fresh_view(user, state, settle):
    me = user(LONG)
    me.press("Alt+Down")
    settle()
    me.press("Ctrl+End", "Ctrl+L")
    me.type("12")
    source = state(pd.DataFrame({"y": [2, 1]})).document.recipe.source
    me.state.load(Document(Recipe(source)))
    settle()
    assert (me.shown, me.column("y")) == ([0, 1], ["2", "1"])
    assert not me.pane.keys.editor.isVisible()


def test_a_row_half_in_view_holds_still_under_a_click(user):
    me = user(LONG)
    point = QPoint(me.point(0, 0).x(), me.grid.viewport().height() - 1)
    line = me.grid.places.place_at(point).line
    assert line == me.grid.places.page
    me.drag(point, point + QPoint(1, 0))
    assert (me.selected, me.grid.places.top) == ([line], 0)


def test_digits_are_equally_wide_so_that_points_line_up(user):
    me = user()
    advance = me.grid.places.metrics.horizontalAdvance
    assert advance("11111") == advance("40404")

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.data.dataset import Kind
from core.data.source import Source
from core.data.steps import PutAside
from core.options.correlation import Correlation
from gui.panes.variables import VariablesPane
from gui.panes.variables.row import missing_share
from gui.widgets.column_drag import dragged_columns
from tests.frames import dataset_of

Key, Modifier, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton


def people():
    frame = pd.DataFrame({"wage": [1, 2, 2], "age": [30, np.nan, 50], "<b>q1": ["a", "b", "a"]})
    data = dataset_of(frame)
    return Source(data.with_column(replace(data["<b>q1"], label="Job satisfaction")), "People")


@pytest.fixture
def shown(qtbot, state, settle):
    def make(table=None, *analyses):
        made = state(people() if table is None else table, *analyses)
        pane = VariablesPane(made)
        qtbot.addWidget(pane)
        pane.resize(220, 400)
        with qtbot.waitActive(pane):
            pane.show()
        pane.grab()
        settle()
        asked = []
        made.predictors_requested.connect(asked.append)
        made.outcome_requested.connect(asked.append)
        return pane, made, asked

    return make


def centre(pane, row):
    return pane.list.visualRect(pane.listing.index(row)).center()


def click(pane, row, modifier=Modifier.NoModifier):
    QTest.mouseClick(pane.list.viewport(), LEFT, modifier, centre(pane, row))


def names(pane):
    return [column.name for column in pane.listing.columns]


def test_double_click_enter_and_shift_enter(shown):
    pane, _, asked = shown()
    click(pane, 2)
    QTest.mouseDClick(pane.list.viewport(), LEFT, pos=centre(pane, 2))
    QTest.keyClick(pane.list, Key.Key_Return, Modifier.ShiftModifier)
    click(pane, 0, Modifier.ControlModifier)
    QTest.keyClick(pane.list, Key.Key_Return)
    assert asked == [("<b>q1",), "<b>q1", ("wage", "<b>q1")]


def test_a_drag_carries_the_selected_names(shown):
    pane, _, _ = shown()
    click(pane, 1)
    click(pane, 0, Modifier.ShiftModifier)
    assert dragged_columns(pane.listing.mimeData(pane.list.selectedIndexes())) == ("wage", "age")


def test_search_reads_labels_and_prefers_the_exact_name(shown):
    pane, _, asked = shown()
    QTest.keyClicks(pane.search, "SATIS job")
    assert names(pane) == ["<b>q1"]
    QTest.keyClick(pane.search, Key.Key_Return)
    QTest.keyClicks(pane.search, "age")
    assert names(pane) == ["wage", "age"]
    QTest.keyClick(pane.search, Key.Key_Return)
    assert asked == [("<b>q1",), ("age",)]
    assert (len(names(pane)), [column.name for column in pane.selected]) == (3, ["age"])
    QTest.keyClicks(pane.search, "nothing")
    assert pane.hint.isVisible()
    QTest.keyClick(pane.search, Key.Key_Escape)
    assert len(names(pane)) == 3


def test_the_icon_switches_the_kind_and_the_selection_stays(shown, settle):
    pane, state, asked = shown()
    QTest.mouseClick(pane.list.viewport(), LEFT, pos=QPoint(14, centre(pane, 0).y()))
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == "Categories")
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    settle()
    assert state.data["wage"].level_names == ("1", "2")
    assert [(column.name, column.kind) for column in pane.selected] == [("wage", Kind.CATEGORICAL)]
    assert asked == []


def test_tooltips_describe_the_column_in_plain_text(shown):
    pane, _, _ = shown(None, Correlation(("age",)))
    wage, age, item = (pane.listing.index(i).data(Qt.ItemDataRole.ToolTipRole) for i in range(3))
    assert "From 30 to 50\nMissing in 1 of 3 rows\nUsed by this analysis" in age
    assert "Used" not in wage
    assert "&lt;b&gt;q1\nJob satisfaction" in item


def test_only_the_columns_in_view_are_sketched(shown):
    pane, _, _ = shown(pd.DataFrame(np.ones((3, 5000))).add_prefix("long name " * 30))
    assert pane.listing.sketch(pane.listing.columns[0]).bars == (3,)
    assert pane.listing.sketch(pane.listing.columns[100]) is None
    assert pane.width() == 220


def test_the_sketches_leave_out_a_test_set_while_there_is_one(shown, settle):
    pane, state, _ = shown(pd.DataFrame({"x": np.arange(100) / 7}))
    for change, rows in ((lambda: state.perform("Aside", PutAside()), 80), (state.undo, 100)):
        change()
        settle()
        pane.grab()
        settle()
        assert sum(pane.listing.sketch(state.data["x"]).bars) == rows


def test_a_share_is_none_or_all_only_when_it_is():
    shares = [missing_share(missing, 1000) for missing in (0, 1, 250, 999, 1000)]
    assert shares == ["", "<1%", "25%", ">99%", "empty"]


def test_the_menu_sets_the_outcome_and_offers_the_preparation_steps(shown):
    pane, _, asked = shown()
    click(pane, 1)
    point = centre(pane, 1)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point)
    QApplication.sendEvent(pane.list.viewport(), event)
    menu = QApplication.activePopupWidget()
    actions = {action.text(): action for action in menu.actions()}
    assert "Rename Column…" in actions
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(actions["Use as Outcome"]).center())
    assert asked == ["age"]

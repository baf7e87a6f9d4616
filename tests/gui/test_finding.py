import numpy as np
import pytest
from PySide6.QtTest import QTest

from gui.panes.data.sheet import Sorting
from tests.gui.using import click, press


@pytest.fixture
def data(window, settle, tmp_path):
    (tmp_path / "a.csv").write_text("n,from,to\n1,York,Leeds\n2,Hull,Bath\n3,New York,york\n")
    window.files.open(tmp_path / "a.csv")
    settle()
    window.workspace.data.grid.setFocus()
    press(window, "Ctrl+F")
    QTest.keyClicks(window.focusWidget(), "york")
    settle()
    return window.workspace.data


def test_enter_goes_round_the_matches_and_selects_nothing(window, data):
    seen = [(data.selection.cursor, data.finder.count.text())]
    for keys in ("Return", "F3", "Return", "Shift+Return"):
        press(window, keys)
        seen.append((data.selection.cursor, data.finder.count.text()))
    assert [place for place, _ in seen] == [(0, 1), (2, 1), (2, 2), (0, 1), (2, 2)]
    assert [count for _, count in seen] == [f"{number} of 3" for number in (1, 2, 3, 1, 3)]
    assert not window.state.selection.any()
    click(data, "Select these rows")
    assert window.state.selection.tolist() == [True, False, True]
    press(window, "Esc")
    assert data.grid.hasFocus() and data.finder.isHidden()


def test_it_follows_the_order_and_the_rows_in_view(window, data, settle):
    data.sheet.sort(Sorting("n", descending=True))
    settle()
    data.sheet.narrow(np.array([False, True, True]))
    press(window, "Return")
    assert (data.selection.cursor, data.finder.count.text()) == ((0, 2), "2 of 2")
    QTest.keyClicks(data.finder.field, "shire")
    settle()
    assert data.finder.count.text() == "Not found"


def test_an_edit_is_found_and_what_it_replaced_is_not(window, data, settle):
    data.grid.setFocus()
    data.keys.edit(data.selection.cursor, "Ely")
    press(window, "Return")
    settle()
    press(window, "F3")
    settle()
    assert data.finder.count.text() == "1 of 2"

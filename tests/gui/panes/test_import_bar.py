import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from core.data.dataset import Kind
from core.data.reading import read_table
from core.data.source import ImportOptions
from core.project.correcting import correct_cells, exclude_rows
from gui.dialogs.importing.dialog import ImportDialog, ask_import_options
from gui.panes.import_bar import ImportBar

TEXT = "Title\n\nday;<b>x;n\n03/04/2024;1,5;1\n05/06/2024;2;2\n;3;3\n;4;4\n;lots;5\n"
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def opened(qtbot, state):
    made = state(read_table(TEXT))
    bar = ImportBar(made)
    qtbot.addWidget(bar)
    bar.resize(1200, 60)
    bar.show()
    return made, bar


def test_one_click_settles_an_ambiguity_and_can_be_undone(qtbot, opened, settle):
    state, bar = opened
    assert "header in row 3" in bar.decisions.text()
    assert bar.remedies[1].text() == "4 March 2024 (month first)"
    qtbot.mouseClick(bar.remedies[1], LEFT)
    settle()
    assert str(state.data["day"].values[0]).startswith("2024-03-04")
    assert "“<b>x”" in bar.message.text()
    state.undo()
    settle()
    assert state.data["day"].kind is Kind.TEXT


def test_notices_are_dismissed_in_turn_and_stay_in_the_list(qtbot, opened):
    _, bar = opened
    for _ in range(2):
        assert bar.message.isVisible()
        qtbot.mouseClick(bar.dismiss, LEFT)
    assert not bar.message.isVisible()
    qtbot.mouseClick(bar.all_notices, LEFT)
    labels = [button.text() for button in bar.notice_list.findChildren(QPushButton)]
    assert "Read as categories" in labels
    qtbot.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Escape)
    assert not bar.notice_list.isVisible()
    qtbot.mouseClick(bar.all_notices, LEFT)
    qtbot.mousePress(QApplication.activePopupWidget(), LEFT, pos=QPoint(-20, -20))
    assert not bar.notice_list.isVisible()


def test_the_dialog_previews_and_then_applies(qtbot, opened, settle):
    state, bar = opened
    qtbot.mouseClick(bar.options, LEFT)
    dialog = bar.findChild(ImportDialog)
    qtbot.keyClicks(dialog.form.missing, "5; lots")
    settle()
    model = dialog.table.model()
    assert model.index(5, 2).data() == "–"
    kind_cell = dialog.table.visualRect(model.index(0, 2)).center()
    qtbot.mouseClick(dialog.table.viewport(), LEFT, pos=kind_cell)
    next(action for action in dialog.kinds.actions() if action.text() == "Categories").trigger()
    dialog.kinds.hide()
    settle()
    assert state.data["n"].kind is Kind.NUMERIC
    qtbot.mouseClick(dialog.apply, LEFT)
    settle()
    assert state.data["n"].level_names == ("1", "2", "3", "4")


def test_the_dialog_rescues_a_file_that_could_not_be_read(qtbot, jobs, settle, tmp_path):
    path, parent, chosen = tmp_path / "a.csv", QWidget(), []
    qtbot.addWidget(parent)
    path.write_text('x,y\n1,"a\n2,b\n')
    dialog = ask_import_options(jobs, path, ImportOptions(), parent, chosen.append)
    settle()
    assert not dialog.apply.isEnabled()
    qtbot.mouseClick(dialog.notices.findChild(QPushButton), LEFT)
    settle()
    assert dialog.summary.text() == "2 rows, 2 columns"
    qtbot.mouseClick(dialog.apply, LEFT)
    assert chosen == [ImportOptions(plain_quotes=True)]


def test_a_remedy_keeps_exclusions_and_a_step_settles_a_notice(qtbot, opened, settle):
    state, bar = opened
    state.edit("Exclude", exclude_rows(state.document, [1]))
    qtbot.mouseClick(bar.remedies[1], LEFT)
    settle()
    assert state.data.in_use().tolist() == [True, False, True, True, True]
    assert bar.message.isVisible()
    state.edit("Correct", correct_cells(state.document, {"<b>x": {4: "9"}}))
    settle()
    assert not bar.message.isVisible()

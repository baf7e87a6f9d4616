from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QPushButton, QTreeWidget

from core.version import VERSION
from gui import home
from gui.dialogs.saving import ask_for_path
from gui.menus.commands import caption_of, commands_in
from gui.theme import TEXT_SIZES, USUAL_TEXT_SIZE, theme
from gui.widgets.plain import ElidedLabel
from gui.widgets.plots.plot import Plot
from gui.widgets.report.table_body import TableBody
from gui.window import Window
from resources.examples import EXAMPLES
from tests.gui.using import click, dialog, open_view, press


def palette_with(window, text):
    press(window, "Ctrl+K")
    palette = QApplication.activePopupWidget()
    QTest.keyClicks(palette.search, text)
    return palette


def run(window, settle, text):
    QTest.keyClick(palette_with(window, text).search, Qt.Key.Key_Return)
    settle()
    settle()


def menu_command(window, caption):
    return next(a for _, a in commands_in(window.menuBar()) if caption_of(a) == caption)


def test_the_palette_opens_examples_tabs_and_analyses(window, settle):
    run(window, settle, "study hou")
    assert window.files.is_open
    run(window, settle, "validate")  # which is under More
    assert window.workspace.analyses.report.title == "Validate"
    run(window, settle, "correl")
    assert window.state.current.name == "Correlation 1"
    run(window, settle, "model 1")
    assert window.state.current.name == "Model 1"


def test_the_palette_lists_every_command_and_explains_one_that_cannot_run(window):
    palette = palette_with(window, "")
    keys = {choice.title: choice.keys for choice in palette.shown}
    assert {example.title for example in EXAMPLES} < keys.keys() and keys["Open…"]
    QTest.keyClicks(palette.search, "save as")
    QTest.keyClick(palette.search, Qt.Key.Key_Return)
    assert palette.isVisible() and palette.hint.text() == "Open some data first."
    QTest.keyClicks(palette.search, "zzz")
    QTest.keyClick(palette.search, Qt.Key.Key_Return)
    assert palette.hint.text() == "Nothing has that name."
    palette.close()


def test_no_two_commands_share_their_keys_or_their_letter(example):
    commands = list(commands_in(example.menuBar()))
    actions = [action for _, action in commands]
    for pane in (example.workspace.data.grid, example.workspace.steps.list):
        keys = Counter(k.toString() for a in [*actions, *pane.actions()] for k in a.shortcuts())
        assert [each for each, count in keys.items() if count > 1] == []
    letters = Counter((path, a.text().partition("&")[2][:1].lower()) for path, a in commands)
    assert [each for each, count in letters.items() if each[1] and count > 1] == []


def test_the_edit_menu_acts_on_what_has_the_focus(example, settle):
    clipboard, search = QApplication.clipboard(), example.workspace.variables.search
    QTest.keyClicks(search, "hou")
    for caption in ("Select All", "Cut"):
        menu_command(example, caption).trigger()
    assert (clipboard.text(), search.text()) == ("hou", "")
    example.workspace.data.grid.setFocus()
    first = example.state.data.columns[0].values[0]
    menu_command(example, "Cut").trigger()
    settle()
    assert float(clipboard.text()) == first and example.state.data.columns[0].missing()[0]
    example.findChild(TableBody).setFocus()
    assert not menu_command(example, "Paste").isEnabled()
    menu_command(example, "Copy").trigger()
    assert "Intercept" in clipboard.text()


def test_keys_duplicate_move_and_close_analyses_and_turn_their_tabs(example, settle):
    def names():
        return [entry.name for entry in example.state.document.entries]

    press(example, "Ctrl+Shift+D")
    press(example, "Ctrl+Shift+PgUp")
    assert names() == ["Model 2", "Model 1"]
    press(example, "Ctrl+PgDown")
    press(example, "Ctrl+]")
    assert example.state.showing.view == "diagnostics"
    press(example, "Ctrl+Shift+W")
    assert names() == ["Model 2"]
    settle()


def test_a_reopened_project_shows_the_analysis_and_tab_that_were_open(example, settle, tmp_path):
    press(example, "Ctrl+Shift+D")
    open_view(example.workspace.analyses, "Predict")
    example.files.save_to(tmp_path / "hours.fitbench")
    settle()
    example.state.show_entry(1)
    assert not example.files.modified
    example.files.open(tmp_path / "hours.fitbench")
    settle()
    assert example.state.current.name == "Model 2"
    assert example.workspace.analyses.report.title == "Predict"
    example.files.open_example(EXAMPLES[0])
    settle()
    assert example.workspace.analyses.report.title == "Results"


def test_the_layout_is_remembered_and_can_be_reset(example, jobs, settle):
    usual = example.workspace.side.width()
    example.workspace.widget(0).moveSplitter(333, 1)
    press(example, "Ctrl+J")
    later = Window(jobs)
    later.showNormal()
    later.resize(example.size())
    later.files.open_example(EXAMPLES[1])
    settle()
    assert later.workspace.side.width() == 333 and not later.workspace.data.grid.isVisible()
    menu_command(later, "Reset the Layout").trigger()
    settle()
    assert later.workspace.side.width() == usual and later.workspace.data.grid.isVisible()
    later.hide()
    later.deleteLater()


def test_exports_go_where_the_last_of_that_data_went(window, tmp_path, monkeypatch):
    suggested = []

    def answer(parent, title, suggestion, kinds):
        suggested.append(suggestion)
        return str(tmp_path / "out" / "a.csv"), kinds

    monkeypatch.setattr(QFileDialog, "getSaveFileName", answer)
    for name in ("one", "two", "out"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "data.csv").touch()
    for name in ("one", "one", "two"):
        ask_for_path(window, str(tmp_path / name / "data.csv"), "a", "CSV", ".csv", [".csv"])
    assert suggested == [str(tmp_path / name / "a.csv") for name in ("one", "out", "two")]


def test_larger_text_reaches_the_grid_tables_and_plots_and_clips_no_label(example, settle):
    def sizes():
        page, grid = example.workspace.analyses.page, example.workspace.data.grid
        return [
            grid.places.line_height,
            grid.places.width(0),
            page.findChild(TableBody).cell_rect(0, 0).height(),
            page.findChild(Plot).axes.font.pixelSize(),
            example.status.height(),
            example.workspace.data.bar.height(),
        ]

    before = sizes()
    example.workspace.data.grid.setFocus()
    try:
        press(example, "Ctrl++")
        assert home.number("text size", 0) == theme.text_size > USUAL_TEXT_SIZE
        theme.resize_text(200)
        settle()
        assert all(now > 1.5 * was for now, was in zip(sizes(), before, strict=True))
        texts = [*example.findChildren(QLabel), *example.findChildren(QPushButton)]
        for widget in (each for each in texts if each.isVisible() and each.text()):
            assert widget.height() >= widget.fontMetrics().height(), widget.text()
            if not isinstance(widget, ElidedLabel) and not widget.property("wordWrap"):
                needed = widget.fontMetrics().horizontalAdvance(widget.text())
                assert widget.width() >= needed, widget.text()
        least = example.minimumSizeHint()
        assert least.width() <= 1280 and least.height() <= 720
        press(example, "Ctrl+0")
        settle()
        assert sizes() == before
    finally:
        theme.resize_text(USUAL_TEXT_SIZE)


def test_about_gives_the_version_and_leads_to_the_shortcuts(example):
    menu_command(example, "About Fitbench").trigger()
    about = dialog()
    assert f"Fitbench {VERSION}" in [label.text() for label in about.findChildren(QLabel)]
    click(about, "Keyboard shortcuts")
    tree = dialog().findChild(QTreeWidget)
    for caption in ("Save", "Sort Ascending", "Zoom in"):
        assert tree.findItems(caption, Qt.MatchFlag.MatchRecursive)[0].text(1)
    dialog().close()
    about.close()


@pytest.fixture
def largest_text(example, settle):
    example.resize(1280, 720)
    theme.resize_text(max(TEXT_SIZES))
    settle()
    yield example
    theme.resize_text(USUAL_TEXT_SIZE)


def test_the_largest_text_leaves_every_tool_in_sight_with_a_larger_icon(largest_text):
    toolbar = largest_text.commands.toolbar
    assert toolbar.iconSize().height() > 30
    assert all(toolbar.widgetForAction(action).isVisible() for action in toolbar.actions())


@pytest.mark.parametrize("caption", ["Compute Column", "Filter Rows"])
def test_and_the_dialogs_of_steps_within_the_screen(largest_text, settle, caption):
    actions = largest_text.commands.data_menu.actions()
    next(each for each in actions if caption in each.text().replace("&", "")).trigger()
    settle()
    assert dialog().height() <= dialog().screen().availableSize().height()
    dialog().reject()

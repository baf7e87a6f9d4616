import logging
import sys
import threading
import time
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from msgspec import structs
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from core.data.steps import Filter
from core.formula.parser import parse_expression
from core.models.spec import Penalty
from core.progress import checkpoint
from gui import app, home
from gui.panes.welcome import Item
from gui.theme import DARK, theme
from gui.widgets.report.table import TableView
from resources.examples import EXAMPLES
from tests.gui.using import click, dialog, pick_file, press, when_a_dialog_opens


def test_from_a_file_to_an_exported_workbook_by_mouse_and_keys(window, qtbot, settle, tmp_path):
    random = np.random.default_rng(7)
    frame = pd.DataFrame({"price": random.uniform(1, 9, 60), "shop": ["a", "b", "c"] * 20})
    frame["sales"] = 50 - 3 * frame.price + 4 * (frame.shop == "b") + random.normal(size=60)
    frame.loc[5, "price"] = np.nan
    frame.to_excel(tmp_path / "shops.xlsx", index=False)

    click(window.welcome, "Open a File…")
    pick_file(tmp_path / "shops.xlsx")
    settle()
    press(window, "Ctrl+F")
    qtbot.keyClicks(QApplication.focusWidget(), "sales")
    press(window, "Shift+Return")
    press(window, "Esc")
    variables = window.workspace.variables.list
    for row in (0, 1):
        place = variables.visualRect(variables.model().index(row, 0)).center()
        qtbot.mouseClick(variables.viewport(), Qt.MouseButton.LeftButton, pos=place)
        qtbot.mouseDClick(variables.viewport(), Qt.MouseButton.LeftButton, pos=place)
    settle()
    assert "59 of 60 rows" in window.status.summary.text()
    click(window.commands.toolbar, "Export")
    exporting = dialog()
    qtbot.keyClicks(exporting.format, "Excel")
    when_a_dialog_opens(lambda: pick_file(tmp_path / "results.xlsx"))
    click(exporting, "Export…")
    settle()

    expected = smf.ols("sales ~ price + shop", frame).fit()
    workbook = openpyxl.load_workbook(tmp_path / "results.xlsx")
    rows = [row for sheet in workbook for row in sheet.iter_rows(values_only=True)]
    for term, label in (("Intercept", "Intercept"), ("price", "price"), ("shop[T.b]", "shop: b")):
        row = next(row for row in rows if row[0] == label)
        wanted = [expected.params, expected.bse, expected.tvalues, expected.pvalues]
        for number in (*(each[term] for each in wanted), *expected.conf_int().loc[term]):
            assert pytest.approx(number, rel=1e-9, abs=0) in row
    assert any(pytest.approx(expected.rsquared, rel=1e-12) in row for row in rows)


def test_every_example_opens_with_its_results_and_fits_a_small_screen(window, settle):
    for example in EXAMPLES:
        window.files.open_example(example)
        settle()
        table = "paths" if example.diagram else "coefficients"
        assert window.workspace.analyses.report.table(table).row_count >= 2
        assert "simulated" in window.windowTitle()
        least = window.minimumSizeHint()
        assert least.width() <= 1280 and least.height() <= 680


def test_the_first_screen_shows_each_shelf_of_examples_whole_on_a_small_screen(window):
    window.resize(1280, 680)
    welcome = window.welcome
    seen = []
    for place in range(welcome.shelves.count()):
        welcome.shelves.setCurrentIndex(place)
        QApplication.processEvents()
        seen += [item.accessibleName() for item in welcome.findChildren(Item) if item.isVisible()]
        assert not welcome.verticalScrollBar().maximum()
    assert sorted(seen) == sorted(example.title for example in EXAMPLES)


def test_undo_reaches_the_model_from_the_search_field(example, qtbot):
    before = example.state.current
    press(example, "Ctrl+F")
    qtbot.keyClicks(QApplication.focusWidget(), "study_hours")
    press(example, "Shift+Return")
    assert example.state.current != before
    press(example, "Ctrl+Z")
    assert example.state.current == before


def test_the_toolbar_adds_analyses(example, settle):
    for caption in ("Model", "Correlation", "Describe"):
        click(example.commands.toolbar, caption)
    settle()
    names = [entry.name for entry in example.state.document.entries]
    assert names == ["Model 1", "Model 2", "Correlation 1", "Description 1"]
    assert example.state.current.name == "Description 1"


def test_the_status_bar_shows_filters_and_the_selection(example, settle):
    state = example.state
    state.perform("Filter", Filter(parse_expression("study_hours < 10", state.data.names)))
    settle()
    state.select(np.arange(state.data.row_count) < 3)
    left_out = (~(pd.read_csv(EXAMPLES[1].path).study_hours < 10)).sum()
    assert example.status.omissions.text().startswith(f"{left_out} rows")
    assert "study_hours < 10" in example.status.omissions.text()
    assert example.status.selected.text() == "3 selected"


def test_typed_notes_are_one_edit_and_belong_to_their_analysis(example, qtbot):
    notes = example.workspace.notes
    click(notes, "Notes")
    qtbot.keyClicks(notes.editor, "<b>odd")
    click(example.commands.toolbar, "Model")
    assert notes.editor.toPlainText() == ""
    example.state.undo()
    assert notes.editor.toPlainText() == example.state.current.notes == "<b>odd"
    example.state.undo()
    assert (notes.editor.toPlainText(), example.files.modified) == ("", False)


def test_folding_the_data_gives_the_results_its_room(example, qtbot):
    analyses = example.workspace.analyses
    before = analyses.height()
    press(example, "Ctrl+J")
    qtbot.waitUntil(lambda: analyses.height() > before + 100)
    click(example.workspace.data, "Data")
    qtbot.waitUntil(lambda: analyses.height() == before)


def test_only_a_slow_job_shows_progress_and_cancel_stops_it(window, qtbot, settle):
    window.jobs.submit("quick", "Quick", lambda: None, print)
    assert not window.status.progress.isVisible()
    settle()
    stopped = threading.Event()

    def endless():
        try:
            while True:
                checkpoint(0.4)
                time.sleep(0.005)
        finally:
            stopped.set()

    window.jobs.submit("slow", "Slow", endless, print)
    qtbot.waitUntil(window.status.progress.isVisible)
    assert window.status.progress.bar.value() == 400
    click(window.status, "Cancel")
    assert stopped.wait(5)
    qtbot.waitUntil(window.status.progress.isHidden)


def test_quitting_asks_before_it_cuts_an_export_short(window):
    def endless():
        while True:
            checkpoint()
            time.sleep(0.005)

    window.jobs.write_file(Path("big.xlsx"), "Exporting", endless, print)
    window.close()
    assert "big.xlsx" in dialog().text()
    click(dialog(), "Let It Finish")
    assert window.isVisible() and not window.jobs.idle
    window.close()
    click(dialog(), "Quit Anyway")
    assert window.isHidden() and window.jobs.idle


@pytest.mark.parametrize("command", ["Ctrl+S", "Save", "close"])
@pytest.mark.parametrize("field", ["cell", "formula", "tab"])
def test_saving_or_quitting_takes_in_what_is_half_typed(example, qtbot, field, command):
    panes, before = example.workspace, example.state.document
    widget, key, text = {
        "cell": (panes.data.grid, "F2", "7"),
        "formula": (panes.builder.model_page.formula.field, "End", " - 1"),
        "tab": (panes.analyses.entry_tabs, "F2", "x"),
    }[field]
    widget.setFocus()
    press(example, key)
    qtbot.keyClicks(QApplication.focusWidget(), text)
    assert example.state.document == before
    if command == "close":
        example.close()
    else:
        (click if command == "Save" else press)(example, command)
    assert example.state.document != before  # and not only once the dialog takes the focus
    dialog().reject()


def test_a_menu_may_be_open_when_a_job_takes_its_table_away(example, settle):
    table = next(each for each in example.findChildren(TableView) if each.isVisible())
    example.files.open_example(EXAMPLES[0])
    QApplication.sendEvent(
        table, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), QPoint())
    )
    assert "Copy Table" in [action.text() for action in QApplication.activePopupWidget().actions()]
    settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert QApplication.activePopupWidget() is None


def test_export_has_its_keys_even_in_the_formula(example):
    example.workspace.builder.model_page.formula.field.setFocus()
    press(example, "Ctrl+E")
    assert "Export" in dialog().windowTitle()
    dialog().reject()


def test_the_most_view_tabs_fit_a_small_screen_and_a_penalty_keeps_the_tab(window, settle):
    window.resize(1280, 680)
    click(window.welcome, "Hospital readmission")
    settle()
    tabs, spec = window.workspace.analyses.view_tabs, window.state.current.analysis.spec
    tabs.setCurrentIndex(1)
    window.state.perform("Penalty", structs.replace(spec, penalty=Penalty(strength=0.01)))
    settle()
    assert tabs.tabText(tabs.currentIndex()) == "Diagnostics"
    assert tabs.count() >= 9 and tabs.tabRect(tabs.count() - 1).right() <= tabs.width()
    assert window.width() == 1280


def test_a_smaller_window_takes_room_from_the_data_as_from_the_results(example, qtbot):
    data, share = example.workspace.data, example.workspace.data.height() / example.height()
    example.resize(1280, 680)
    qtbot.waitUntil(lambda: example.workspace.height() < 680)
    assert data.height() / example.height() <= share


@pytest.mark.parametrize("on_a_worker", [False, True])
def test_a_fault_is_shown_and_logged_and_the_window_lives(window, qtbot, monkeypatch, on_a_worker):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    file = logging.FileHandler(home.log_path())
    monkeypatch.setattr(logging.root, "handlers", [file])
    app.report_exceptions(window.jobs)
    if on_a_worker:
        window.jobs.submit("faulty", "", lambda: 1 / 0, print)
    else:
        QTimer.singleShot(0, lambda: 1 / 0)
    qtbot.waitUntil(lambda: "ZeroDivisionError" in window.banners.message("error"))
    file.close()
    window.commands.help.log.trigger()
    assert "Traceback" in dialog().findChild(QPlainTextEdit).toPlainText()
    click(dialog(), "Close")


def test_the_chosen_appearance_is_remembered(window):
    window.commands.view.appearances["dark"].trigger()
    assert (theme.colours, home.settings().value("appearance")) == (DARK, "dark")
    window.commands.view.appearances["light"].trigger()

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QContextMenuEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QLineEdit,
    QPushButton,
    QTableView,
    QToolButton,
)

from core.data.steps import Rename
from core.options import Comparison, Correlation, Description, Diagram
from core.report.controls import NewAnalysis
from core.views import views_of
from gui.dialogs.export_figure import FigureDialog
from gui.dialogs.prepare.expression_editor import ExpressionEditor
from gui.menus.commands import caption_of, commands_in
from gui.widgets import speech
from gui.widgets.diagram.canvas import DiagramCanvas
from gui.widgets.fold_button import FoldButton
from gui.widgets.layouts import column
from gui.widgets.plots.plot import Plot
from gui.widgets.report.table_body import TableBody
from resources.examples import EXAMPLES
from tests.gui.auditing import faults, name_of, tab_round
from tests.gui.using import click, dialog, press


def opened(window, settle, title="Advertising and sales"):
    window.files.open_example(next(each for each in EXAMPLES if each.title == title))
    settle()
    return window


@pytest.fixture
def example(window, settle):
    return opened(window, settle)


@pytest.fixture
def spoken(monkeypatch):
    said = []

    class Listener:
        @staticmethod
        def updateAccessibility(event):
            said.append(event.message())

    monkeypatch.setattr(speech, "QAccessible", Listener)
    return said


def visible(window, kind):
    return [widget for widget in window.findChildren(kind) if widget.isVisible()]


def faults_of_each_tab(window, settle):
    found = []
    for view in views_of(window.state.current.analysis):
        window.workspace.analyses.view_bar.open(view.title)
        settle()
        for fold in visible(window, FoldButton):
            fold.setChecked(True)
        settle()
        found += [f"{view.title}: {fault}" for fault in faults(window)]
    return found


def faults_of_what_opened(settle):
    settle()
    top = QApplication.activePopupWidget() or dialog() or QApplication.activeWindow()
    found = faults(top)
    top.close()
    return found


def test_the_audit_sees_both_kinds_of_fault(window):
    box, skipped = QDialog(window), QPushButton("Skipped")
    skipped.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    column(box, QLineEdit(), QToolButton(), skipped)
    box.show()
    assert faults(box) == [
        ": unnamed: QLineEdit in QDialog",
        ": unnamed: QToolButton in QDialog",
        ": unreachable: QPushButton in QDialog “Skipped”",
    ]


def test_the_first_screen_and_a_banner(window):
    window.banners.post("error", "error", "It failed.", {"Try Again": lambda: None})
    assert faults(window) == []


def test_every_tab_of_a_model(window, settle):
    assert faults_of_each_tab(opened(window, settle, "Hospital readmission"), settle) == []


@pytest.mark.parametrize("each", EXAMPLES[5:], ids=lambda each: each.title)
def test_the_builder_of_every_kind_of_model(window, settle, each):
    opened(window, settle, each.title)
    for fold in visible(window.workspace.builder, FoldButton):
        fold.setChecked(True)
    assert faults(window) == []


def test_the_other_analyses_the_steps_and_finding(example, settle):
    example.state.perform("Rename", Rename("tv", "television"))
    example.workspace.side.setCurrentIndex(1)
    example.workspace.data.begin_finding()
    names, found = ("sales", "radio"), []
    for analysis in (Correlation(names), Description(names), Comparison(), Diagram()):
        example.state.perform("Add", NewAnalysis(analysis))
        found += faults_of_each_tab(example, settle)
    assert found == []


def test_every_dialog(window, settle, tmp_path):
    path = tmp_path / "visits.csv"
    rows = [f"{n * 7 % 11},{n},{'ab'[n % 2]},2024-01-{n + 1:02}" for n in range(25)]
    path.write_text("\n".join(["y,x,group,day", *rows]))
    window.files.open(path)
    settle()
    window.state.outcome_requested.emit("y")
    window.state.predictors_requested.emit(["x"])
    window.state.select(np.arange(25) < 2)
    settle()
    systems_own = ("Open…", "Save As…", "Replace Data…")
    also = ("Manual", "Keyboard Shortcuts", "Show Log", "About Fitbench")
    found, count = [], 0
    for _, action in list(commands_in(window.menuBar())):
        caption = caption_of(action)
        if (caption.endswith("…") and caption not in systems_own) or caption in also:
            action.trigger()
            found += faults_of_what_opened(settle)
            count += 1
    assert count >= 20
    plot = visible(window, Plot)[0]
    for show in (
        FigureDialog(window.state, plot.figure, [], window).open,
        lambda: click(window, "Import options…"),
        lambda: click(window, "With and without…"),
        lambda: click(window.workspace.builder, "Outcome"),
        lambda: (visible(window, TableBody)[0].setFocus(), press(window, "Ctrl+T")),
    ):
        show()
        found += faults_of_what_opened(settle)
    assert found == []


def test_tab_follows_the_reading_order_both_ways(example, qtbot):
    qtbot.waitUntil(example.status.progress.isHidden)
    panes = example.workspace.panes
    example.workspace.data.grid.setFocus()
    stops = list(tab_round(example))
    places = [
        next(at for at, p in enumerate(panes) if p.isAncestorOf(s))
        for s in stops
        if any(p.isAncestorOf(s) for p in panes)
    ]
    assert places == sorted(places) and set(places) == set(range(len(panes)))
    names = list(map(name_of, stops))
    assert names.index("Model fit") < names.index("Coefficients for sales")
    example.workspace.data.grid.setFocus()
    assert list(tab_round(example, Qt.Key.Key_Backtab))[:-1] == stops[-2::-1]


def test_f6_goes_round_the_panes(example):
    panes = example.workspace.panes
    for pane in [*panes[1:], panes[0]]:
        press(example, "F6")
        assert pane.isAncestorOf(example.focusWidget())
    press(example, "Shift+F6")
    assert example.workspace.data.grid.hasFocus()


def test_the_grid_speaks_its_current_cell(example, spoken):
    grid, data = example.workspace.data.grid, example.state.data
    grid.setFocus()
    press(example, "Down")
    press(example, "Right")
    words = f"{data['tv'].values[1]:g}, tv, row 2."
    assert spoken[-1] == words
    assert QAccessible.queryAccessibleInterface(grid).text(QAccessible.Text.Description) == words


def test_a_table_is_read_cell_by_cell_or_as_a_plain_table(example, spoken):
    body = visible(example, TableBody)[0]
    body.setFocus()
    for key in ("Down", "Down", "Right"):
        press(example, key)
    estimate = f"{body.table.shown_fields[1].cells[1]:.4f}"
    assert spoken[-1] == f"Estimate: {estimate}, tv"
    press(example, "Ctrl+T")
    cells = dialog().findChild(QTableView).model()
    assert cells.index(1, 1).data(Qt.ItemDataRole.AccessibleTextRole) == estimate
    assert cells.headerData(1, Qt.Orientation.Horizontal) == "Estimate"
    dialog().close()


def test_a_column_is_put_into_a_formula_by_keys(example, settle):
    example.commands.data_menu.actions()[0].trigger()
    settle()
    editor = dialog().findChild(ExpressionEditor)
    editor.columns.setFocus()
    editor.columns.setCurrentRow(1)
    press(dialog(), "Return")
    assert editor.text.strip() == "tv" and editor.isVisible()
    dialog().close()


def menu_by_key(widget):
    corner = widget.rect().bottomRight()
    reason = QContextMenuEvent.Reason.Keyboard
    QApplication.sendEvent(widget, QContextMenuEvent(reason, corner, widget.mapToGlobal(corner)))
    menu = QApplication.activePopupWidget()
    captions = list(map(caption_of, menu.actions()))
    menu.close()
    return captions


def test_the_menu_key_offers_what_a_right_click_would(example, settle):
    workspace = example.workspace
    assert "Duplicate" in menu_by_key(workspace.analyses.entry_tabs)
    assert "Find…" in menu_by_key(workspace.data.grid)
    assert "Copy Table" in menu_by_key(visible(example, TableBody)[0])
    workspace.analyses.view_bar.open("Diagnostics")
    settle()
    assert "Export Figure…" in menu_by_key(visible(example, Plot)[0])
    example.state.perform("Add", NewAnalysis(Diagram()))
    settle()
    example.state.predictors_requested.emit(["tv", "sales"])
    settle()
    (canvas,) = visible(example, DiagramCanvas)
    canvas.setFocus()
    press(example, "Space")
    assert "Make It the Exposure" in menu_by_key(canvas)

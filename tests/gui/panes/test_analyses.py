from threading import Event

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.errors import UserError
from core.options import Description, Model
from core.progress import checkpoint
from core.report.blocks import Text
from core.report.controls import Button
from core.views import View
from gui.panes.analyses import AnalysesPane
from gui.widgets.plots.grid import FigureGrid
from resources.examples import EXAMPLES
from tests.gui.reports import LEFT, cloud, drag, in_full_view
from tests.gui.using import click


class Script:
    """Stands in for the analyses: says its level, refuses one of 0, and waits while told to."""

    def __init__(self):
        self.runs, self.go = [], Event()
        self.go.set()

    def parts(self, view):
        def part(analysis, study):
            self.runs.append((view.name, analysis.level))
            while not self.go.wait(0.005):
                checkpoint()
            if analysis.level == 0:
                raise UserError("No <level>.", remedies=(Button("Use 80%", Model(level=0.8)),))
            yield Text(f"{view.name} {analysis.level}")

        return (part,)


@pytest.fixture
def script(monkeypatch):
    script = Script()
    monkeypatch.setattr(View, "parts", lambda view: script.parts(view))
    monkeypatch.setattr(View, "status", lambda *_: "")
    return script


@pytest.fixture
def pane(qtbot, state, settle, script):
    made = AnalysesPane(work := state(cloud(20), Model(), Model(level=0.9)))
    made.state = work
    qtbot.addWidget(made)
    made.resize(800, 500)
    with qtbot.waitActive(made):
        made.show()
    settle()
    return made


def shown(pane):
    return pane.report and pane.report.blocks[0].text


def names(pane):
    return [pane.entry_tabs.tabText(index) for index in range(pane.entry_tabs.count())]


def pick(tabs, index):
    QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(index).center())


def test_only_the_visible_tab_computes_and_each_entry_keeps_its_view(pane, script, settle):
    assert script.runs == [("results", 0.95)]
    pick(pane.view_tabs, 1)
    settle()
    pick(pane.entry_tabs, 1)
    settle()
    assert shown(pane) == "results 0.9"
    pick(pane.entry_tabs, 0)
    assert shown(pane) == "diagnostics 0.95"
    assert len(script.runs) == 3


def test_a_stale_result_is_dimmed_and_undo_is_instant(pane, script, qtbot):
    script.go.clear()
    with qtbot.waitSignal(pane.report_changed):
        pane.state.perform("Change", Model(level=0.5))
    assert pane.report is None
    qtbot.waitUntil(lambda: pane.page.dimmed)
    pane.state.undo()
    assert (shown(pane), pane.page.dimmed, pane.state.jobs.idle) == ("results 0.95", False, True)


def test_a_cancelled_result_says_so_and_can_be_run_again(pane, script, settle):
    script.go.clear()
    pane.state.perform("Change", Model(level=0.5))
    pane.state.jobs.cancel()
    assert pane.report is None
    assert "cancelled" in pane.page.message.text.text()
    assert not pane.page.page.isVisible()
    script.go.set()
    click(pane, "Run again")
    settle()
    assert shown(pane) == "results 0.5"
    assert pane.page.page.isVisible()


@pytest.mark.parametrize(("way_out", "level"), [("Use 80%", 0.8), ("Undo the last change", 0.95)])
def test_an_error_stands_in_place_with_its_ways_out(pane, settle, way_out, level):
    pane.state.perform("Change", Model(level=0))
    settle()
    assert (pane.report, pane.page.message.text.text()) == (None, "No <level>.")
    click(pane, way_out)
    settle()
    assert shown(pane) == f"results {level}"


def test_tabs_are_renamed_duplicated_moved_and_closed_and_all_is_undone(pane, settle):
    tabs, state = pane.entry_tabs, pane.state
    middle = tabs.tabRect(0).center()
    for typed, key in (("R&D", Qt.Key.Key_Return), ("Oops", Qt.Key.Key_Escape)):
        QTest.mouseDClick(tabs, LEFT, pos=middle)
        QTest.mouseRelease(tabs, LEFT, pos=middle)
        QTest.keyClicks(tabs.name_field, typed)
        QTest.keyClick(tabs.name_field, key)
    assert names(pane) == ["R&&D", "Model 2"]
    place = tabs.tabRect(0).center()
    QApplication.sendEvent(tabs, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place))
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[1]).center())
    assert (names(pane), state.current.name) == (["R&&D", "R&&D (2)", "Model 2"], "R&D (2)")
    tabs.moveTab(1, 2)
    assert [entry.name for entry in state.document.entries] == ["R&D", "Model 2", "R&D (2)"]
    QTest.mouseClick(tabs.tabButton(2, tabs.ButtonPosition.RightSide), LEFT)
    settle()
    assert (names(pane), shown(pane)) == (["R&&D", "Model 2"], "results 0.9")
    for _ in range(4):
        state.undo()
    assert (names(pane), state.history.undo_label) == (["Model 1", "Model 2"], None)


def test_an_empty_pane_offers_to_start(qtbot, state, settle):
    pane = AnalysesPane(work := state(cloud(20)))
    qtbot.addWidget(pane)
    pane.show()
    click(pane, "New description")
    settle()
    assert work.current.analysis == Description()
    assert pane.report.complete


def test_in_the_window_the_diagnostics_are_seen_together_and_brushed(window, settle, qtbot):
    window.files.open_example(EXAMPLES[0])
    settle()
    pane = window.workspace.analyses
    QTest.keyClick(pane.view_tabs, Qt.Key.Key_Right)
    settle()
    plots = pane.page.findChild(FigureGrid).plots[:4]
    qtbot.waitUntil(lambda: sum(in_full_view(pane.page, plot) for plot in plots) == 4)
    area = plots[0].axes.area
    drag(plots[0], area.topLeft(), area.center(), area.bottomRight())
    assert window.state.selection.sum() == 200

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit
from statsmodels.formula.api import ols

from core.options import Comparison
from core.report.controls import NewAnalysis
from resources.examples import EXAMPLES
from tests.gui.using import click

ICE_CREAM = next(example for example in EXAMPLES if "Ice cream" in example.title)
FRAME = pd.read_csv(ICE_CREAM.path)


@pytest.fixture
def pane(window, settle):
    window.files.open_example(ICE_CREAM)
    settle()
    return window.workspace.analyses


def on_screen(pane):
    return " ".join(label.text() for label in pane.findChildren(QLabel) if label.isVisible())


def test_ice_cream_collapses_when_temperature_comes_in(window, pane, settle):
    window.state.perform("New comparison", NewAnalysis(Comparison()))
    settle()
    click(pane, "Copy Model 1")
    settle()
    window.state.predictors_requested.emit(["temperature"])
    settle()
    tabs = pane.entry_tabs
    QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(1).center())
    settle()
    before, after = (
        ols(ICE_CREAM.formula + more, FRAME).fit().params["ice_creams_sold"]
        for more in ("", " + temperature")
    )
    moved = pane.report.table("movement")
    assert [*moved["before"], *moved["after"]] == pytest.approx([before, after])
    shrinkage = 1 - abs(after / before)
    assert shrinkage > 0.9
    assert f"shrinks by {shrinkage:.0%} and no longer has a clear direction" in on_screen(pane)


def test_robust_errors_are_chosen_for_all_models_at_once(window, pane, settle):
    state = window.state
    state.perform("Copy", NewAnalysis(state.current.analysis))
    state.predictors_requested.emit(["temperature"])
    state.perform("New comparison", NewAnalysis(Comparison()))
    settle()
    (box,) = (b for b in pane.findChildren(QComboBox) if b.accessibleName() == "Std. errors")
    QTest.keyClick(box, Qt.Key.Key_Down)
    settle()
    expected = [
        error
        for more in ("", " + temperature")
        for error in ols(ICE_CREAM.formula + more, FRAME).fit(cov_type="HC3").bse
    ]
    assert pane.report.table("coefficients")["std_error"] == pytest.approx(expected)
    state.undo()
    assert {e.analysis.spec.errors.method for e in state.document.entries[:2]} == {"classical"}


def test_a_slope_is_tested_against_a_typed_value(pane, settle):
    click(pane, "Test a coefficient against a value")
    settle()
    (field,) = (field for field in pane.findChildren(QLineEdit) if field.isVisible())
    QTest.keyClicks(field, "0.02")
    QTest.keyClick(field, Qt.Key.Key_Return)
    settle()
    theirs = ols(ICE_CREAM.formula, FRAME).fit().t_test("ice_creams_sold = 0.02")
    assert pane.report.table("hypothesis")["p_value"][0] == pytest.approx(theirs.pvalue)
    assert "ice_creams_sold is above 0.02" in on_screen(pane)

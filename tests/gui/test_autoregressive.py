from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from statsmodels.tsa.arima.model import ARIMA

from core.formula.terms import formula_text
from core.report.blocks import Notice
from core.report.figures import Figure
from resources.examples import EXAMPLES
from tests.gui.using import click, dialog, open_view, show_model

SIMULATED = Path(__file__).parents[1] / "data" / "r" / "autoregressive.csv"
WATER = next(each for each in EXAMPLES if each.title == "Weekly water demand")


@pytest.fixture
def show(window, settle):
    return partial(show_model, window, settle)


def test_the_example_gives_rho_and_both_plots(show, settle):
    pane, frame = show(WATER.path, WATER.formula, **WATER.options), pd.read_csv(WATER.path)
    theirs = ARIMA(frame.demand, frame[["temperature", "rain_mm", "price"]], (1, 0, 0))
    rho = theirs.fit(method="innovations_mle").params["ar.L1"]
    assert pane.report.table("summary")["rho"][0] == pytest.approx(rho, abs=1e-3)
    open_view(pane, "Diagnostics")
    settle()
    names = [figure.name for figure in pane.report.find(Figure)]
    assert names[:2] == ["autocorrelation_before", "autocorrelation_after"]
    assert {notice.severity for notice in pane.report.find(Notice)} == {"good"}


def test_repeated_times_lead_to_the_column_of_the_series(window, show, settle):
    pane = show(SIMULATED, "y ~ x", ar1=True, time="week")
    click(pane, "Find the column of the series")
    settle()
    assert window.state.current.analysis.spec.series == "shop"
    assert pane.report.table("summary")["series"] == [4]


def test_a_wandering_series_is_differenced_in_one_undoable_click(window, show, settle):
    pane = show(SIMULATED, "walk ~ log(x) + t", ar1=True, time="t")
    click(pane, "Model the differences")
    settle()
    spec = window.state.current.analysis.spec
    assert formula_text(spec.outcome, spec.main) == "walk_change ~ log_x_change"
    assert_array_equal(window.state.data["walk_change"].values, pd.read_csv(SIMULATED).walk.diff())
    assert abs(pane.report.table("summary")["rho"][0]) < 0.2
    window.state.undo()
    settle()
    assert not window.state.document.recipe.steps
    assert "near_unit_root" in [notice.code for notice in pane.report.find(Notice)]


def test_a_lag_within_groups_is_made_from_the_data_menu(qtbot, window, show, settle):
    show(SIMULATED, "y ~ x")
    next(a for a in window.findChildren(QAction) if a.text() == "Lag or Difference…").trigger()
    form = dialog().form
    QTest.keyClicks(form.column, "y")
    QTest.keyClicks(form.time, "week")
    qtbot.waitUntil(lambda: "several series" in dialog().message.text())
    QTest.keyClicks(form.within, "shop")
    qtbot.waitUntil(lambda: "4 missing" in dialog().message.text())
    click(dialog(), "OK")
    settle()
    expected = pd.read_csv(SIMULATED).groupby("shop").y.shift()
    assert_array_equal(window.state.data["y_lag1"].values, expected)


def test_a_lag_starts_in_the_time_and_the_series_of_the_model(window, show):
    show(SIMULATED, "y ~ x", ar1=True, time="week", series="shop")
    next(a for a in window.findChildren(QAction) if a.text() == "Lag or Difference…").trigger()
    step = dialog().form.step()
    assert (step.time, step.within) == ("week", "shop")
    click(dialog(), "Cancel")

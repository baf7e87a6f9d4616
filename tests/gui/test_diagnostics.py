import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox
from statsmodels.formula.api import ols

from core.formula.syntax import written
from core.options import Model
from core.report.blocks import Notice
from core.report.controls import NewAnalysis
from gui.dialogs.with_and_without import WithAndWithout
from gui.widgets.plots.plot import Plot
from gui.widgets.report.notices import NoticeView
from resources.examples import EXAMPLES
from tests.faults import FORMULA, simulated
from tests.gui.using import click, dialog
from tests.modelling import spec_of


@pytest.fixture
def diagnose(window, settle):
    def show(path, formula):
        window.files.open(path)
        settle()
        model = Model(spec_of(window.state.data.names, formula))
        window.state.perform("New model", NewAnalysis(model))
        settle()
        pane = window.workspace.analyses
        pane.view_tabs.setCurrentIndex(1)
        settle()
        return pane

    return show


def headline(pane):
    return next(view for view in pane.findChildren(NoticeView) if view.notice.code == "headline")


def test_the_energy_examples_funnel_is_named_and_mended(window, settle, diagnose):
    example = next(each for each in EXAMPLES if each.title == "Energy use")
    pane = diagnose(example.path, example.formula)
    assert "funnel" in pane.report.blocks[0].title
    plots = [plot for plot in pane.findChildren(Plot) if plot.isVisible()]
    bottoms = [plot.mapTo(pane, QPoint(0, plot.height())).y() for plot in plots]
    assert len(bottoms) == 4
    assert max(bottoms) <= pane.height()
    click(headline(pane), "Log the outcome")
    settle()
    assert written(window.state.current.analysis.spec.outcome) == "log(energy_kwh)"
    assert {notice.severity for notice in pane.report.find(Notice)} == {"good"}


def test_a_wild_row_is_compared_and_excluded_with_a_reason(window, settle, diagnose, tmp_path):
    frame = simulated("gaussian", 200, 0, "wild row").round(4)
    frame.to_csv(tmp_path / "wild.csv", index=False)
    pane = diagnose(tmp_path / "wild.csv", FORMULA)
    click(headline(pane), "Select this row")
    click(window, "With and without…")
    settle()
    comparison = window.findChild(WithAndWithout)
    table = comparison.view.report.table("with_and_without")
    assert table["without"][1] == pytest.approx(ols(FORMULA, frame[1:]).fit().params.a)
    assert not window.state.data.omissions

    comparison.exclude.click()
    QTest.keyClicks(dialog().form.reason, "typing slip")
    settle()
    dialog().findChild(QDialogButtonBox).accepted.emit()
    settle()
    assert [each.cause for each in window.state.data.omissions] == ["excluded (typing slip)"]
    assert not comparison.exclude.isEnabled()
    assert pane.report.blocks[1].marks[-1].rows.tolist() == [0]
    comparison.reject()


def test_residuals_are_added_to_the_grid(window, settle, diagnose, tmp_path):
    frame = simulated("gaussian", 60, 0).round(4)
    frame.to_csv(tmp_path / "plain.csv", index=False)
    pane = diagnose(tmp_path / "plain.csv", FORMULA)
    click(pane, "Add to the data")
    click(pane, "Add residuals")
    settle()
    np.testing.assert_allclose(
        window.state.data["residual"].values, ols(FORMULA, frame).fit().resid
    )

import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest
from scipy import stats

from core.options.correlation import Correlation
from core.report.blocks import Notice
from core.report.controls import NewAnalysis
from gui.widgets.plots.plot import Plot
from gui.widgets.report.table_body import TableBody
from tests.gui.reports import LEFT, PLAIN, pixel
from tests.gui.using import click


@pytest.fixture
def frame():
    rng = np.random.default_rng(1)
    heat = rng.uniform(0, 4, 90)
    return pd.DataFrame(
        {
            "heat": heat,
            "sales": 3 * heat + rng.normal(size=90),
            "germs": np.exp(heat + rng.normal(0, 0.1, 90)),
        }
    ).round(4)


@pytest.fixture
def pane(window, settle, frame, tmp_path):
    frame.to_csv(tmp_path / "summer.csv", index=False)
    window.files.open(tmp_path / "summer.csv")
    settle()
    window.state.perform("New correlation", NewAnalysis(Correlation(tuple(frame))))
    settle()
    return window.workspace.analyses


def plots(pane):
    visible = [plot for plot in pane.findChildren(Plot) if plot.isVisible()]
    return sorted(visible, key=lambda plot: plot.x())


def point_at(plot, x, y):
    QTest.mouseClick(plot.viewport(), LEFT, PLAIN, pixel(plot, x, y))


def test_a_cell_leads_to_its_scatter_plot_its_rows_and_its_regression(window, pane, settle, frame):
    point_at(plots(pane)[0], 1, 2)
    settle()
    scatter = plots(pane)[1]
    assert (scatter.figure.x.label, scatter.figure.y.label) == ("sales", "germs")
    row = frame.germs.idxmax()
    point_at(scatter, frame.sales[row], frame.germs[row])
    assert np.flatnonzero(window.state.selection).tolist() == [row]

    click(pane, "Swap x and y")
    settle()
    click(pane, "Regress sales on germs")
    settle()
    line = stats.linregress(frame.germs, frame.sales)
    estimates = list(pane.report.table("coefficients")["estimate"])
    assert estimates == pytest.approx([line.intercept, line.slope])


def test_a_curve_chosen_in_the_table_is_named_and_mended_by_a_button(pane, settle, frame):
    table = next(body for body in pane.findChildren(TableBody) if body.isVisible())
    QTest.mouseClick(table.viewport(), LEFT, PLAIN, table.cell_rect(2, 3).center())
    settle()
    assert "curvature" in [notice.code for notice in pane.report.find(Notice)]
    click(pane, "Use Spearman")
    settle()
    assert not pane.report.find(Notice)
    rho = stats.spearmanr(frame.heat, frame.germs).statistic
    assert plots(pane)[1].figure.title == f"germs against heat, rho = {rho:.3f}"

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton
from statsmodels.formula.api import mixedlm

from core.options import Model
from core.report.controls import NewAnalysis
from gui.widgets.plots import picking
from gui.widgets.plots.plot import Plot
from resources.examples import EXAMPLES
from tests.gui.reports import pixel
from tests.gui.using import click, formula_of, open_view
from tests.modelling import spec_of

PUPILS = next(each for each in EXAMPLES if each.title == "Pupils in schools")
FRAME = pd.read_csv(PUPILS.path)
FIXED = "maths_score ~ homework_hours + earlier_score + area"


@pytest.fixture
def show(window, settle):
    def run(formula):
        window.files.open(PUPILS.path)
        settle()
        window.state.perform("New model", NewAnalysis(Model(spec_of(FRAME, formula))))
        settle()
        return window.workspace.analyses

    return run


def test_a_click_on_the_caterpillar_selects_a_whole_school(window, show):
    pane = show(PUPILS.formula)
    theirs = mixedlm(FIXED, FRAME, groups="school", re_formula="homework_hours").fit()
    assert pane.report.table("variances")["variance"] == pytest.approx(
        [*np.diag(theirs.cov_re), theirs.scale], rel=1e-3
    )
    best = max(theirs.random_effects, key=lambda name: theirs.random_effects[name].iloc[0])
    plot = next(each for each in pane.findChildren(Plot) if each.figure.name == "caterpillar")
    (points,) = plot.content.linked
    hit = picking.Hit(points, int(points.x.argmax()))
    assert picking.describe_point(hit, plot.figure, window.state).startswith(f"school: {best} (")
    place = pixel(plot, points.x[hit.index], points.y[hit.index])
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert np.array_equal(window.state.selection, FRAME.school == best)


def test_the_verdict_on_a_missed_slope_leads_to_the_example(window, show, settle):
    pane = show(f"{FIXED} + (1 | school)")
    open_view(pane, "Diagnostics")
    settle()
    remedy = pane.report.blocks[0].remedies[0]
    next(x for x in pane.findChildren(QAbstractButton) if x.text() == remedy.label).click()
    settle()
    assert formula_of(window) == PUPILS.formula
    assert pane.report.blocks[0].severity == "good"


def test_a_slope_that_cannot_vary_is_refused_and_dropped_in_a_click(window, show, settle):
    pane = show(f"{FIXED} + (area | school)")
    click(pane, "Drop the random slope of area")
    settle()
    assert formula_of(window) == f"{FIXED} + (1 | school)"
    assert pane.report.table("summary")["groups"] == [20]

import json
from pathlib import Path

import pytest

from core.report.blocks import Notice
from core.report.figures import Figure
from resources.examples import EXAMPLES
from tests.gui.using import click, formula_of, open_view, show_model

SIMULATED = Path(__file__).parents[1] / "data" / "r" / "additive.csv"
HIRE = next(each for each in EXAMPLES if each.title == "Bicycle hire")


def test_a_missed_curve_leads_to_the_fit_of_mgcv(window, settle):
    pane = show_model(window, settle, SIMULATED, "y ~ x + s(z) + u + g")
    open_view(pane, "Diagnostics")
    settle()
    missed = next(each for each in pane.report.find(Notice) if each.code == "linearity")
    assert missed.remedies[0].label == "Add a smooth curve: x"
    window.state.perform("Smooth", missed.remedies[0].action)
    open_view(pane, "Results")
    settle()
    theirs = json.loads(SIMULATED.with_suffix(".json").read_text())["cases"]["linear"]
    assert pane.report.table("smooths")["edf"] == pytest.approx(theirs["edf"], abs=1e-4)
    assert [figure.title for figure in pane.report.find(Figure)][:2] == ["s(x)", "s(z)"]


def test_the_example_has_a_curve_that_is_straightened_in_a_click(window, settle):
    pane = show_model(window, settle, HIRE.path, HIRE.formula, family=HIRE.family)
    assert pane.report.table("smooths")["shape"] == ["Curved", "Curved", "Straight"]
    click(pane, "Use a straight line for wind")
    settle()
    assert formula_of(window) == HIRE.formula.replace("s(wind)", "wind")
    assert "wind" in pane.report.table("coefficients")["term"]
    open_view(pane, "Diagnostics")
    settle()
    assert {notice.severity for notice in pane.report.find(Notice)} == {"good"}


def test_a_smooth_of_categories_is_refused_with_a_way_out(window, settle):
    pane = show_model(window, settle, SIMULATED, "y ~ s(x) + s(g)")
    click(pane, "Use the categories")
    settle()
    assert formula_of(window) == "y ~ s(x) + g"

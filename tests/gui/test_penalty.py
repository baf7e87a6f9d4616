from math import log10

import pandas as pd
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit
from scipy.special import logit

from core.models.penalised import tuning
from core.models.spec import Folds
from resources.examples import EXAMPLES
from tests.gui.panes.builder.conftest import User
from tests.gui.reports import LEFT, PLAIN, pixel
from tests.gui.test_classification import field, plot_named, type_into
from tests.gui.using import click, open_view

(HOSPITAL,) = (example for example in EXAMPLES if example.family == "binomial")


def open_tab(window, title):
    open_view(window.workspace.analyses, title)


@pytest.fixture
def user(window, qtbot, settle):
    click(window.welcome, HOSPITAL.title)
    settle()
    user = User(qtbot, window.workspace.builder, window.state)
    user.click(user.option("Penalty"))
    user.choose("Lasso")
    settle()
    return user


def test_dragging_lambda_moves_both_lines_and_does_not_tune_again(
    window, user, settle, monkeypatch
):
    pane = window.workspace.analyses
    open_tab(window, "Penalty")
    settle()
    best = pane.report.table("lambdas")["lambda"][0]
    monkeypatch.setattr(tuning, "divide", None)
    plot = plot_named(pane, "coefficient_path")
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, pixel(plot, log10(best), 0))
    QTest.mouseMove(plot.viewport(), pixel(plot, log10(0.03), 0))
    settle()
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, pixel(plot, log10(0.03), 0))
    strength = user.spec.penalty.strength
    assert strength == pytest.approx(0.03, rel=0.1)
    assert plot_named(pane, "cross_validation").figure.marks[-1].value == strength
    assert float(field(pane, QLineEdit, "Lambda").text()) == strength
    window.state.undo()
    assert user.spec.penalty.strength is None


def test_a_huge_lambda_leaves_the_base_rate_and_then_an_unpenalised_term(window, user, settle):
    pane = window.workspace.analyses
    open_tab(window, "Penalty")
    settle()
    type_into(pane, "Lambda", "5")
    open_tab(window, "Results")
    settle()
    frame = pd.read_csv(HOSPITAL.path)[list(user.spec.columns)].dropna()
    intercept, *slopes = pane.report.table("coefficients")["estimate"]
    assert intercept == pytest.approx(logit((frame.readmitted == "Yes").mean()))
    assert not any(slopes)
    user.change_term("age", "Leave unpenalised")
    settle()
    table = pane.report.table("coefficients")
    kept = [term for term, value in zip(table["term"], table["estimate"], strict=True) if value]
    assert kept == ["(Intercept)", "age"]


def test_a_fold_column_leaves_the_predictors(window, user, qtbot, settle):
    user.click(user.option("Folds"))
    user.choose("From a column")
    qtbot.waitUntil(lambda: user.popup is not None)
    user.pick("diagnosis")
    settle()
    assert user.spec.folds == Folds("column", column="diagnosis")
    assert "diagnosis" not in user.spec.main.predictors
    assert (
        "folds from “diagnosis”" in window.workspace.analyses.report.table("coefficients").notes[0]
    )

"""Run by test_extending.py, in a copy of the program that has the three additions."""

import json
import runpy

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from PySide6.QtWidgets import QFileDialog, QMenu
from scipy import stats

from core.cli import main
from core.views import views_of
from gui.dialogs.export import ExportDialog
from tests.gui.using import click, open_view

TITLE = "The lowest and highest fitted values"


@pytest.fixture
def theirs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    x = random.normal(size=200)
    frame = pd.DataFrame({"y": random.wald(np.exp(1 + 0.3 * x), 20), "x": x})
    frame.to_csv("waits.csv", index=False)
    family = sm.families.InverseGaussian(sm.families.links.Log())
    return smf.glm("y ~ x", frame, family=family).fit(tol=1e-12)


def test_the_command_line_and_the_scripts(theirs, tmp_path):
    fit = ["fit", "waits.csv", "y ~ x", "--family", "inverse_gaussian"]
    assert main([*fit, "-o", "fit.json", "--save", "waits.fitbench"]) == 0
    tables = json.loads((tmp_path / "fit.json").read_text())["tables"]
    for key, expected in (("estimate", theirs.params), ("std_error", theirs.bse)):
        assert [row[key] for row in tables["coefficients"]] == pytest.approx(list(expected), 1e-5)
    assert tables["extremes"][1]["fitted"] == pytest.approx(theirs.mu.max())

    assert main(["report", "waits.fitbench", "-o", "report.titles"]) == 0
    assert TITLE in (tmp_path / "report.titles").read_text()

    for name in ("again.R", "again.py"):
        assert main(["script", "waits.fitbench", name]) == 0
    assert 'family = inverse.gaussian("log")' in (tmp_path / "again.R").read_text()
    shape = theirs.nobs / theirs.deviance
    expected = stats.invgauss.logpdf(theirs.model.endog, theirs.mu / shape, scale=shape).sum()
    assert runpy.run_path("again.py")["log_likelihood"] == pytest.approx(expected)
    assert tables["summary"][0]["log_likelihood"] == pytest.approx(expected)


def test_the_window(theirs, window, settle, tmp_path, monkeypatch):
    window.files.open(tmp_path / "waits.csv")
    settle()
    window.state.predictors_requested.emit(["y", "x"])
    click(window.workspace.builder, "Family")
    menu = window.workspace.builder.findChild(QMenu)
    next(each for each in menu.actions() if each.text() == "Inverse Gaussian").trigger()
    menu.close()
    pane = window.workspace.analyses
    for view in views_of(window.state.current.analysis):
        open_view(pane, view.title)
        settle()
        assert pane.report, view.title
    open_view(pane, "Extremes")
    settle()
    assert pane.report.table("extremes")["fitted"][0] == pytest.approx(theirs.mu.min())

    window.commands.export.trigger()
    dialog = window.findChild(ExportDialog)
    dialog.format.setCurrentText("Titles (.titles)")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    click(dialog, "Export…")
    settle()
    assert TITLE in (tmp_path / "out.titles").read_text()

import numpy as np
import pytest
import statsmodels.formula.api as smf

from core.options import Model
from core.report.blocks import Absent, Notice
from core.report.controls import NewAnalysis
from tests.gui.using import click
from tests.modelling import spec_of
from tests.outcomes import with_outcomes

FRAME = with_outcomes().assign(yes=lambda frame: frame.yes * (frame.g != "g0002"))


@pytest.fixture
def show(window, settle, tmp_path):
    FRAME.to_csv(tmp_path / "outcomes.csv", index=False)
    window.files.open(tmp_path / "outcomes.csv")
    settle()

    def shown(formula, family):
        model = Model(spec_of(FRAME, formula, family=family))
        window.state.perform("New model", NewAnalysis(model))
        settle()
        return window.workspace.analyses

    return shown


def codes(pane):
    return [notice.code for notice in pane.report.find(Notice)]


def test_one_click_takes_separation_to_firths_estimates(show, settle):
    pane = show("yes ~ g", "binomial")
    assert isinstance(pane.report.table("coefficients")["ratio"][2], Absent)
    click(pane, "Use Firth's method")
    settle()
    events = FRAME.groupby("g").yes.sum().to_numpy()
    odds = (events + 0.5) / (50 - events + 0.5)
    assert pane.report.table("coefficients")["ratio"][1:] == pytest.approx(odds[1:] / odds[0])
    assert "separation" not in codes(pane)


def test_one_click_takes_overdispersion_to_the_negative_binomial(show, settle):
    pane = show("wide ~ a + b", "poisson")
    click(pane, "Use negative binomial")
    settle()
    alpha = smf.negativebinomial("wide ~ a + b", FRAME).fit(disp=0, maxiter=200).params.alpha
    assert np.allclose(pane.report.table("summary")["theta"], 1 / alpha, rtol=1e-3)
    assert "overdispersion" not in codes(pane)

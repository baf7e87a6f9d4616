import numpy as np
import pandas as pd
import pytest
from statsmodels.api import MNLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel

from core.data.steps import EditLevels
from core.options import Model
from core.report.blocks import Notice
from core.report.controls import NewAnalysis
from core.report.figures import Figure, Line
from resources.examples import EXAMPLES
from tests.gui.using import click, open_view
from tests.modelling import spec_of

RATINGS, TRAVEL = (
    next(each for each in EXAMPLES if each.family == name) for name in ("ordinal", "multinomial")
)


@pytest.fixture
def show(window, settle):
    def run(example, **options):
        window.files.open(example.path)
        settle()
        spec = spec_of(window.state.data.names, example.formula, **options)
        window.state.perform("New model", NewAnalysis(Model(spec)))
        settle()
        return window.workspace.analyses

    return run


def test_ratings_are_put_in_order_plotted_checked_and_reversed(show, settle):
    pane, frame = show(RATINGS, family="ordinal"), pd.read_csv(RATINGS.path)
    order = ["Poor", "Fair", "Good", "Excellent"]
    x = np.column_stack([frame.wait_minutes, frame.visit == "Walk-in", frame.age])
    model = OrderedModel(frame.rating.map(order.index).to_numpy(), x, distr="logit")
    theirs = model.fit(method="newton", disp=0).params[:3]
    assert pane.report.table("coefficients")["estimate"] == pytest.approx(theirs, abs=1e-5)
    marks = pane.report.find(Figure)[0].marks
    assert [mark.name for mark in marks if isinstance(mark, Line)] == order
    click(pane, "Reverse it")
    settle()
    assert pane.report.table("coefficients")["estimate"] == pytest.approx(-theirs, abs=1e-5)
    open_view(pane, "Diagnostics")
    settle()
    assert pane.report.table("proportional_odds")["df"] == [6, 2, 2, 2]
    assert {notice.severity for notice in pane.report.find(Notice)} == {"good"}


def test_an_unknown_order_is_asked_for_and_a_wrong_one_leads_to_multinomial(show, settle):
    pane, frame = show(TRAVEL, family="ordinal"), pd.read_csv(TRAVEL.path)
    for answer in ("Car", "Bicycle", "Bus"):
        click(pane, answer)
        settle()
    assert pane.report.table("thresholds")["threshold"][-1] == "Bus | Train"
    click(pane, "Use a multinomial model")
    settle()
    x = np.column_stack([np.ones(len(frame)), frame.distance_km, frame.parking == "Paid"])
    y = frame.travel.map(["Car", "Bicycle", "Bus", "Train"].index).to_numpy()
    theirs = MNLogit(y, x).fit(disp=0).params.T.ravel()
    assert pane.report.table("coefficients")["estimate"] == pytest.approx(theirs, abs=1e-6)


def test_the_baseline_follows_a_merge_of_levels(window, show, settle):
    pane = show(TRAVEL, family="multinomial", order=("Train",))
    window.state.perform("Merge", EditLevels("travel", (("Public", ("Bus", "Train")),)))
    settle()
    assert pane.report.table("coefficients")["comparison"][0] == "Bicycle vs Public"

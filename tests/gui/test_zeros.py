import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from core.options import Model
from core.project.starting import example_document
from core.report.blocks import Notice
from core.report.controls import NewAnalysis
from core.report.figures import Figure
from resources.examples import EXAMPLES
from tests.gui.using import click, open_view
from tests.modelling import spec_of

FISH = next(each for each in EXAMPLES if each.title == "Fish caught")
FRAME = pd.read_csv(FISH.path)


@pytest.fixture
def show(window, settle):
    def run(spec):
        window.files.open(FISH.path)
        settle()
        window.state.perform("New model", NewAnalysis(Model(spec)))
        settle()
        return window.workspace.analyses

    return run


def test_the_example_gives_both_parts_and_passes_its_checks(show, settle):
    pane = show(example_document(FISH).entries[0].analysis.spec)
    x = sm.add_constant(np.column_stack([FRAME.adults, FRAME.bait == "Live"]))
    z = sm.add_constant(np.column_stack([FRAME.children, FRAME.camping == "Yes"]))
    model = sm.ZeroInflatedNegativeBinomialP(FRAME.fish.values, x, z, exposure=FRAME.hours.values)
    theirs = model.fit(disp=0, maxiter=200).params
    for name, expected in (("zero_coefficients", theirs[:3]), ("coefficients", theirs[3:6])):
        assert pane.report.table(name)["estimate"] == pytest.approx(expected, abs=1e-3)
    open_view(pane, "Diagnostics")
    settle()
    assert pane.report.find(Figure)[0].name == "rootogram"
    assert {notice.severity for notice in pane.report.find(Notice)} == {"good"}


def test_remedies_lead_from_many_zeros_to_a_negative_binomial_hurdle(window, show, settle):
    pane = show(spec_of(FRAME, "fish ~ adults + children", family="poisson"))
    click(pane, "Use a hurdle model")
    settle()
    logistic = smf.logit("I(1 * (fish > 0)) ~ adults + children", FRAME).fit(disp=0)
    table = pane.report.table("zero_coefficients")
    assert table["ratio"] == pytest.approx(np.exp(logistic.params).tolist())
    click(pane, "Use negative binomial")
    settle()
    assert window.state.current.analysis.spec.zeros.kind == "hurdle"
    assert pane.report.table("summary")["theta"][0] > 0
    assert not pane.report.find(Notice)


def test_saved_predictions_are_the_expected_counts_of_both_parts(window, show, settle):
    pane = show(example_document(FISH).entries[0].analysis.spec)
    open_view(pane, "Diagnostics")
    settle()
    click(pane, "Add to the data")
    for title in ("Add predictions", "Add fitted values"):
        click(pane, title)
        settle()
    predicted = window.state.data["predicted"].values
    assert predicted == pytest.approx(window.state.data["fitted"].values)
    assert predicted.mean() == pytest.approx(FRAME.fish.mean(), rel=0.03)

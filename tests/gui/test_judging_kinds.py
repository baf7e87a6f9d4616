import pytest
import statsmodels.formula.api as smf

from core.options import Model
from core.report.blocks import Notice
from core.report.controls import NewAnalysis
from tests.gui.test_classification import table_named
from tests.gui.using import click, open_view, press
from tests.kinds import FRAME, GIVEN, SPECS, spec


@pytest.fixture
def show(window, settle, tmp_path):
    FRAME.to_csv(tmp_path / "kinds.csv", index=False)
    window.files.open(tmp_path / "kinds.csv")
    settle()

    def shown(own, title="Results"):
        window.state.perform("New model", NewAnalysis(Model(own)))
        settle()
        open_view(window.workspace.analyses, title)
        settle()
        return window.workspace.analyses

    return shown


def test_a_count_model_is_taken_with_one_click_and_undone_with_another(window, show, settle):
    pane = show(own := spec("visits ~ x", family="poisson", folds=GIVEN), "Count models")
    aic = pane.report.table("count_models")["aic"]
    assert aic[0] == pytest.approx(smf.poisson("visits ~ x", FRAME).fit(disp=False).aic)
    click(pane, "Use hurdle negative binomial")
    settle()
    table = pane.report.table("count_models")
    assert table["label"][-1].endswith("(this model)") and table["aic"] == pytest.approx(aic)
    press(window, "Ctrl+Z")
    settle()
    assert window.state.current.analysis.spec == own


def test_an_ordinal_model_is_validated_with_a_confusion_table(show):
    table = table_named(show(SPECS["ordinal"], "Validate"), "confusion").table
    assert dict(zip(table["observed"], table["total"], strict=True)) == dict(
        FRAME.rating.value_counts()
    )


def test_compare_says_that_it_left_reml(window, show, settle):
    show(spec("score ~ x + (1 | site)"))
    pane = show(spec("score ~ x + arm + (1 | site)"))
    click(window, "Compare")
    settle()
    assert "refitted_by_ml" in [notice.code for notice in pane.report.find(Notice)]


def test_an_additive_model_of_events_is_classified(show):
    table = show(SPECS["additive"], "Classification").report.table("confusion")
    assert list(table["total"]) == [sum(FRAME.won == "yes"), sum(FRAME.won == "no")]

"""From a raw file of simulated loans to next month's scores, with statsmodels' numbers beside."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from core.data.steps import Compute
from core.formula.parser import parse_expression
from core.formula.terms import parse_formula
from core.models.spec import ModelSpec
from gui.dialogs.prepare import data_actions
from tests.gui.test_hospital_story import Analyst
from tests.gui.using import click, dialog


def loans(count, first):
    random = np.random.default_rng(first)
    score = random.normal(680, 60, count).round()
    bad = random.random(count) < 1 / (1 + np.exp(1.5 + 0.02 * (score - 680)))
    return pd.DataFrame(
        {
            "loan": np.arange(first, first + count),
            "day": pd.date_range("2024-01-01", periods=count),
            "score": score,
            "purpose": random.choice(["car", "debt", "home"], count, p=[0.2, 0.6, 0.2]),
            "calls": random.poisson(np.where(bad, 4, 0.15)),
            "bad": bad.astype(int),
        }
    )


PAST = loans(500, 100_000)


@pytest.fixture
def analyst(window, settle, tmp_path):
    raw = PAST.assign(score=PAST.score.where(PAST.index != 7, -999))
    pd.concat([raw, raw.iloc[[3, 9]]]).to_csv(tmp_path / "loans.csv", index=False)
    window.files.open(tmp_path / "loans.csv")
    settle()
    click(window.workspace.import_bar, "Exclude them")
    settle()
    spec = ModelSpec(*parse_formula("bad ~ score + purpose + calls", [*PAST]), family="binomial")
    window.state.perform("Build", spec)
    settle()
    return Analyst(window, settle)


def test_the_notices_of_a_raw_file_go_once_dealt_with(analyst):
    assert np.flatnonzero(~analyst.window.state.data.in_use()).tolist() == [500, 501]
    assert analyst.window.workspace.import_bar.all_notices.text() == "1 notice"  # of the -999
    analyst.tab("Model card")
    assert "Preparation: Count -999 as missing in score." in analyst.words


def test_a_test_set_by_date_starts_from_the_dates(analyst, qtbot):
    window = analyst.window
    next(x for x in data_actions(window.state, window) if "Test Set" in x.text()).trigger()
    form = dialog().form
    assert dialog().focusWidget() is form.method
    QTest.keyClick(form.method, Qt.Key.Key_End)
    assert (form.column.currentText(), form.start.text()) == ("day", f"{PAST.day[399]:%F}")
    qtbot.waitUntil(lambda: "Puts 101 of 502 rows aside" in dialog().message.text())
    click(dialog(), "OK")
    analyst.tab("Validate")
    buttons = analyst.pane.findChildren(QPushButton)
    (button,) = (x for x in buttons if x.text().startswith("Evaluate on"))
    button.setFocus()
    analyst.click("Evaluate on the test set")
    assert window.focusWidget().focusPolicy() == Qt.FocusPolicy.NoFocus  # no far control


def test_a_leak_is_removed_and_a_new_level_scored(analyst, tmp_path):
    analyst.tab("Validate")
    assert "“calls” alone" in analyst.notices["gives_outcome_away"]
    analyst.click("Remove calls")
    assert "gives_outcome_away" not in analyst.notices
    analyst.tab("Model card")
    analyst.click("Freeze this model")
    new = loans(40, 200_000).drop(columns=["calls", "bad"])
    new.loc[[2, 5], "purpose"] = "solar"
    new.to_csv(tmp_path / "new.csv", index=False)
    analyst.click("Score a file…", tmp_path / "new.csv")
    assert "rows 3 and 6" in analyst.notices["not_predicted"]
    analyst.click("Score them as “debt”")
    analyst.click("Highest first")
    analyst.click("Save these predictions…", tmp_path / "scored.csv")

    peer = smf.logit("bad ~ score + purpose", PAST.drop(7)).fit(disp=0)
    expected = peer.predict(new.replace("solar", "debt")).sort_values(
        ascending=False, kind="stable"
    )
    saved = pd.read_csv(tmp_path / "scored.csv", dtype={"loan": str})
    assert list(saved)[:3] == ["Row", "loan", "Probability"]
    assert saved.loan.tolist() == new.loan[expected.index].astype(str).tolist()
    np.testing.assert_allclose(saved.Probability, expected, rtol=1e-6)
    assert saved.Note[saved.purpose == "solar"].str.contains("Took purpose as debt").sum() == 2
    assert "solar" in analyst.tab("Drift").table("drift")["new_levels"]
    analyst.tab("Scores")
    analyst.click("Leave them unscored")
    assert "scored 38 rows" in analyst.words


@pytest.mark.parametrize("tab", ["Classification", "Validate"])
def test_a_leak_that_separates_the_outcomes_is_named_too(analyst, tab):
    state = analyst.window.state
    state.perform("Compute", Compute(parse_expression("bad * 100", state.data.names), "loss"))
    analyst.settle()
    spec = ModelSpec(*parse_formula("bad ~ score + loss", state.data.names), family="binomial")
    state.perform("Build", spec)
    analyst.tab(tab)
    assert "“loss” alone" in analyst.notices["gives_outcome_away"]


def test_a_prediction_stands_above_many_fields(analyst):
    state, names = analyst.window.state, [f"wave_{number}" for number in range(1, 14)]
    for number, name in enumerate(names, 1):
        state.perform("Compute", Compute(parse_expression(f"sin({number} * loan)", ["loan"]), name))
    state.perform(
        "Build", ModelSpec(*parse_formula(f"score ~ {'+'.join(names)}", ["score", *names]))
    )
    assert analyst.tab("Predict").blocks[1].text.startswith("For these values")


def test_a_rare_level_does_not_lead_the_reading_of_effects(window, settle, tmp_path):
    random = np.random.default_rng(4)
    frame = pd.DataFrame(random.normal(size=(2000, 3)), columns=["a", "b", "noise"])
    frame["purpose"] = ["wedding"] * 4 + ["car", "debt"] * 998
    frame["y"] = frame.eval("2 * a + b + noise") + 8 * (frame.purpose == "wedding")
    frame.to_csv(tmp_path / "rare.csv", index=False)
    window.files.open(tmp_path / "rare.csv")
    settle()
    window.state.perform("Build", ModelSpec(*parse_formula("y ~ purpose + a + b", [*frame])))
    analyst = Analyst(window, settle)
    analyst.tab("Effects")
    assert "varies most with a and b" in analyst.words

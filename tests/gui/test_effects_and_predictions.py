import numpy as np
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit

from core.options import Model
from core.report.blocks import Notice
from core.report.controls import NewAnalysis
from gui.widgets.plots.plot import Plot
from tests.core.models.test_predicting import FOLDER, NEW, SPECS, R
from tests.gui.using import click, open_view, pick_file
from tests.modelling import simulated, spec_of

FORMULA = "y ~ a * h + b"


@pytest.fixture
def frame():
    return simulated(120).round(4)


@pytest.fixture
def tab(window, settle, frame, tmp_path):
    frame.to_csv(tmp_path / "plots.csv", index=False)
    window.files.open(tmp_path / "plots.csv")
    settle()
    window.state.perform("New model", NewAnalysis(Model(spec_of(frame, FORMULA))))
    settle()
    pane = window.workspace.analyses

    def opened(title):
        open_view(pane, title)
        settle()
        return pane

    return opened


def field(pane, kind, label):
    return next(w for w in pane.findChildren(kind) if w.isVisible() and w.accessibleName() == label)


def type_in(pane, label, text):
    line = field(pane, QLineEdit, label)
    line.selectAll()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)


def test_effects_need_no_clicks_and_one_choice_gives_simple_slopes(window, tab, settle, frame):
    pane = tab("Effects")
    titles = {plot.figure.title for plot in pane.findChildren(Plot) if plot.isVisible()}
    assert titles == {"a by h", "a", "h", "b"}
    QTest.keyClick(field(pane, QComboBox, "Show"), Qt.Key.Key_Down)
    settle()
    slopes = smf.ols("y ~ h + h:a + b", frame).fit().params.filter(like=":a").to_numpy()
    assert pane.report.table("simple_slopes:a by h")["estimate"] == pytest.approx(slopes)
    window.state.undo()
    settle()
    assert pane.report.table("marginal_effects").row_count == 4


def test_typing_a_value_predicts_for_it_and_warns_beyond_the_data(tab, settle, frame):
    pane = tab("Predict")
    for name, text in (("a", "40"), ("b", "5"), ("b", "five")):
        type_in(pane, name, text)
        settle()
    case = frame.head(1).assign(a=40, b=5, h=frame.h.mode()[0])
    expected = smf.ols(FORMULA, frame).fit().predict(case).to_numpy()
    assert pane.report.table("cases")["prediction"] == pytest.approx(expected)
    assert [notice.code for notice in pane.report.find(Notice)] == ["extrapolation"]
    click(pane, "Add a case")
    settle()
    assert pane.report.table("cases")["prediction"] == pytest.approx(np.repeat(expected, 2))


def test_a_file_is_predicted_row_by_row(tab, settle, frame, tmp_path):
    pane, new = tab("Predict"), frame[["a", "b", "h"]].head(5).copy()
    new.loc[4, "h"] = "unheard of"
    new.to_csv(tmp_path / "new.csv", index=False)
    click(pane, "Predict for a file…")
    pick_file(tmp_path / "new.csv")
    settle()
    table = pane.report.table("predictions")
    expected = smf.ols(FORMULA, frame).fit().fittedvalues[:4].to_numpy()
    assert table["prediction"][:4] == pytest.approx(expected)
    assert "unheard of" in table["note"][4]
    click(pane, "Type values instead")
    settle()
    assert pane.report.table("cases").row_count == 1


@pytest.fixture
def of_kind(window, settle):
    def start(name, title):
        window.files.open(FOLDER / "predictions.csv")
        settle()
        window.state.perform("New model", NewAnalysis(Model(SPECS[name])))
        settle()
        open_view(window.workspace.analyses, title)
        settle()
        return window.workspace.analyses

    return start


def choose(pane, settle, label, option):
    box = field(pane, QComboBox, label)
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(option), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    settle()


def test_choosing_a_known_group_gives_its_own_prediction(of_kind, settle):
    pane = of_kind("mixed", "Predict")
    type_in(pane, "x", "4")
    settle()
    choose(pane, settle, "arm", "a")
    new = pane.report.table("cases")
    choose(pane, settle, "school", "school03")
    choose(pane, settle, "class", "k2")
    known = pane.report.table("cases")
    assert (new["group_status"][0], known["group_status"][0]) == ("New", "Known")
    assert known["prediction"][0] == pytest.approx(R["mixed"]["predicted"][0], rel=1e-5)
    assert new["conf_high"] - new["conf_low"] > known["conf_high"] - known["conf_low"]


def test_one_level_can_be_shown_alone_and_a_frozen_model_scores_them_all(
    of_kind, window, settle, tmp_path
):
    pane = of_kind("ordinal", "Effects")
    choose(pane, settle, "Effect on", "g4")
    found = pane.report.table("marginal_effects")["estimate"]
    assert found == pytest.approx(R["ordinal"]["changes"][3::4], abs=1e-6)
    open_view(window.workspace.analyses, "Model card")
    settle()
    click(pane, "Freeze this model")
    settle()
    NEW.assign(grade=["g1", "g4", "g3"]).to_csv(tmp_path / "new.csv", index=False)
    click(pane, "Score a file…")
    pick_file(tmp_path / "new.csv")
    settle()
    assert list(pane.report.table("predictions")["prediction"]) == R["ordinal"]["likeliest"]
    open_view(window.workspace.analyses, "History")
    settle()
    assert pane.report.table("runs")["observed"] == pytest.approx([2 / 3])

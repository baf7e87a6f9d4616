"""The tutorial's story, by mouse and keys, with scikit-learn's numbers beside it."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from core.project.storage import load_project
from core.report.blocks import Notice, Text
from core.report.figures import Figure
from resources.examples import LATER_PATIENTS
from tests.gui.panes.builder.conftest import User
from tests.gui.test_penalty import HOSPITAL, open_tab
from tests.gui.using import click, pick_file, press

SPRING, AUTUMN = LATER_PATIENTS
PREDICTORS = ["age", "prior_admissions", "medications", "length_of_stay", "diagnosis"]


class Analyst:
    def __init__(self, window, settle):
        self.window, self.settle = window, settle

    @property
    def pane(self):
        return self.window.workspace.analyses

    @property
    def words(self):
        return "\n".join(text.text for text in self.pane.report.find(Text))

    @property
    def notices(self):
        return {notice.code: notice.message for notice in self.pane.report.find(Notice)}

    def tab(self, title):
        open_tab(self.window, title)
        self.settle()
        return self.pane.report

    def field(self, kind, label):
        shown = (widget for widget in self.pane.findChildren(kind) if widget.isVisible())
        return next(widget for widget in shown if widget.accessibleName() == label)

    def choose(self, label, option):
        box = self.field(QComboBox, label)
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(option), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def type(self, kind, label, text):
        """It is entered when the focus moves on."""
        self.window.activateWindow()
        self.settle()
        assert QTest.qWaitForWindowActive(self.window)
        field = self.field(kind, label)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        field.clearFocus()

    def click(self, label, path=None):
        click(self.pane, label)
        if path:
            pick_file(path)
        self.settle()


def peer(training, strength):
    """The lasso on standardised columns, with gaps filled by the training median."""

    def design(frame):
        columns = frame[PREDICTORS].fillna({"medications": training.medications.median()})
        return pd.get_dummies(columns, drop_first=True, dtype=float)

    x = design(training)
    mean, spread = x.mean(), x.std(ddof=0)
    model = LogisticRegression(
        C=1 / (strength * len(x)), l1_ratio=1, solver="saga", tol=1e-10, random_state=0
    ).fit((x - mean) / spread, training.readmitted == "Yes")
    return lambda frame: model.predict_proba((design(frame) - mean) / spread)[:, 1]


@pytest.fixture
def analyst(window, settle):
    click(window.welcome, HOSPITAL.title)
    settle()
    return Analyst(window, settle)


def test_a_hospital_predicts_readmission_and_watches_its_model(
    analyst, window, qtbot, settle, tmp_path
):
    patients, spring, autumn = map(pd.read_csv, (HOSPITAL.path, SPRING, AUTUMN))
    analyst.tab("Validate")
    analyst.choose("Put aside", "The latest 20% by discharge_date")
    is_training = window.state.data.in_use()
    training, test = patients[is_training], patients[~is_training]
    assert training.discharge_date.max() < test.discharge_date.min()

    builder = User(qtbot, window.workspace.builder, window.state)
    for option, choice in (("Missing", "Fill in"), ("Penalty", "Lasso")):
        builder.click(builder.option(option))
        builder.choose(choice)
        settle()
    risk = peer(training, analyst.tab("Penalty").table("lambdas")["lambda"][0])

    analyst.tab("Validate")
    analyst.choose("Flag by", "Capacity: a number of cases")
    analyst.choose("Per", "Month")
    analyst.type(QLineEdit, "At most", "12")
    settle()
    analyst.choose("Subgroups by", "sex")
    validated = analyst.pane.report.table("validation")
    threshold, months = validated["threshold"][0], len(set(training.discharge_date.str[:7]))
    assert validated["n"][0] == len(training)
    assert validated["share_flagged"][0] * len(training) / months == pytest.approx(12, abs=0.5)
    assert analyst.pane.report.table("subgroups")["n"] == training.groupby("sex").size().tolist()

    analyst.click("Evaluate on the test set")
    tested = analyst.pane.report.table("test")["auc"][0]
    assert tested == pytest.approx(roc_auc_score(test.readmitted == "Yes", risk(test)), abs=1e-3)

    analyst.tab("Model card")
    analyst.click("Write down its intended use")
    analyst.type(QPlainTextEdit, "Purpose", "Calls for <b>patients</b> & carers")
    analyst.type(QLineEdit, "Name", "Winter")
    analyst.click("Freeze this model")  # before the report has caught up with the typing
    card = analyst.tab("Model card")
    assert "“Winter”, as it was frozen" in analyst.words
    assert "Purpose: Calls for <b>patients</b> & carers" in analyst.words
    assert "Looks at the test set: 1 " in analyst.words
    assert card.table("card_subgroups").row_count == 2
    analyst.click("Export as a project without rows…", tmp_path / "shared")

    analyst.tab("Scores")
    analyst.click("Score a file…", SPRING)
    scores = analyst.pane.report.table("predictions")
    np.testing.assert_allclose(scores["prediction"], risk(spring), atol=1e-4)
    assert "drift" not in analyst.notices
    analyst.click("Save these predictions…", tmp_path / "calls")
    calls = pd.read_csv(tmp_path / "calls.csv")
    assert (calls.Flagged == "Yes").tolist() == (risk(spring) >= threshold).tolist()
    assert calls.discharge_date.tolist() == spring.discharge_date.tolist()

    analyst.tab("Performance")
    analyst.choose("Decisions taken", "called")
    analyst.click("Score another file…", AUTUMN)
    overridden = (risk(autumn) >= threshold) != (autumn.called == "Yes")
    assert f"{overridden.sum()} of 300 decisions" in analyst.words
    analyst.tab("Drift")
    assert [name for name in PREDICTORS if f"“{name}”" in analyst.notices["drift"]] == ["age"]
    history = analyst.tab("History")
    aucs = [roc_auc_score(later.readmitted == "Yes", risk(later)) for later in (spring, autumn)]
    assert history.table("runs")["auc"] == pytest.approx(aucs, abs=1e-3)
    assert "history_drift" in [figure.name for figure in history.find(Figure)]

    while window.state.history.undo_label:
        window.state.undo()
    settle()
    assert window.files.modified  # the record alone is left, and is still to be saved
    press(window, "Ctrl+S")
    pick_file(tmp_path / "hospital")
    settle()
    record = load_project(tmp_path / "hospital.fitbench").record
    assert (record.names, len(record.looks), len(record.runs)) == (["Winter"], 1, 2)

    window.files.open(tmp_path / "shared.fitbench")
    settle()
    assert window.state.data.row_count == 0
    assert "“prior_admissions”" in analyst.words
    analyst.click("Score a file…", AUTUMN)
    shared = analyst.pane.report.table("predictions")["prediction"]
    np.testing.assert_allclose(shared, risk(autumn), atol=1e-4)


def test_mistakes_lose_nothing_and_the_record_outlives_a_crash(analyst, window, qtbot, tmp_path):
    errors = []
    window.jobs.failed.connect(lambda error: errors.append(error.message))
    analyst.tab("Model card")
    analyst.click("Freeze this model")
    pd.read_csv(SPRING).drop(columns="age").to_csv(tmp_path / "short.csv", index=False)
    analyst.click("Score a file…", tmp_path / "short.csv")
    assert "no column “age”" in errors.pop()
    assert not window.state.document.record.runs

    window.state.undo()
    analyst.settle()
    analyst.tab("Model card")
    analyst.type(QLineEdit, "Name", "Version 1")
    analyst.click("Freeze this model")
    assert "already named “Version 1”" in errors.pop()

    slot = window.files._autosave.slot
    qtbot.waitUntil(lambda: slot.holds_work, timeout=10_000)
    assert slot.backup.read()[0].record == window.state.document.record

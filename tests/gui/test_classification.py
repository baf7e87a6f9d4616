import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit
from sklearn.metrics import confusion_matrix

from gui.widgets.plots.plot import Plot
from gui.widgets.report.table_body import TableBody
from resources.examples import EXAMPLES
from tests.gui.panes.builder.conftest import User
from tests.gui.reports import LEFT, PLAIN, in_full_view, pixel, turn_wheel
from tests.gui.using import click, open_view

(HOSPITAL,) = (example for example in EXAMPLES if example.family == "binomial")


def reference(formula):
    frame = pd.read_csv(HOSPITAL.path)
    return smf.logit(formula, frame.assign(readmitted=1 * (frame.readmitted == "Yes"))).fit(disp=0)


def plot_named(pane, name):
    return next(plot for plot in pane.page.findChildren(Plot) if plot.figure.name == name)


def table_named(pane, name):
    return next(body for body in pane.page.findChildren(TableBody) if body.table.name == name)


def field(pane, kind, label):
    fields = pane.page.findChildren(kind)
    return next(one for one in fields if one.accessibleName() == label and one.isVisible())


def type_into(pane, label, text):
    line = field(pane, QLineEdit, label)
    line.selectAll()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)


def drop_file(window, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(5, 5), Qt.DropAction.CopyAction, mime, LEFT, PLAIN)
        QApplication.sendEvent(window, event)


def shown_counts(pane):
    table = table_named(pane, "confusion").table
    return np.transpose([table["flagged"], table["not_flagged"]]).tolist()


def true_counts(threshold):
    fit = reference(HOSPITAL.formula)
    return confusion_matrix(fit.model.endog, fit.predict() >= threshold, labels=[1, 0]).tolist()


def hospital_tab(window, settle, title):
    click(window.welcome, HOSPITAL.title)
    settle()
    open_view(window.workspace.analyses, title)
    settle()
    return window.workspace.analyses


@pytest.fixture
def pane(window, settle):
    return hospital_tab(window, settle, "Classification")


def test_the_table_follows_the_dragged_threshold_and_one_undo_takes_it_back(window, pane, settle):
    plot = plot_named(pane, "risk_distribution")
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, pixel(plot, 0.5, 5))
    for place in (0.4, 0.2):
        QTest.mouseMove(plot.viewport(), pixel(plot, place, 5))
        settle()
        threshold = float(field(pane, QLineEdit, "Threshold").text())
        assert threshold == pytest.approx(place, abs=0.005)
        (caught, missed), _ = expected = true_counts(threshold)
        assert shown_counts(pane) == expected
        dot = plot_named(pane, "roc").figure.marks[-1]
        assert dot.y == pytest.approx([caught / (caught + missed)])
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, pixel(plot, 0.2, 5))
    window.state.undo()
    settle()
    assert shown_counts(pane) == true_counts(0.5)


def test_a_typed_threshold_and_a_cell_lead_to_the_missed_patients(window, pane, settle):
    type_into(pane, "Threshold", "30%")
    settle()
    table = table_named(pane, "confusion")
    QTest.mouseClick(table.viewport(), LEFT, PLAIN, table.cell_rect(0, 2).center())
    settle()
    fit = reference(HOSPITAL.formula)
    missed = fit.fittedvalues.index[(fit.model.endog == 1) & (fit.predict() < 0.3)]
    assert np.flatnonzero(window.state.selection).tolist() == list(missed)


def test_a_capacity_is_kept_as_a_rule_when_the_model_changes(window, pane, settle):
    QTest.keyClick(field(pane, QComboBox, "Flag by"), Qt.Key.Key_Down)
    settle()
    type_into(pane, "At most", "200")
    settle()
    before = pane.report.table("classification")["threshold"]
    assert sum(pane.report.table("confusion")["flagged"]) == 200
    window.state.predictors_requested.emit(["deprivation"])
    settle()
    assert pane.report.table("classification")["threshold"] != before
    assert sum(pane.report.table("confusion")["flagged"]) == 200


def test_from_the_file_to_odds_ratios_and_calibration_in_15_gestures(window, qtbot, settle):
    predictors = ["age", "prior_admissions", "medications", "length_of_stay", "diagnosis", "sex"]
    gestures = []

    def gesture(act, *arguments):
        gestures.append(act)
        act(*arguments)
        settle()

    def double_click(name):
        variables = window.workspace.variables.list
        row = variables.model().index(window.state.data.names.index(name), 0)
        for act in (QTest.mouseClick, QTest.mouseDClick):
            act(variables.viewport(), LEFT, PLAIN, variables.visualRect(row).center())

    gesture(drop_file, window, HOSPITAL.path)
    for name in ("readmitted", *predictors):
        gesture(double_click, name)
    user = User(qtbot, window.workspace.builder, window.state)
    gesture(user.click_chip, "age")
    gesture(user.click_chip, "medications")
    gesture(user.click, user.page.predictors.interact_button)

    pane = window.workspace.analyses
    page, table = pane.page.page.viewport(), table_named(pane, "coefficients")
    assert in_full_view(page, table)
    (forest,) = (
        plot for plot in pane.page.findChildren(Plot) if "Odds ratios" in plot.figure.title
    )
    while not (in_full_view(page, forest) and in_full_view(page, plot_named(pane, "calibration"))):
        assert len(gestures) < 15
        gesture(turn_wheel, page, page.rect().center(), -3)
    expected = reference(f"readmitted ~ {' + '.join(predictors)} + age:medications")
    assert "ratio" in [field.key for field in table.table.shown_fields]
    assert sorted(table.table["ratio"]) == pytest.approx(sorted(np.exp(expected.params)))

"""From an untidy file to a correlation and a simple regression."""

import numpy as np
import pytest

from core.options import Correlation
from core.report.blocks import Figure, Section, Table, Text
from core.report.controls import NewAnalysis
from gui.panes.builder.pane import ModelPage
from tests.gui.using import click, open_view

HOURS = [1, 2, 3, 4, 5, 6, 7, 8]
MARKS = [52, 55, 61, "absent", 66, 74, 73, 81]


@pytest.fixture
def pane(window, settle, tmp_path):
    rows = [f"{at},{x},{y}" for at, (x, y) in enumerate(zip(HOURS, MARKS, strict=True), 1)]
    path = tmp_path / "class.csv"
    path.write_text("\n".join(["Our class", "", "pupil,hours,mark", *rows, "Average,4.5,66"]))
    window.files.open(path)
    settle()
    return window.workspace.analyses


def regress(window, pane, settle):
    window.state.perform("New", NewAnalysis(Correlation(("hours", "mark"))))
    settle()
    click(pane, "Regress mark on hours")
    settle()


def read_first(report):
    return [block for block in report.blocks if isinstance(block, Text | Table | Figure)]


def test_the_average_row_is_left_out_until_it_is_asked_for(window, pane, settle):
    assert window.state.data["hours"].values.tolist() == HOURS
    click(window, "Keep it")
    settle()
    assert window.state.data["hours"].values.tolist() == [*HOURS, 4.5]


def test_stray_text_can_be_found_in_the_grid(window, pane, settle):
    click(window, "Dismiss notice")
    click(window, "Show it")
    assert np.flatnonzero(window.state.selection).tolist() == [MARKS.index("absent")]


def test_a_correlation_starts_with_its_answer(window, pane, settle):
    window.state.perform("New", NewAnalysis(Correlation(("hours", "mark"))))
    settle()
    assert "very strong positive correlation" in read_first(pane.report)[0].text


def test_the_regression_takes_the_place_of_the_empty_model(window, pane, settle):
    regress(window, pane, settle)
    assert [entry.name for entry in window.state.document.entries] == ["Correlation 1", "Model 1"]


def test_a_simple_regression_starts_with_its_slope_and_repeats_no_test(window, pane, settle):
    regress(window, pane, settle)
    texts = [text.text for text in pane.report.find(Text)]
    assert read_first(pane.report)[1].text.startswith("Where hours is 1 higher, mark is")
    assert len(texts) == len(set(texts))
    assert "Tests of terms" in [section.title for section in pane.report.find(Section)]
    open_view(pane, "Diagnostics")
    settle()
    assert [figure.absent for figure in pane.report.find(Figure)] == [""] * 4


def test_a_new_predictor_comes_into_view_although_options_are_open(window, pane, settle):
    regress(window, pane, settle)
    page = window.findChild(ModelPage)
    click(page, "Options")
    settle()
    bar = page.scroller.verticalScrollBar()
    bar.setValue(bar.maximum())
    assert bar.value() > 0
    window.state.predictors_requested.emit(["pupil"])
    settle()
    assert bar.value() == 0

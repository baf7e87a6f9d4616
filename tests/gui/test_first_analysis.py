"""From an untidy file to a correlation and a simple regression."""

import numpy as np
import pytest

from core.engine import Engine
from core.options import Comparison, Correlation
from core.publishing.composing import Audience, compose
from core.publishing.outline import pieces_of
from core.report.blocks import Figure, Section, Table, Text
from core.report.controls import NewAnalysis
from gui.panes.builder.pane import ModelPage
from tests.gui.using import click, open_view, press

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


def test_all_numeric_columns_do_not_include_the_one_that_counts_rows(window, pane, settle):
    window.state.perform("New", NewAnalysis(Correlation()))
    settle()
    click(window, "All numeric")
    assert window.state.current.analysis.columns == ("hours", "mark")


def test_an_exported_report_keeps_remarks_on_the_file_for_its_end(window, pane, settle):
    regress(window, pane, settle)
    document = window.state.document
    report = compose(Engine(), document, pieces_of(document), Audience())
    assert report.blocks[0].code == "stray_cells"
    assert [block.code for block in report.blocks[-2:]] == ["totals_left_out", "notes_skipped"]


def test_an_answer_that_rests_on_an_outlier_points_to_its_warning(window, settle, tmp_path):
    rows = [f"{x},{(7 * x) % 5}" for x in range(20)]
    (tmp_path / "far.csv").write_text("\n".join(["x,y", *rows, "200,90"]))
    window.files.open(tmp_path / "far.csv")
    settle()
    window.state.perform("New", NewAnalysis(Correlation(("x", "y"))))
    settle()
    assert "Read the warning below" in read_first(window.workspace.analyses.report)[0].text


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


def test_the_focus_does_not_fall_into_the_data_when_the_builder_goes(window, pane, settle):
    regress(window, pane, settle)
    press(window, "Shift")
    window.findChild(ModelPage).predictors.chips.setFocus()
    window.state.perform("New", NewAnalysis(Comparison()))
    settle()
    assert pane.entry_tabs.hasFocus()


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

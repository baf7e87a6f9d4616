"""What is in view, and how much room it has, for each kind of analysis."""

import pandas as pd
import pytest
from msgspec import structs
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton

from tests.gui.using import click, open_view

SIMPLE = ["Results", "Diagnostics", "Effects", "Write-up"]


@pytest.fixture
def example(window, settle):
    window.resize(1280, 680)
    click(window.welcome, "Study hours")
    settle()
    return window


@pytest.fixture
def opened(window, settle, tmp_path):
    def open_table(name="table.csv", **columns):
        pd.DataFrame(columns).to_csv(tmp_path / name, index=False)
        window.resize(1280, 680)
        window.files.open(tmp_path / name)
        settle()
        return window.workspace

    return open_table


def views(window):
    tabs = window.workspace.analyses.view_tabs
    return [tabs.tabText(at) for at in range(tabs.count()) if tabs.tabRect(at).width()]


def test_a_view_from_more_stays_as_a_tab_of_that_model_alone(example, settle):
    pane = example.workspace.analyses
    assert views(example) == SIMPLE
    open_view(pane, "Predict")
    assert pane.view_tabs.tabText(pane.view_tabs.currentIndex()) == "Predict"
    open_view(pane, "Results")
    assert "Predict" in views(example)
    for title in ("Validate", "Model card"):
        open_view(pane, title)
    assert not pane.view_bar.more.isVisible()
    click(example.commands.toolbar, "Model")
    settle()
    assert views(example) == SIMPLE and pane.view_bar.more.isVisible()


def test_a_view_with_work_in_it_is_not_tucked_away(example, settle):
    model = example.state.current.analysis
    validation = structs.replace(model.validation, wanted=True)
    example.state.perform("Validate", structs.replace(model, validation=validation))
    settle()
    assert "Validate" in views(example)


@pytest.mark.parametrize("kind", ["Correlation", "Describe", "Compare"])
def test_results_take_the_room_of_an_idle_builder_and_the_tabs_stay_put(example, settle, kind):
    space = example.workspace
    width, place = space.analyses.width(), space.analyses.entry_tabs.mapToGlobal(QPoint())
    click(example.commands.toolbar, kind)
    settle()
    assert space.analyses.width() > width + 200 and space.notes.isVisible()
    assert space.builder.columns_page.isVisible() == (kind != "Compare")
    assert space.analyses.entry_tabs.mapToGlobal(QPoint()) == place
    example.state.undo()
    settle()
    assert space.builder.isVisible() and space.analyses.width() == width


def test_empty_lists_say_what_a_double_click_will_do(opened, window):
    builder = opened(y=[1.5, 2, 4], x=[1, 2, 3]).builder
    assert "outcome first" in builder.model_page.predictors.chips.hint
    window.state.outcome_requested.emit("y")
    assert "Double-click" in builder.model_page.predictors.chips.hint
    click(window.commands.toolbar, "Describe")
    assert "Every column" in builder.columns_page.chips.hint


@pytest.mark.parametrize(("outcome", "offered"), [("visits", True), ("salary", False)])
def test_poisson_is_not_offered_for_salaries(opened, window, outcome, offered):
    builder = opened(visits=[0, 3, 250], salary=[57800, 91000, 120500]).builder
    window.state.outcome_requested.emit(outcome)
    assert builder.model_page.outcome.suggestion.isVisible() == offered


def test_a_copy_of_model_1_is_model_2(opened, window):
    tabs = opened(y=[1, 2, 4]).analyses.entry_tabs
    tabs.duplicate()
    tabs.duplicate()
    assert [e.name for e in window.state.document.entries] == ["Model 1", "Model 2", "Model 3"]


def test_a_long_account_of_the_file_does_not_clip_the_size_of_the_table(opened):
    summary = opened("survey " * 30 + ".csv", y=[1, 2, 4]).data.bar.summary
    assert summary.width() >= summary.sizeHint().width()


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04" + bytes(50), b"%PDF-1.7"])
@pytest.mark.parametrize("name", ["bad.csv", "bad.xlsx"])
def test_options_are_not_offered_where_none_could_help(window, settle, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    window.files.open(tmp_path / name)
    settle()
    assert name in window.banners.message("error")
    assert not any("Options" in b.text() for b in window.banners.findChildren(QAbstractButton))

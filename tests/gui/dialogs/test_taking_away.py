"""Figures, data and scripts, from the window's menus and buttons to the files."""

import pandas as pd
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from core.data.steps import Filter
from core.formula.parser import parse_expression
from core.options import Model
from core.report.controls import NewAnalysis
from gui.actions import Actions
from gui.dialogs import saving
from gui.dialogs.export_data import DataDialog
from gui.dialogs.export_figure import FigureDialog
from gui.dialogs.scripts import ScriptsDialog
from gui.theme import theme
from gui.widgets.plots.grid import FigureGrid
from tests.modelling import simulated, spec_of


@pytest.fixture
def opened(window, settle, tmp_path):
    frame = simulated(60)
    frame.to_csv(tmp_path / "source.csv", index=False)
    window.files.open(tmp_path / "source.csv")
    settle()
    window.state.perform("Add", NewAnalysis(Model(spec_of(frame, "y ~ a"))))
    settle()
    return window


@pytest.fixture
def choose(monkeypatch, tmp_path):
    """`choose(name)` answers the file dialog. Replacing is refused, and its questions returned."""

    def answer(name):
        asked = []
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        monkeypatch.setattr(saving, "_replace_anyway", lambda risk, _: asked.append(risk))
        return asked

    return answer


def plot_tools(window, qtbot):
    def grids():
        return [grid for grid in window.findChildren(FigureGrid) if grid.isVisible() and grid.plots]

    qtbot.waitUntil(lambda: bool(grids()))
    plot = grids()[0].plots[0]
    plot.pointed_at.emit(plot)
    return grids()[0].tools


def test_a_figure_is_exported_with_its_edits_on_white(
    opened, qtbot, settle, choose, tmp_path, request
):
    theme.apply("dark")
    request.addfinalizer(lambda: theme.apply("light"))
    for name in ("plot", "plot.svg"):
        plot_tools(opened, qtbot).export.click()
        dialog = next(each for each in opened.findChildren(FigureDialog) if each.isVisible())
        settle()
        assert not dialog.preview.pixmap().isNull()
        dialog.texts["Title"].setText("Mine & $yours$")
        dialog.unit.setCurrentText("inches")
        for box, value in zip((*dialog.sides, dialog.dpi), (4, 3, 150), strict=True):
            box.setValue(value)
        assert dialog.pixels.text() == "600 × 450 pixels"
        choose(name)
        dialog.export.click()
        settle()
    with Image.open(tmp_path / "plot.png") as image:
        assert (image.size, image.getpixel((599, 449))) == ((600, 450), (255,) * 4)
    assert "Mine &amp; $yours$" in (tmp_path / "plot.svg").read_text("utf-8")


def test_the_copy_key_copies_a_plot(opened, qtbot, settle):
    QApplication.clipboard().clear()
    plot = plot_tools(opened, qtbot).plot
    plot.setFocus()
    QTest.keyClick(plot, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    settle()
    assert QApplication.clipboard().image().width() > 1000


def test_data_are_exported_as_chosen_and_the_source_is_spared(opened, settle, choose, tmp_path):
    opened.state.perform("Filter", Filter(parse_expression("a > 10", ["a"])))
    settle()
    opened.findChild(Actions).export_data.trigger()
    dialog = opened.findChild(DataDialog)
    kept = int((simulated(60).a > 10).sum())
    assert dialog.rows_in_use.text() == f"Only the {kept} rows in use"
    asked = choose("source")
    dialog.export.click()
    assert "your data came from" in asked[0] and dialog.isVisible()
    dialog.format.setCurrentText("Stata (.dta)")
    dialog.all_rows.click()
    dialog.export.click()
    settle()
    assert pd.read_stata(tmp_path / "source.dta")["left_out"].isna().sum() == kept
    assert len(pd.read_csv(tmp_path / "source.csv")) == 60


def test_a_script_is_shown_copied_and_saved_with_its_data(opened, settle, choose, tmp_path):
    opened.findChild(Actions).scripts.trigger()
    dialog = opened.findChild(ScriptsDialog)
    settle()
    assert "lm(y ~ a, data = d)" in dialog.text.toPlainText()
    dialog.languages.setCurrentIndex(2)
    settle()
    dialog.copy.click()
    assert QApplication.clipboard().text().endswith("data.parquet' 'y ~ a'\n")
    (tmp_path / "old data.parquet").write_text("earlier")
    asked = choose("old.sh")
    dialog.save.click()
    assert asked == ["“old data.parquet” already exists."]
    choose("new")
    dialog.save.click()
    settle()
    assert "'new data.parquet'" in (tmp_path / "new.sh").read_text("utf-8")
    assert pd.read_parquet(tmp_path / "new data.parquet").shape == (60, 2)

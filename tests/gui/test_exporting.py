from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from core.data.reading import read_table
from core.export import exporter_for
from core.options import Model
from gui.exporting import copy_table, export_report
from tests.core.export.samples import COEFFICIENTS, ESTIMATES, REPORT

CSV, XLSX = (exporter_for(Path(name)) for name in ("a.csv", "a.xlsx"))


@pytest.fixture
def data_file(tmp_path):
    pd.DataFrame({"x": [1, 2], "y": [3, 4]}).to_csv(tmp_path / "shops.csv", index=False)
    return tmp_path / "shops.csv"


@pytest.fixture
def export_as(qtbot, state, settle, data_file, monkeypatch):
    """Exports under a name, presses `button` if a question follows, and returns what was shown."""
    opened, parent = state(read_table(data_file), Model()), QWidget()
    qtbot.addWidget(parent)

    def export(name, kind=XLSX, button="Cancel"):
        shown = []

        def choose(_parent, _title, suggestion, _filters):
            shown.append(suggestion)
            return str(name), ""

        def answer():
            if box := QApplication.activeModalWidget():
                shown.append(box.text())
                wanted = next(each for each in box.buttons() if button in each.text())
                qtbot.mouseClick(wanted, Qt.MouseButton.LeftButton)

        monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
        QTimer.singleShot(0, answer)
        export_report(opened, lambda _: REPORT, "shops: all", kind, parent)
        settle()
        return shown

    return export


def test_a_workbook_is_suggested_beside_the_data_and_written(export_as, tmp_path):
    assert export_as(tmp_path / "out.xlsx") == [str(tmp_path / "shops all.xlsx")]
    assert load_workbook(tmp_path / "out.xlsx")["Coefficients"]["B5"].value == ESTIMATES[0]


def test_a_name_without_an_ending_gets_the_chosen_one_and_asks_before_replacing(
    export_as, tmp_path
):
    assert len(export_as(tmp_path / "v1.2", CSV)) == 1
    assert "Coefficients" in (tmp_path / "v1.2.csv").read_text(encoding="utf-8")
    assert "already exists" in export_as(tmp_path / "v1.2", CSV)[1]


def test_the_data_file_is_replaced_only_when_the_user_insists(export_as, data_file):
    before = data_file.read_bytes()
    assert "your data came from" in export_as(data_file)[1]
    assert data_file.read_bytes() == before
    export_as(data_file, button="Replace")
    assert b"Coefficients" in data_file.read_bytes()


def test_cancelling_the_dialog_writes_nothing(export_as, data_file):
    export_as("")
    assert list(data_file.parent.iterdir()) == [data_file]


def test_a_failed_export_is_reported(export_as, qtbot, jobs, tmp_path):
    with qtbot.waitSignal(jobs.failed) as failure:
        export_as(tmp_path / "gone" / "out.xlsx")
    assert "out.xlsx" in failure.args[0].message


def test_a_table_is_copied_as_html_and_as_text(qapp):
    copy_table(COEFFICIENTS)
    contents = qapp.clipboard().mimeData()
    assert contents.text().splitlines()[2] == "price\t-1234.5679\t< 0.001"
    assert "<table" in contents.html()
    qapp.clipboard().clear()

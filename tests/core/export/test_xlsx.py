import subprocess
from io import BytesIO

import numpy as np
import pytest
from openpyxl import load_workbook

from core.errors import UserError
from core.export import xlsx
from core.progress import Cancelled, Monitor, monitored
from core.report.blocks import Field, Format, Report, Table
from tests.core.export.samples import AWKWARD, ESTIMATES, REPORT, one_table, written


def workbook(report):
    return load_workbook(BytesIO(written(report, "xlsx")))


def column(sheet, letter):
    """From the first row of data down."""
    return [cell.value for cell in sheet[letter][4:]]


@pytest.fixture
def in_child(monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_CELLS_IN_PROCESS", 0)


def test_numbers_are_exact_and_formatted():
    sheet = workbook(REPORT)["Coefficients"]
    assert [cell.value for cell in sheet[4][:3]] == ["Term", "Estimate", "p"]
    assert column(sheet, "B")[:4] == [*ESTIMATES, "–"]
    assert [sheet[at].number_format for at in ("B6", "B7")] == ["#,##0.0000", "0.00E+00"]
    assert (sheet["C6"].value, sheet["C6"].number_format) == (1e-30, '[<0.001]"< 0.001";#,##0.000')
    assert column(sheet, "A")[4:] == ["Classical standard errors.", "– It repeats size."]
    assert [sheet[at].border.bottom.style for at in ("A4", "A7", "A8")] == ["thin", None, "medium"]


def test_a_record_reads_downwards_and_notices_have_a_sheet():
    book = workbook(REPORT)
    assert book.sheetnames == ["Coefficients", "Fit", "Notes"]
    assert [row[:2] for row in book["Fit"].values][3:] == [("Rows", 1420), ("R²", 0.87654)]
    assert book["Fit"]["A2"].value == "Shops · 1,420 of 1,500 rows used"
    assert book["Notes"]["A4"].value == "Not estimable. “copy” repeats “size”."


def test_text_is_never_a_formula_a_link_or_markup():
    sheet = workbook(one_table(Field("x", "=x", AWKWARD, Format.TEXT), title="=title")).active
    assert column(sheet, "A") == AWKWARD
    assert {cell.data_type for cell in sheet["A"] if cell.value} == {"s"}
    assert not any(cell.hyperlink for cell in sheet["A"])


def test_any_titles_make_distinct_legal_sheet_names():
    titles = ["a/b: [c]?", "A B C", "History", "'", "x" * 40, "x" * 41]
    report = Report("", [Table("t", title, [Field("x", "x", [1.0])]) for title in titles])
    expected = ["a b c", "A B C 2", "History 2", "Table", "x" * 31, "x" * 29 + " 2"]
    assert workbook(report).sheetnames == expected


def test_a_table_longer_than_a_sheet_is_split(monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_ON_A_SHEET", 4)
    book = workbook(one_table(Field("x", "x", np.arange(10))))
    assert book.sheetnames[-1] == "Table (3 of 3)"
    assert [value for sheet in book for value in column(sheet, "A")] == list(range(10))


def test_what_excel_cannot_hold_is_refused():
    with pytest.raises(UserError, match="16,384 columns"):
        workbook(one_table(*[Field("x", "x", [1.0])] * 16_385))
    with pytest.raises(UserError, match="32,767 characters"):
        workbook(one_table(Field("x", "x", ["a" * 32_768], Format.TEXT)))


def test_a_child_process_writes_the_same_workbook(monkeypatch):
    def contents():
        cells = (cell for sheet in workbook(REPORT) for row in sheet for cell in row)
        return [(cell.value, cell.number_format) for cell in cells]

    expected = contents()
    monkeypatch.setattr(xlsx, "MOST_CELLS_IN_PROCESS", 0)
    assert contents() == expected


def test_a_refusal_in_the_child_reaches_the_user(in_child):
    with pytest.raises(UserError, match=r"^A text in “Table” is longer"):
        workbook(one_table(Field("x", "x", ["a" * 32_768] * 9, Format.TEXT)))


def test_cancelling_ends_the_child(in_child, monkeypatch):
    children, start = [], subprocess.Popen

    def recorded(*arguments, **options):
        children.append(start(*arguments, **options))
        return children[-1]

    monkeypatch.setattr(subprocess, "Popen", recorded)
    with pytest.raises(Cancelled), monitored(Monitor(cancelled=True)):
        workbook(REPORT)
    assert children[0].returncode not in (None, 0)

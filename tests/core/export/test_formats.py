import csv
import json
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.export import EXPORTERS, export
from core.export.clipboard import MOST_CELLS, html_table, tabbed_text
from core.progress import Cancelled, Monitor, monitored
from core.report.blocks import Field, Format, Report, Section, Table, Text
from tests.core.export.samples import (
    AWKWARD,
    COEFFICIENTS,
    ESTIMATES,
    REPORT,
    SUMMARY,
    one_table,
    written,
)

NAMES = one_table(Field("name", "=name", AWKWARD, Format.TEXT), Field("x", "x", [-1.5] * 12))


def lines(report):
    return written(report, "text").decode().splitlines()


def csv_rows(report):
    return list(csv.reader(StringIO(written(report, "csv").decode("utf-8-sig"), newline="")))


def test_json_has_every_field_and_null_for_what_does_not_exist():
    result = json.loads(written(REPORT, "json"))
    rows = result["tables"]["coefficients"]
    assert [row["estimate"] for row in rows] == [*ESTIMATES, None]
    assert [row["p_value"] for row in rows] == [0.25, 1e-30, 0.0312, None]
    assert [row["secret"] for row in rows] == [1, 2.5, None, None]
    assert result["tables"]["summary"] == [{"n": 1420, "r_squared": 0.87654, "theta": None}]
    assert [notice["code"] for notice in result["notices"]] == ["aliased"]


def test_json_keeps_empty_tables_and_both_of_two_that_share_a_name():
    empty = Table("empty", "", [Field("x", "x", [])])
    tables = json.loads(written(Report("", [SUMMARY, empty, SUMMARY]), "json"))["tables"]
    assert (len(tables["summary"]), tables["empty"]) == (2, [])


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_numbers_come_back_exactly(numbers):
    report = one_table(Field("x", "x", np.array(numbers)))
    assert [row["x"] for row in json.loads(written(report, "json"))["tables"]["table"]] == numbers
    assert [float(cell) for (cell,) in csv_rows(report)[1:]] == numbers


def test_a_long_table_comes_back_whole():
    numbers = np.random.default_rng(1).normal(size=45_000)
    report = one_table(Field("x", "x", numbers))
    from_json = pd.DataFrame(json.loads(written(report, "json"))["tables"]["table"])
    from_csv = [float(cell) for (cell,) in csv_rows(report)[1:]]
    assert from_json["x"].tolist() == from_csv == numbers.tolist()


def test_csv_stacks_several_tables_under_their_titles():
    rows = csv_rows(REPORT)
    start = rows.index(["Coefficients"])
    assert rows[start + 1] == ["Term", "Estimate", "p"]
    assert rows[start + 5] == ["copy", "", ""]
    assert ["– It repeats size."] in rows
    assert rows[rows.index(["Fit"]) + 2] == ["1420", "0.87654", ""]
    assert rows[-1] == ["Not estimable. “copy” repeats “size”."]


def test_what_a_spreadsheet_would_run_stays_text_and_negative_numbers_stay_numbers():
    guarded = ["'=name", "'=1+1", "'@x", "'-2+3", *AWKWARD[3:]]
    assert [row[0] for row in csv_rows(NAMES)] == guarded
    assert csv_rows(NAMES)[1][1] == "-1.5"
    pasted = csv.reader(StringIO(tabbed_text(NAMES.table("table"))), delimiter="\t")
    assert [row[0] for row in pasted] == [name.replace("\n", " ") for name in guarded]


def test_csv_needs_a_table():
    with pytest.raises(UserError, match="no table"):
        written(Report("Words", [Text("only")]), "csv")


def test_text_is_wrapped_and_leaves_out_what_is_for_programs():
    text = lines(REPORT)
    assert max(map(len, text)) <= 100
    assert "Warning: Not estimable. “copy” repeats “size”." in text
    assert not any(word in "".join(text) for word in ("Secret", "Theta", "nan"))
    assert text[text.index("Fit") + 2 :][:2] == ["Rows  1,420", "R²        0.877"]


def test_text_aligns_decimal_points_behind_wide_characters():
    names = Field("name", "Name", ["中文", "a\x1b\nb", "c"], Format.TEXT)
    text = lines(one_table(names, Field("x", "x", [-120.5, 300.25, 0.0042])))
    assert text[-4:-1] == ["中文  −120.5", "a b    300.2", "c        0.0042"]


def test_a_wide_table_goes_on_below_with_its_first_column():
    fields = [Field(f"x{i}", f"variable_{i:02}", [i + 0.5]) for i in range(30)]
    text = lines(one_table(Field("name", "Name", ["first"], Format.TEXT), *fields))
    cells = [line.split() for line in text if line.startswith("first")]
    assert max(map(len, text)) <= 100
    assert [float(cell) for row in cells for cell in row[1:]] == [i + 0.5 for i in range(30)]


def test_a_section_with_nothing_to_print_has_no_heading():
    assert "Plots" not in lines(Report("Report", [Section("Plots", [])]))


def test_pasted_html_holds_text_as_text_and_numbers_in_full():
    page = BeautifulSoup(html_table(NAMES.table("table")), "html.parser")
    assert [row.td.text for row in page.find_all("tr")[1:]] == AWKWARD
    page = BeautifulSoup(html_table(COEFFICIENTS), "html.parser")
    cells = [row.find_all("td")[1] for row in page.find_all("tr")[1:4]]
    assert [float(cell["x:num"]) for cell in cells] == ESTIMATES
    assert [cell.text for cell in cells] == ["0.3000", "-1,234.5679", "1.50E-09"]


def test_a_record_is_pasted_as_headings_with_values():
    assert tabbed_text(SUMMARY) == "Rows\t1420\nR²\t0.877\n"


def test_too_much_to_paste_is_refused():
    with pytest.raises(UserError, match="Export"):
        html_table(Table("t", "T", [Field("x", "x", np.zeros(MOST_CELLS + 1))]))


@pytest.mark.parametrize("exporter", EXPORTERS, ids=lambda exporter: exporter.name)
def test_a_cancelled_export_leaves_the_old_file(exporter, tmp_path):
    path = tmp_path / f"out{exporter.suffix.upper()}"
    path.write_text("old")
    with pytest.raises(Cancelled), monitored(Monitor(cancelled=True)):
        export(REPORT, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_long_text_wraps_within_its_column():
    prose = Field("why", "Why", ["word " * 30, "short"], Format.TEXT)
    text = lines(one_table(Field("n", "n", [1, 2], Format.COUNT), prose))
    assert text[-4:-1] == ["1  " + "word " * 18 + "word", "   " + "word " * 10 + "word", "2  short"]

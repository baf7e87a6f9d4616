import json
import shutil
import subprocess
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.cli import main
from core.data.dataset import Column, Dataset, Kind, Omission
from core.data.reading import read_table
from core.errors import UserError
from core.export.data import FORMATS, export_data
from core.export.data.names import legal_name
from core.export.data.rows import chosen_rows

SUFFIXES = [format.suffix for format in FORMATS]
AWKWARD = ["<b>", "a & b_1 %", 'say "hi", `x`', "two\nlines", "αβγ", "中文", "مرحبا", "_x000D_"]
NUMBERS = [0.1 + 0.2, -1e-300, 123456789.123456789, np.nan, -5, 1 / 3, 2.5e17, 0]
DAYS = np.array(["1950-02-03", "2024-02-29", "NaT", *["1970-01-01"] * 5], "M8[us]")
TIMES = DAYS + np.timedelta64(45_296, "s")
DOSES = ["low", "high", None, "medium", "low", "low", "high", "medium"]


def table():
    dose = Column.of_codes("dose", [0, 2, -1, 1, 0, 0, 2, 1], ["low", "medium", "high"])
    return Dataset(
        (
            replace(Column.of_numbers("weight", NUMBERS), label="Weight at entry (kg)"),
            replace(dose, ordered=True),
            Column.of_codes("σ & <i>", range(8), AWKWARD),
            Column.of_dates("day", DAYS),
            Column.of_dates("by", TIMES),
            Column.of_codes("remark", [0, 1, -1, 2, 3, 4, 5, 6], AWKWARD[:7], Kind.TEXT),
        )
    )


def texts(column):
    return [column.level_names[code] if code >= 0 else None for code in column.values]


def check_frame(frame):
    weight, dose, awkward, day, time, remark = (series for _, series in frame.items())
    np.testing.assert_array_equal(weight.to_numpy(float), NUMBERS)
    assert [None if pd.isna(level) else level for level in dose] == DOSES
    assert list(awkward) == AWKWARD
    np.testing.assert_array_equal(pd.to_datetime(day).to_numpy("M8[us]"), DAYS)
    np.testing.assert_array_equal(pd.to_datetime(time).to_numpy("M8[us]"), TIMES)
    assert list(remark.fillna("")) == [*AWKWARD[:2], "", *AWKWARD[2:7]]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for suffix in SUFFIXES:
        export_data(table(), folder / f"out{suffix}")
    return lambda suffix: folder / f"out{suffix}"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_our_reader_gets_the_same_back(written, suffix):
    weight, dose, awkward, day, time, remark = read_table(written(suffix)).data.columns
    np.testing.assert_array_equal(weight.values, NUMBERS)
    assert (texts(dose), texts(awkward)) == (DOSES, AWKWARD)
    assert texts(remark) == texts(table()["remark"])
    np.testing.assert_array_equal(day.values, DAYS)
    np.testing.assert_array_equal(time.values, TIMES)
    if suffix not in (".csv", ".xlsx"):
        assert dose.level_names == ("low", "medium", "high")
        assert weight.label == "Weight at entry (kg)"
    if suffix in (".sav", ".dta"):
        assert (awkward.name, awkward.label) == ("sigma_i", "σ & <i>")
    else:
        assert awkward.name == "σ & <i>"
    assert dose.ordered or suffix not in (".sav", ".parquet")


def test_pandas_reads_csv_parquet_and_stata(written):
    check_frame(pd.read_csv(written(".csv"), engine="pyarrow"))
    for frame in (pd.read_parquet(written(".parquet")), pd.read_stata(written(".dta"))):
        check_frame(frame)
        assert list(frame["dose"].cat.categories) == ["low", "medium", "high"]
    assert pq.read_schema(written(".parquet"))[0].metadata[b"label"] == b"Weight at entry (kg)"
    with pd.read_stata(written(".dta"), iterator=True) as reader:
        assert reader.variable_labels()["sigma_i"] == "σ & <i>"


def test_openpyxl_reads_the_workbook(written):
    names, *rows = openpyxl.load_workbook(written(".xlsx")).active.values
    frame = pd.DataFrame(rows, columns=names)
    frame["σ & <i>"] = frame["σ & <i>"].map(openpyxl.utils.escape.unescape)
    check_frame(frame)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_reads_the_spss_file(written):
    program = """
        if (!all(c("foreign", "jsonlite") %in% .packages(TRUE))) quit(status = 9)
        d <- foreign::read.spss(commandArgs(TRUE), reencode = "UTF-8")
        found <- list(d[[1]], d[[2]], levels(d[[2]]), d[[3]], attr(d, "variable.labels"))
        cat(jsonlite::toJSON(found, digits = NA, na = "null"))"""
    ran = subprocess.run(["Rscript", "-e", program, written(".sav")], capture_output=True)
    if ran.returncode == 9:
        pytest.skip("R lacks foreign or jsonlite")
    weight, dose, order, awkward, labels = json.loads(ran.stdout)
    np.testing.assert_allclose(np.array(weight, float), NUMBERS, rtol=1e-14)
    assert (dose, order, awkward) == (DOSES, ["low", "medium", "high"], AWKWARD)
    assert (labels[0], labels[2]) == ("Weight at entry (kg)", "σ & <i>")


def test_text_is_never_a_formula_and_negative_numbers_stay_numbers(tmp_path):
    formulas = Column.of_labels("=name", ["=1+1", "@x", "-2"])
    data = Dataset((formulas, Column.of_numbers("n", [-1, -2.5, 3])))
    notes = export_data(data, tmp_path / "a.csv")
    lines = (tmp_path / "a.csv").read_text("utf-8-sig").splitlines()
    assert lines == ['"\'=name","n"', '"\'=1+1",-1', '"\'@x",-2.5', '"-2",3']
    assert "apostrophe" in notes[1]
    export_data(data, tmp_path / "a.xlsx")
    rows = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    found = [[(cell.value, cell.data_type) for cell in row] for row in rows]
    assert found[:2] == [[("=name", "s"), ("n", "s")], [("=1+1", "s"), (-1, "n")]]


def test_rows_not_in_use_are_left_out_or_marked(tmp_path):
    rows = np.arange(4)
    omissions = (Omission("filtered out by x > 1", rows < 2), Omission("excluded", rows % 3 == 0))
    data = Dataset((Column.of_numbers("left_out", rows),), omissions)
    assert "without the 3 not in use" in export_data(data, tmp_path / "a.csv")[0]
    assert pd.read_csv(tmp_path / "a.csv").to_dict("list") == {"left_out": [2]}
    marker = chosen_rows(data, all_rows=True)["left_out_2"]
    assert texts(marker) == ["filtered out by x > 1"] * 2 + [None, "excluded"]


@pytest.mark.parametrize(
    ("column", "suffix", "cause"),
    [
        (Column.of_numbers("x", np.zeros(1_048_576)), ".xlsx", "1,048,575 rows"),
        (Column.of_labels("x", ["a" * 32_768]), ".xlsx", "32,767 characters"),
        (Column.of_labels("x", ["é" * 20_000]), ".sav", "32,767 bytes"),
        (Column.of_numbers("x", [1, np.inf]), ".xlsx", "“x” is infinite"),
        (Column.of_numbers("x", [1e308]), ".dta", "too large for Stata"),
        (replace(Column.of_numbers("x", [1]), label="a" * 81), ".dta", "label of “x”"),
        (Column.of_numbers("x", [1]), ".doc", "picks the format"),
    ],
)
def test_limits_are_refused_and_the_old_file_stays(tmp_path, column, suffix, cause):
    path = tmp_path / f"a{suffix}"
    path.write_text("earlier")
    with pytest.raises(UserError, match=cause):
        export_data(Dataset((column,)), path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("suffix", [".sav", ".dta", ".xlsx"])
def test_long_texts_early_dates_and_empty_columns_are_kept(tmp_path, suffix):
    long = ["é" * 1500 + "end", "b" * 121]
    early = np.array(["1815-06-18", "2000-01-01"], "M8[us]")
    columns = (
        Column.of_labels("level", long),
        Column.of_codes("text", [0, 1], long, Kind.TEXT),
        Column.of_dates("day", early),
        Column.of_numbers("none", [np.nan] * 2),
        Column.of_labels("blank", [None] * 2),
        Column.of_numbers("last", [1, 2]),
    )
    export_data(Dataset(columns), tmp_path / f"a{suffix}")
    back = read_table(tmp_path / f"a{suffix}").data
    assert texts(back["level"]) == texts(back["text"]) == long
    np.testing.assert_array_equal(back["day"].values, early)


@given(st.lists(st.text() | st.sampled_from(["a", "A", "if", "a" * 40, "a b", "a_b"]), max_size=9))
def test_any_names_become_legal_and_distinct(names):
    taken = set()
    for name in names:
        legal = legal_name(name, taken, "if")
        assert legal.isascii() and legal.isidentifier() and legal[0] != "_" != legal[-1]
        assert len(legal) <= 32 and legal != "if" and legal.lower() not in taken
        taken.add(legal.lower())


def test_the_command_converts_and_spares_the_source(tmp_path, capsys):
    source = tmp_path / "a.csv"
    source.write_text("x,g\n1.5,a\n2.5,b\n")
    assert main(["data", str(source), str(tmp_path / "b.parquet")]) == 0
    assert pd.read_parquet(tmp_path / "b.parquet")["x"].tolist() == [1.5, 2.5]
    assert main(["describe", str(source), "--save", str(tmp_path / "p.fitbench")]) == 0
    for origin in (source, tmp_path / "p.fitbench"):
        assert main(["data", str(origin), str(source)]) == 1
        assert "would be lost" in capsys.readouterr().err
    assert source.read_text() == "x,g\n1.5,a\n2.5,b\n"


def test_long_texts_may_take_a_sheet_past_the_plain_zip_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 100_000)
    data = Dataset((Column.of_codes("remark", [0] * 100, ["&" * 300], Kind.TEXT),))
    export_data(data, tmp_path / "long.xlsx")
    assert openpyxl.load_workbook(tmp_path / "long.xlsx").active["A101"].value == "&" * 300

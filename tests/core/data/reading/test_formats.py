import datetime as dt
import zipfile
from argparse import ArgumentParser
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
import xlsxwriter
from pyarrow import parquet

from core.cli.import_options import add_import_options, import_options
from core.data.dataset import Kind
from core.data.reading import delimited, limits, packaged, read_table
from core.errors import UserError
from core.progress import Cancelled, Monitor, monitored
from tests.core.data.reading.samples import read, shown


def workbook(path, sheets, **options):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd", **options}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return path


@pytest.mark.parametrize("date_1904", [False, True])
def test_a_workbook_whose_first_sheet_holds_notes(tmp_path, date_1904):
    rows = [
        ["day", "x", "share", "id", "ok"],
        [dt.date(2024, 3, 5), 0.1 + 0.2, 0.25, 17, True],
        ["25/03/2024", "2,5", "50%", "A18", False],
        [dt.datetime(2024, 3, 7, 12), "#DIV/0!", None, "007", True],
    ]
    sheets = {
        "Start": [["Simulated"], ["Sheet", "Holds", "By"], ["Data", "Rows", "Nobody"]],
        "Data": rows,
    }
    path = workbook(tmp_path / "book.xlsx", sheets, date_1904=date_1904)
    assert shown(read(path)) == {
        "day": ["2024-03-05", "2024-03-25", "2024-03-07 12:00"],
        "x": ["0.3", "2.5", ""],
        "share": ["0.25", "0.5", ""],
        "id": ["17", "A18", "007"],
        "ok": ["TRUE", "FALSE", "TRUE"],
    }
    with pytest.raises(UserError, match=r"no sheet named “Dta”\. Its sheets are Start, Data"):
        read(path, sheet="Dta")


def test_spss_labels_order_and_missing_codes(tmp_path):
    frame = pd.DataFrame({"q": [3.0, 1, 2, 9], "age": [30.0, 41, 52, 99], "scale": [0.0, 3, 4, 7]})
    pyreadstat.write_sav(
        frame,
        tmp_path / "survey.sav",
        column_labels={"q": "How much?"},
        variable_value_labels={
            "q": {1: "None", 2: "Some", 3: "A lot", 9: "Refused"},
            "age": {99: "Refused"},
            "scale": {0: "Left", 10: "Right"},
        },
        missing_ranges={"q": [9], "age": [99]},
        variable_measure={"q": "ordinal"},
    )
    source = read(tmp_path / "survey.sav")
    q, age, scale = source.data.columns
    assert (q.level_names, q.label, q.ordered) == (("None", "Some", "A lot"), "How much?", True)
    assert q.values.tolist() == [2, 0, 1, -1]
    assert (age.kind, age.missing_count, scale.kind) == (Kind.NUMERIC, 1, Kind.NUMERIC)
    assert not source.notices


@pytest.mark.parametrize("suffix", [".dta", ".parquet"])
def test_files_that_pandas_writes(tmp_path, suffix):
    size = pd.Categorical(["small", "large", None], ["small", "large"])
    days = pd.to_datetime(["2024-01-05", None, "1999-12-31"])
    frame = pd.DataFrame({"x": [0.1, None, 3], "size": size, "day": days, "zip": ["01", "02", ""]})
    path = tmp_path / f"table{suffix}"
    frame.to_parquet(path) if suffix == ".parquet" else frame.to_stata(path, write_index=False)
    source = read(path)
    assert shown(source) == {
        "x": ["0.1", "", "3"],
        "size": ["small", "large", ""],
        "day": ["2024-01-05", "", "1999-12-31"],
        "zip": ["01", "02", ""],
    }
    assert source.data["size"].level_names == ("small", "large")
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(UserError, match=f"table{suffix}” is damaged"):
        read(path)


def test_parquet_decimals_are_numbers_and_long_integers_are_text(tmp_path):
    pd.DataFrame({"x": [Decimal("1.234")], "id": [2**60 + 1]}).to_parquet(tmp_path / "a.parquet")
    source = read(tmp_path / "a.parquet")
    assert source.data["x"].values.tolist() == [1.234]
    assert source.data["id"].level_names == (str(2**60 + 1),)


def test_content_outranks_the_extension(tmp_path):
    source = read(workbook(tmp_path / "book.csv", {"Data": [["a", "b"], [1, 2]]}))
    assert source.decisions == ("book.csv is really a workbook",)
    assert shown(source) == {"a": ["1"], "b": ["2"]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"sep=;\n", "is empty"),
        ("a.csv", b"\xef\xbb\xbf", "is empty"),
        ("a.csv", b",,\n,,\n", "is empty"),
        ("a.csv", b"x,y\n", "header but no rows"),
        ("a.csv", b'x,y\n1,2\n3,"a\n4,b\n', "line 3 that is never closed"),
        ("a.csv", b'x,y\n3,"a\n4,"b"\n', "line 2 that is never closed"),
        ("a.csv", b'x,y\n3,"a', "line 2 that is never closed"),
        ("a.csv", bytes(range(256)), "not a kind of file"),
        ("a.csv", b"%PDF-1.7", "PDF"),
        ("a.xls", b"<html><table>", "web page"),
        ("a.xlsx", b"hello\nthere\n", "not a workbook"),
        ("a.xlsx", b"PK\x03\x04cut short", "damaged or incomplete"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.sav", b"$FL2 cut short", "damaged"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=f"“{name}” .*{cause}"):
        read(tmp_path / name)


def test_missing_and_locked_files(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="Was it moved"):
        read(tmp_path / "gone.csv")

    def locked(*arguments):
        raise PermissionError

    with monkeypatch.context() as patch, pytest.raises(UserError, match="is locked"):
        patch.setattr(Path, "open", locked)
        read(tmp_path / "open.xlsx")


def test_an_unclosed_quote_can_be_read_as_a_plain_character():
    text = 'x,y\n1,"a\n2,b\n'
    with pytest.raises(UserError) as refusal:
        read(text)
    assert shown(read_table(text, refusal.value.remedies[0].action))["y"] == ['"a', "b"]


def test_limits(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="20,001 columns"):
        read(("a," * limits.MAX_COLUMNS + "a\n") * 2)
    with pytest.raises(UserError, match="bytes in one cell"):
        read("x,y\n1,a\n2," + "b" * (limits.MAX_CELL_BYTES + 1))
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    with pytest.raises(UserError, match="3 rows"):
        read("x,y\n1,2\n3,4\n")
    monkeypatch.setattr(packaged, "MAX_BYTES", 50_000)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(60_000))
    with pytest.raises(UserError, match="60,000 bytes when unpacked"):
        read(tmp_path / "big.xlsx")


def test_a_cell_in_the_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "corner.xlsx")
    with pytest.raises(UserError, match="too large an area"):
        read(tmp_path / "corner.xlsx")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_accents_far_into_a_file_of_many_pieces(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(delimited, "_PIECE", 256)
    names = ["plain"] * 100 + ["Zoë’s café"] * 100
    text = "x,name\n" + "".join(f"{at},{name}\n" for at, name in enumerate(names))
    (tmp_path / "a.csv").write_text(text, encoding)
    assert shown(read(tmp_path / "a.csv"))["name"] == names


def test_reading_can_be_cancelled():
    with monitored(Monitor(cancelled=True)), pytest.raises(Cancelled):
        read("x,y\n1,2\n")


def test_the_command_line_has_the_same_options(tmp_path):
    (tmp_path / "a.txt").write_text("x~d~g~n\n1,234~03/04/24~Да~1\n-1~~да~2\n", "windows-1251")
    parser = ArgumentParser()
    add_import_options(parser)
    flags = "--separator ~ --decimal , --date-order mdy --encoding windows-1251 --missing-in x=-1"
    flags += " --merge-case g --kind n=categorical --header-row 1"
    source = read_table(tmp_path / "a.txt", import_options(parser.parse_args(flags.split())))
    assert shown(source) == {
        "x": ["1.234", ""],
        "d": ["2024-03-04", ""],
        "g": ["да", "да"],
        "n": ["1", "2"],
    }
    assert source.data["n"].kind is Kind.CATEGORICAL


def test_a_cell_merged_down_stands_for_each_of_its_rows(tmp_path):
    frame = pd.DataFrame({"g": list("aab"), "h": list("xyx"), "v": [1, 2, 4]})
    frame.set_index(["g", "h"]).to_excel(tmp_path / "merged.xlsx", engine="xlsxwriter")
    assert shown(read(tmp_path / "merged.xlsx"))["g"] == ["a", "a", "b"]


def test_merged_cells_are_filled_in_a_large_workbook(tmp_path):
    frame = pd.DataFrame({"g": list("aab"), "h": list("xyx"), "v": [1, 2, 4]})
    frame.set_index(["g", "h"]).to_excel(tmp_path / "large.xlsx", engine="xlsxwriter")
    with zipfile.ZipFile(tmp_path / "large.xlsx", "a") as archive:
        archive.writestr("xl/media/image1.png", bytes(11_000_000))
    assert shown(read(tmp_path / "large.xlsx"))["g"] == ["a", "a", "b"]


def test_merged_cells_are_filled_in_the_chosen_sheet_of_an_ods_file(tmp_path):
    def cell(text, down=1):
        spans = f'table:number-rows-spanned="{down}" office:value-type="string"'
        return f"<table:table-cell {spans}><text:p>{text}</text:p></table:table-cell>"

    def sheet(name, down):
        margin, empty = '<table:table-cell table:number-columns-repeated="2"/>', "table-cell"
        below = f"<table:{'covered-' * (down > 1)}{empty}/>"
        rows = [cell("g") + cell("v"), cell("a", down) + cell(1), below + cell(2)]
        body = "".join(f"<table:table-row>{margin}{row}</table:table-row>" for row in rows)
        top = f'<table:table-row table:number-rows-repeated="3">{margin}</table:table-row>'
        return f'<table:table table:name="{name}">{top}{body}</table:table>'

    path = tmp_path / "merged.ods"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        sheets = sheet("Plain", 1) + sheet("Merged", 2)
        archive.writestr("content.xml", f"<office:spreadsheet>{sheets}</office:spreadsheet>")
    assert shown(read(path, sheet="Merged"))["g"] == ["a", "a"]
    assert shown(read(path, sheet="Plain"))["g"] == ["a", ""]


@pytest.mark.parametrize("engine", ["xlsxwriter", "openpyxl"])
def test_formulas_saved_without_results_are_pointed_out(tmp_path, engine):
    frame = pd.DataFrame({"x": [1, 2], "twice": ["=A2*2", "=A3*2"]})
    frame.to_excel(tmp_path / "formulas.xlsx", engine=engine, index=False)
    (found,) = read(tmp_path / "formulas.xlsx").notices
    assert "“twice”" in found.message
    frame.assign(twice=0).to_excel(tmp_path / "zeros.xlsx", engine=engine, index=False)
    assert not read(tmp_path / "zeros.xlsx").notices


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_unmarked_utf16_is_one_click_away(tmp_path, encoding):
    path = tmp_path / "wide.txt"
    path.write_bytes("g\tx\nä\t1\n".encode(encoding))
    with pytest.raises(UserError) as refusal:
        read(path)
    assert shown(read_table(path, refusal.value.remedies[0].action)) == {"g": ["ä"], "x": ["1"]}


def test_a_parquet_field_gives_its_label(tmp_path):
    schema = pa.schema([pa.field("x", pa.int8(), metadata={"label": "Größe"})])
    parquet.write_table(pa.table({"x": [1]}, schema), tmp_path / "labelled.parquet")
    assert read(tmp_path / "labelled.parquet").data["x"].label == "Größe"


def test_a_binary_file_is_refused_with_one_message_only(tmp_path, caplog):
    (tmp_path / "noise.csv").write_bytes(bytes(range(256)) * 9)
    with pytest.raises(UserError, match="noise"):
        read(tmp_path / "noise.csv")
    assert not caplog.records

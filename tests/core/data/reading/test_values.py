import numpy as np
import pytest

from core.data.dataset import Column, Kind
from core.data.reading.convert import converted
from core.errors import UserError
from tests.core.data.reading.samples import notice, read, read_column, remedied, shown


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "0,25"], [1234.5, 0.25]),
        (["1\u202f234,5", "1'000"], [1234.5, 1000]),
        (["12,34,567.5", "1"], [1234567.5, 1]),
        (["$1,234", "-$5", "($7.50)"], [1234, -5, -7.5]),
        (["12,5 €", "3,- €", "1,5-"], [12.5, 3, -1.5]),
        (["86.3%", " 7 % "], [86.3, 7]),
        (["−3", "+4", "６１．５"], [-3, 4, 61.5]),
        (["1E-3", "inf", "-Infinity", ".5"], [0.001, np.inf, -np.inf, 0.5]),
        (["9007199254740993.0", "2.2250738585072011e-308"], [2**53, 2.225073858507201e-308]),
    ],
)
def test_spellings_of_numbers(cells, numbers):
    assert read_column(cells).data["x"].values.tolist() == numbers


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024/3/5", "2024-03-05"),
        ("05.03.2024", "2024-03-05"),
        ("3/25/24 1:05 PM", "2024-03-25 13:05"),
        ("25-03-68 12:00:01 a.m.", "1968-03-25 00:00:01"),
        ("5-Mar-24", "2024-03-05"),
        ("05MAR2024:10:30:00", "2024-03-05 10:30"),
        ("Tuesday, March 5th, 2024", "2024-03-05"),
        ("5. März 2024", "2024-03-05"),
        ("5 de marzo de 2024", "2024-03-05"),
        ("1er févr. 2024", "2024-02-01"),
        ("2024年3月5日", "2024-03-05"),
        ("2024-03", "2024-03-01"),
        ("2024-03-05T10:30:00+02:00", "2024-03-05 10:30"),
    ],
)
def test_spellings_of_dates(cell, moment):
    column = read_column([cell]).data["x"]
    assert column.kind is Kind.DATE
    assert column.values[0] == np.datetime64(moment)


def test_clocks_of_several_zones_are_made_comparable():
    values = read_column(["2024-03-05T12:00+02:00", "2024-03-05T06:30-03:30"]).data["x"].values
    assert (values == np.datetime64("2024-03-05T10:00")).all()


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12"],
        ["1234567890123456", "1"],
        ["0x1A", "0x1B"],
        ["1.2.10", "1.3.11"],
        ["2010-11", "2011-12"],
        ["84444", "84445", "84446", "84447", "ABC123"],
        ["1", "2", "1", "2", "1", "2", "3+"],
        ["+", "-", "+"],
        ["5²", "6²"],
    ],
)
def test_what_only_resembles_values_stays_as_written(cells):
    source = read_column(cells)
    assert source.data["x"].has_levels
    assert shown(source)["x"] == cells


@pytest.mark.parametrize(("odd", "kind"), [("007", "text"), ("9" * 16, "text"), ("x", "numeric")])
def test_one_cell_that_no_sample_holds_still_counts(odd, kind):
    source = read_column([*range(100), odd, *range(2000)])
    assert (source.data["x"].kind, shown(source)["x"][100]) == (kind, odd)


def test_marks_for_missing():
    marks = ["NA", "n/a", "NaN", "null", ".", "..", "-", "k.A.", "n.d.", "#DIV/0!", "#NV", "#Н/Д"]
    column = read_column([1, *marks, 2]).data["x"]
    assert (column.kind, column.missing_count, column.stray) == (Kind.NUMERIC, len(marks), {})


def test_none_is_never_lost_unseen():
    assert read_column(["None", "None"]).data["x"].level_names == ("None",)
    children = read_column(["None", "None", 1, 2]).data["x"]
    assert (children.kind, children.stray) == (Kind.NUMERIC, {0: "None", 1: "None"})


def test_one_impossible_day_does_not_put_the_year_first():
    source = read_column(["13/01/20", "14/01/20", "15/01/20", "16/01/20", "31/02/20"])
    assert (shown(source)["x"][0], source.data["x"].stray) == ("2020-01-13", {4: "31/02/20"})


def test_na_is_a_category_unless_the_file_uses_it_for_missing():
    alone = read("region,y\nNA,1\nEU,2\n")
    assert shown(alone)["region"] == ["NA", "EU"]
    assert shown(remedied(alone, "kept_as_category"))["region"] == ["", "EU"]
    elsewhere = read("region,dose,y\nNA,None,1\nEU,Low,NA\n")
    assert shown(elsewhere) == {"region": ["", "EU"], "dose": ["None", "Low"], "y": ["1", ""]}
    assert "region" in notice(elsewhere, "read_as_missing").message
    assert shown(remedied(elsewhere, "read_as_missing"))["region"] == ["NA", "EU"]


@pytest.mark.parametrize(
    ("cell", "code", "readings"),
    [
        ("1,234", "ambiguous_numbers", ["1234", "1.234"]),
        ("03/04/2024", "ambiguous_dates", ["2024-04-03", "2024-03-04"]),
    ],
)
def test_ambiguity_waits_for_a_choice(cell, code, readings):
    source = read(f"x;y\n{cell};5\n")
    assert [column.kind for column in source.data.columns] == [Kind.TEXT, Kind.NUMERIC]
    assert "“x”" in notice(source, code).message
    assert [shown(remedied(source, code, choice))["x"][0] for choice in (0, 1)] == readings


def test_other_columns_are_evidence_unless_they_disagree():
    assert shown(read("x;y\n1.234;0,5\n"))["x"] == ["1234"]
    assert shown(read("x;y\n03/04/2024;04/13/2024\n"))["x"] == ["2024-03-04"]
    assert read("x;y;z\n1.234;0,5;0.5\n").data["x"].kind is Kind.TEXT


def test_strays_are_missing_listed_and_kept():
    source = read_column([1.5, 2, "pending", 4, 5])
    assert source.data["x"].stray == {2: "pending"}
    assert "“pending” in row 3" in notice(source, "stray_cells").message
    assert remedied(source, "stray_cells").data["x"].missing_count == 0
    assert read_column(["2024-01-01"] * 4 + ["2024-02-30"]).data["x"].stray == {4: "2024-02-30"}


def test_codes_and_case_are_pointed_out_with_remedies():
    source = read("g,y\nyes,1\nYes,2\nyes,3\nno,4\nno,-999\n")
    assert shown(remedied(source, "missing_code"))["y"][4] == ""
    assert shown(remedied(source, "case_variants"))["g"][:3] == ["yes"] * 3
    assert not read_column([10, 45, 70, 88, 99]).notices


def test_what_looks_the_same_is_one_level():
    assert read_column(["é a", "e\u0301 a", "é\xa0a "]).data["x"].level_names == ("é a",)


def test_changing_kind():
    levels = converted(Column.of_numbers("x", [10, 4, np.nan, 4.5]), Kind.CATEGORICAL)
    assert levels.level_names == ("4", "4.5", "10")
    assert levels.values.tolist() == [2, 0, -1, 1]
    numbers = converted(Column.of_labels("x", ["1,5", "lots", None]), Kind.NUMERIC)
    assert (numbers.values[0], numbers.stray) == (1.5, {1: "lots"})
    assert converted(numbers, Kind.CATEGORICAL).level_names == ("1.5", "lots")
    dates = converted(Column.of_numbers("x", [45306, 20240115, 3]), Kind.DATE)
    assert (dates.values[:2] == np.datetime64("2024-01-15")).all()
    assert dates.stray == {2: "3"}
    assert converted(Column.of_labels("x", ["03/04/2024"]), Kind.DATE).stray == {0: "03/04/2024"}
    with pytest.raises(UserError, match="“x” holds dates"):
        converted(dates, Kind.NUMERIC)


@pytest.mark.parametrize("kind", list(Kind))
@pytest.mark.parametrize("empty", [Column.of_labels("x", [None]), Column.of_numbers("x", [np.nan])])
def test_an_empty_column_takes_any_kind(empty, kind):
    column = converted(empty, kind)
    assert (column.kind, column.missing_count) == (kind, 1)


def test_months_as_a_spreadsheet_writes_them_are_dates_but_days_without_a_year_are_not():
    assert shown(read_column(["Nov-23", "Dec-23", "Jan-24"]))["x"][1] == "2023-12-01"
    assert read_column(["Jan-11", "Jan-12", "Feb-13"]).data["x"].has_levels


def test_nobody_is_born_in_the_future():
    cells = shown(read("dob,due\n15/03/49,15/03/49\n20/04/02,20/04/02\n"))
    assert cells == {"dob": ["1949-03-15", "2002-04-20"], "due": ["2049-03-15", "2002-04-20"]}


@pytest.mark.parametrize(
    ("cells", "said"), [(["5%", "0.06", "7%"], "% and fractions"), (["$5", "¥600"], "$ and ¥")]
)
def test_numbers_in_several_units_stay_text_until_asked_for(cells, said):
    source = read_column(cells)
    found = notice(source, "mixed_units")
    assert said in found.message and source.data.columns[-1].kind is Kind.TEXT
    assert found.remedies[0].action.columns[0].kind == "numeric"


@pytest.mark.parametrize("first", [20240101, 45292])
def test_dates_written_as_numbers_are_one_click_away(first):
    source = read_column([*range(first, first + 6), "n/a"])
    assert shown(remedied(source, "date_numbers"))["x"][5:] == ["2024-01-06", ""]


def test_an_infinite_value_is_pointed_out():
    source = read_column([1.5, 2, 3, 4, "-Inf"])
    assert shown(remedied(source, "missing_code"))["x"] == ["1.5", "2", "3", "4", ""]

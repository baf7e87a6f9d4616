import pandas as pd

from core.data.reading import read_table
from core.data.source import ImportOptions
from core.project.replacing import differences, read_like


def test_a_range_does_not_cut_a_longer_table_short(tmp_path):
    (path := tmp_path / "data.csv").write_text("a,b,c\n1,2,3\n4,5,6\n")
    earlier = read_table(path, ImportOptions(cell_range="A1:B3"))
    path.write_text("a,b,c\n1,2,3\n4,5,6\n7,8,9\n")
    newer = read_like(earlier, path)
    assert (newer.data.names, newer.data["b"].values.tolist()) == (("a", "b"), [2, 5, 8])
    assert "A1:B3" in differences(earlier, newer)[0]


def test_a_renamed_sheet_is_found_and_missing_codes_still_apply(tmp_path):
    for name in ("March", "April"):
        pd.DataFrame({"x": [1, 9, 3]}).to_excel(
            tmp_path / f"{name}.xlsx", sheet_name=name, index=False
        )
    earlier = read_table(tmp_path / "March.xlsx", ImportOptions(sheet="March", missing=("9",)))
    newer = read_like(earlier, tmp_path / "April.xlsx")
    assert newer.data["x"].missing().tolist() == [False, True, False]
    assert "“March”" in differences(earlier, newer)[0]


def test_choices_about_a_column_that_is_gone_do_not_stop_the_reading(tmp_path):
    earlier = read_table("x,y\n1,2\n3,4\n", ImportOptions().with_column("y", kind="text"))
    (path := tmp_path / "data.csv").write_text("x\n5\n6\n")
    assert read_like(earlier, path).data["x"].values.tolist() == [5, 6]


def test_lost_columns_and_changed_kinds_are_listed():
    earlier, newer = read_table("x,y\n1,2\n3,4\n"), read_table("x,z\nlow,2\nlow,4\n")
    assert differences(earlier, newer) == [
        "The new data has no column “y”.",
        "“x” was numeric and is now categorical.",
    ]


def test_what_a_short_file_leaves_in_doubt_is_settled_as_before(tmp_path):
    path = tmp_path / "April.csv"
    path.write_text("day;x\n03/04/2024;1,250\n")
    newer = read_like(read_table("day;x\n23/03/2024;1,5\n"), path).data
    assert (str(newer["day"].values[0])[:10], newer["x"].values[0]) == ("2024-04-03", 1.25)

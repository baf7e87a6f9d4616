import pytest

from core.errors import UserError
from tests.core.data.reading.samples import notice, read, remedied, shown

TABLE = {"g": ["a", "b", "c"], "x": ["1", "2.5", "7"]}
BODY = "g,x\na,1\nb,2.5\nc,7\n"


@pytest.mark.parametrize(
    "text",
    [
        BODY.replace("\n", "\r"),
        BODY.replace("\n", "\r\r\n"),
        BODY.replace(",", " , "),
        BODY.replace(",", "   "),
        BODY.replace("\n", ",,\n"),
        "sep=|\n" + BODY.replace(",", "|"),
        "Sales, by group\n\n" + BODY + "\n* provisional\n",
        "Run on,2024-01-01\n" + BODY,
        "Form,Wave 2\nRun on,2024-01-01\n\n" + BODY,
        "Exported,2024-01-01,by,me\n\n" + BODY,
        "# a comment\n" + BODY + "Source: simulated\n",
        BODY + "\nAll of it is simulated, none is real\nNot one row\n",
        "```csv\n" + BODY + "```\n",
        "g,x\n,(kg)\na,1\n,\nb,2.5\ng,x\nc,7",
        "| g | x |\n|---|---|\n| a | 1 |\n| b | 2.5 |\n| c | 7 |\n",
    ],
)
def test_the_table_is_found(text):
    assert shown(read(text)) == TABLE


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("name,city\nAl,Rome\n\nBo,Oslo\nCy,Bern\nDi,\n", 4),
        ("Source ID,n\nweb,pending\nb,2\nc,3\nd,4\ne,5\n", 5),
        ("g,n\na,1\n\nb,pending\nc,3\nd,4\ne,5\nf,not known\ng,1\nh,2\n", 8),
        ("a,b\n#1,\n#2,3\n#3,4\n#4,\n", 4),
        ("who,a,b,c\nAl,1,2,3\nBo,4,5,6\nZoe,,,\n", 3),
        ("a,b,c,d\n1,,,\n2,,,\n3,1,2,3\n4,,,\n", 4),
    ],
)
def test_no_row_of_data_is_taken_for_a_note(text, rows):
    source = read(text)
    assert source.data.row_count == rows
    assert source.data.names == tuple(text.splitlines()[0].split(","))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('"","x"\n"1",2.5\n"2",3.5\n', ("Column 1", "x")),
        ('"x" "y"\n"1" 2.5 "a b"\n"2" 3.5 "c"\n', ("Column 1", "x", "y")),
        ("x,,x,x 2\n1,2,3,4\n", ("x", "Column 2", "x 3", "x 2")),
        ("country,2019,2020\nA,1.5,2\nB,3,4\n", ("country", "2019", "2020")),
        ("Who,,What,\nid,age,x,y\n1,2,3,4\n5,6,7,8\n", ("id", "age", "x", "y")),
        ("x\n1,5\n2,25\n", ("x",)),
    ],
)
def test_names(text, names):
    assert read(text).data.names == names


def test_skipped_rows_are_reported_and_can_be_kept():
    source = read("Title\n\n" + BODY + "Source: simulated\n")
    assert source.decisions == ("header in row 3", "2 note rows skipped")
    assert "row 7 “Source: simulated”" in notice(source, "notes_skipped").message
    assert remedied(source, "notes_skipped").data.row_count == 4


def test_a_table_without_a_header_keeps_its_first_row():
    source = read("1,2\n3,4\n5,6\n")
    assert source.data.row_count == 3
    assert remedied(source, "no_header").data.names == ("1", "2")


def test_ragged_rows_keep_their_places_after_a_note_of_several_lines():
    source = read('x,y\n1,"a\nb"\n\n3,c,5\n6,d\n8\n9,e\n')
    assert shown(source) == {
        "x": ["1", "3", "6", "8", "9"],
        "y": ["a\nb", "c", "d", "", "e"],
        "Column 3": ["", "5", "", "", ""],
    }
    assert "Row 4" in notice(source, "ragged_rows").message


def test_header_row_and_range_can_be_chosen():
    assert shown(read(BODY, header_row=2)) == {"a": ["b", "c"], "1": ["2.5", "7"]}
    assert shown(read(BODY, cell_range="b1:B3")) == {"x": ["1", "2.5"]}
    for wrong in ({"header_row": 9}, {"cell_range": "X:Z"}, {"cell_range": "all"}):
        with pytest.raises(UserError, match="The pasted table has no"):
            read(BODY, **wrong)


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("last", ["# two, words", "# two words", '# an "open quote', "##x=1"])
def test_any_number_of_comment_lines_is_skipped(separator, last):
    comments = "# one, two; three four\n" * 700 + f"{last}\n"
    source = read(comments + BODY.replace(",", separator))
    assert shown(source) == TABLE
    assert "header in row 702" in source.decisions


@pytest.mark.parametrize(
    ("line", "names"),
    [("# g,x", ["# g", "x"]), ("#ID,x", ["#ID", "x"]), ("# of pets,x", ["# of pets", "x"])],
)
def test_the_last_comment_line_may_hold_the_names(line, names):
    assert list(shown(read(f"# made by hand\n{line}\na,1\nb,2\n"))) == names


@pytest.mark.parametrize(
    "header",
    [",before,,after,\nid,low,high,low,high", "id,before,before,after,after\n,low,high,low,high"],
)
def test_a_header_of_two_rows_tells_repeated_names_apart(header):
    source = read(f"{header}\na,1,2,3,4\nb,5,6,7,9\n")
    assert source.data.names == ("id", "before low", "before high", "after low", "after high")


def test_a_first_record_with_words_for_its_numbers_is_not_taken_for_units():
    source = read("g,x,y\na,unknown,refused\n" + "a,1,2\nb,3,4\n" * 3)
    assert source.data.row_count == 7


def test_blank_rows_right_below_the_header_are_counted_too():
    assert "2 blank rows skipped" in read("x,y\n,\n1,2\n,\n3,4\n").decisions


def test_hashes_that_start_cells_are_no_comments():
    assert shown(read("#tag,x\n#one,1\n#two,2\nplain,4\n"))["#tag"] == ["#one", "#two", "plain"]
    assert read("# year  rain\n2000  3.5\n2001  2\n").data.names == ("year", "rain")

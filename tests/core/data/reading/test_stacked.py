import pytest

from core.data.reading import read_table
from core.data.source import ImportOptions
from tests.core.data.reading.samples import notice, read, remedied, shown

FIRST = "name,x,y\n" + "".join(f"n{row},{row}.5,{row * row}\n" for row in range(8))


@pytest.mark.parametrize(
    "below",
    [
        "\nregion,mean,sd\nnorth,100,3\nsouth,300,4\n",
        "\nTable 2\nregion,cost\nnorth,100\nsouth,300\n",
        "\nSource: a survey\n\nTable 2\nregion,x,z\nnorth,100,1\nsouth,300,2\n",
        "Total,32,140\n\nregion,mean,sd\nnorth,100,3\nsouth,300,4\n",
        "\nregion,head,seat\n" + "north,Ann,Leeds\nsouth,Bo,Bath\n" * 3,
    ],
)
def test_another_table_is_left_out_and_can_be_read_instead(below):
    source = read(FIRST + below)
    assert shown(source) == shown(read(FIRST))
    assert "another table left out" in source.decisions
    other, both = (each.action for each in notice(source, "table_left_out").remedies)
    assert shown(read_table(FIRST + below, other))["region"][:2] == ["north", "south"]
    assert "north" in shown(read_table(FIRST + below, both))["name"]


@pytest.mark.parametrize(
    "below",
    [
        "\nwomen,x,y\nw1,1,2\nw2,3,4\n",
        "\nn8,refused,refused\nn9,1,2\n",
        "\nn8,refused,\nn9,1,2\n",
    ],
)
def test_what_may_be_more_of_the_same_is_kept_and_named(below):
    source = read(FIRST + below)
    assert source.data.row_count == 8 + below.count("\n") - 1
    assert shown(remedied(source, "second_table")) == shown(read(FIRST))


def test_blank_rows_between_groups_start_no_table():
    source = read(FIRST + "\nWomen\nw1,1,2\n\nw2,3,4\nw3,5,6\n")
    assert shown(source)["name"][-1] == "w3"
    assert not {"second_table", "table_left_out"} & {each.code for each in source.notices}


def test_a_range_with_a_last_row_is_obeyed():
    text = FIRST + "\nregion,mean,sd\nnorth,100,3\nsouth,300,4\n"
    assert read_table(text, ImportOptions(cell_range="A1:C12")).data.row_count == 10

from argparse import ArgumentParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.cli.import_options import add_import_options, import_options
from tests.core.data.reading.samples import notice, read, remedied

BODY = "g,x\na,1\nb,2.5\nc,7\n"
LONGER = BODY + "d,3\ne,4\n"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (BODY + "Total,10.5\n", 3),
        (BODY + "Mean,3.5\nSD,3.1\n", 3),
        (BODY + ",10.5\n", 3),
        (LONGER + "Total,16\n", 5),
        ("id,x\n1,5\n2,6\n3,9\n4,1\nAverage,99\n", 4),
        ("id,g,x\n1,a,5\n2,b,6\n3,a,9\n,Average,6.67\n", 3),
        ("g,x\nTotal,10.5\na,1\nb,2.5\nc,7\n", 3),
        ("g,x\na,1\na,2\nSubtotal,3\nb,4\nb,5\nSubtotal,9\nGrand total,12\n", 4),
    ],
)
def test_a_plain_summary_is_left_out_and_can_be_kept(text, rows):
    source = read(text)
    assert source.data.row_count == rows
    assert source.notices[0].code == "totals_left_out"
    assert remedied(source, "totals_left_out").data.row_count == text.count("\n") - 1


@pytest.mark.parametrize(
    "text",
    [
        "surgery,age\nPartial,61\nTotal,70\nPartial,55\nTotal,66\n",
        "surgery,age\nPartial,61\nPartial,70\nPartial,55\nTotal,74\n",
        "rating,x\nPoor,1\nGood,2\nAverage,8\n",
        "x,y\n1,2\n2,4\n3,6\n6,12\n",
    ],
)
def test_a_row_that_may_be_an_observation_is_kept_and_pointed_out(text):
    source = read(text)
    assert source.data.row_count == text.count("\n") - 1
    assert remedied(source, "totals_row").data.row_count < source.data.row_count


def test_a_rating_of_average_is_no_summary():
    assert not read("g,x\nAverage,1\nGood,2\nAverage,8\n").notices


@given(st.lists(st.integers(-900, 900), min_size=3, max_size=30))
def test_true_totals_and_means_never_reach_the_data(values):
    lines = [f"case {at},{value}" for at, value in enumerate(values)]
    lines += [f"Total,{sum(values)}", f"Average,{sum(values) / len(values):.2f}"]
    assert read("\n".join(["name,x", *lines])).data["x"].values.tolist() == values


def test_the_notice_names_the_row_of_the_file():
    assert notice(read(BODY + "Total,10.5\n"), "totals_left_out").message.startswith("Row 5 of")


@pytest.mark.parametrize(
    ("flags", "drop"), [([], None), (["--keep-totals"], False), (["--drop-totals"], True)]
)
def test_flags(flags, drop):
    parser = ArgumentParser()
    add_import_options(parser)
    assert import_options(parser.parse_args(flags)).drop_totals is drop

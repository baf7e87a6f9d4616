"""Random tables in random dialects come back whole, and nothing at all makes the reader crash."""

import csv
import datetime as dt
import io
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.dataset import Kind
from core.data.reading import read_table
from core.data.reading.convert import converted
from core.data.source import ColumnOptions, ImportOptions
from core.errors import UserError
from tests.core.data.reading.samples import shown

LABELS = ["North", "Zoë’s", 'say "hi"', "a, b", "c; d", "two\nlines", "None"]
DATE_FORMATS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]
ROWS = st.tuples(
    st.integers(0, 9999).map("{:05}".format),
    st.none() | st.integers(-(10**10), 10**10).map(lambda cents: cents / 100),
    st.none() | st.floats(allow_nan=False, allow_infinity=False),
    st.none() | st.dates(dt.date(1900, 1, 1), dt.date(2100, 1, 1)),
    st.sampled_from(LABELS),
)
TELLING_ROW = ("00001", 1234.5, 0.5, dt.date(2024, 1, 31), "North")
DIALECTS = st.fixed_dictionaries(
    {
        name: st.sampled_from(choices)
        for name, choices in {
            "separator": ",;\t|",
            "marks": [(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\xa0")],
            "money": ["{}", "${}", "{} €", " {} "],
            "date": DATE_FORMATS,
            "missing": ["", "NA", "n/a", ".", "#N/A"],
            "quoting": [csv.QUOTE_MINIMAL, csv.QUOTE_ALL],
            "ending": ["\n", "\r\n"],
            "encoding": ["utf-8", "utf-8-sig", "utf-16", "windows-1252"],
            "above": [[], [["Simulated data"], []], [["Run on", "2024-01-01"]]],
            "below": [[], [[]], [[], ["Source: a test"]]],
        }.items()
    }
)


def written(rows, dialect):
    marks = str.maketrans(dict(zip(".,", dialect["marks"], strict=True)))
    spellings = [
        str,
        lambda money: dialect["money"].format(f"{money:,.2f}".translate(marks)),
        lambda number: repr(number).translate(marks),
        lambda day: day.strftime(dialect["date"]),
        str,
    ]
    cells = [
        [
            dialect["missing"] if value is None else spell(value)
            for spell, value in zip(spellings, row, strict=True)
        ]
        for row in rows
    ]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=dialect["separator"],
        quoting=dialect["quoting"],
        lineterminator=dialect["ending"],
    ).writerows([*dialect["above"], ["id", "cost", "x", "day", "où"], *cells, *dialect["below"]])
    return text.getvalue().encode(dialect["encoding"])


@given(st.lists(ROWS, min_size=2, max_size=12), DIALECTS)
def test_tables_come_back(tmp_path_factory, rows, dialect):
    rows = [*rows, TELLING_ROW]
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    path.write_bytes(written(rows, dialect))
    source = read_table(path)
    ids, costs, numbers, days, labels = map(list, zip(*rows, strict=True))
    assert (shown(source)["id"], shown(source)["où"]) == (ids, labels)
    for name, values, kind in (
        ("cost", costs, float),
        ("x", numbers, float),
        ("day", days, "M8[us]"),
    ):
        np.testing.assert_array_equal(source.data[name].values, np.array(values, kind))


PIECES = [
    *',,,;;\t|\n\n\n\r"" .-:/%$(#\0é٣²',
    *["1", "0", "23", "1,234", "1e999", "NA", "x", "Total", "sep=", "2024-01-31", "03/04/24"],
    *["Mar", " 10:30", "-999", "inf", '="', "9" * 20, "\ufeff"],
]
OPTIONS = st.just(ImportOptions()) | st.builds(
    ImportOptions,
    header_row=st.none() | st.integers(0, 3),
    cell_range=st.sampled_from([None, None, "B:C", "2:3", "C1:A1"]),
    separator=st.sampled_from([None, ",", " ", "é"]),
    decimal=st.sampled_from([None, ".", ","]),
    date_order=st.sampled_from([None, "dmy", "ymd"]),
    missing=st.sampled_from([(), ("1", "x")]),
    plain_quotes=st.booleans(),
    drop_totals=st.none() | st.booleans(),
    columns=st.tuples(
        st.builds(
            ColumnOptions,
            st.sampled_from(["x", "Column 1"]),
            st.sampled_from([None, *(kind.value for kind in Kind)]),
            merge_case=st.booleans(),
        )
    ),
)


def read_or_refused(text, options):
    with suppress(UserError):
        source = read_table(text, options)
        assert len(set(source.data.names)) == len(source.data.names) > 0
        assert {len(cells) for cells in shown(source).values()} == {source.data.row_count}
        assert all(column.levels.is_unique for column in source.data.columns)
        for kind in reversed(Kind):
            assert converted(source.data.columns[0], kind).kind is kind


@settings(max_examples=100)
@given(st.lists(st.sampled_from(PIECES), min_size=3, max_size=40).map("".join), OPTIONS)
def test_any_text_is_read_or_refused(text, options):
    read_or_refused(text, options)

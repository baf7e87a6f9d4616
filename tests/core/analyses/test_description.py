import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.cli import main
from core.data.source import Source
from core.data.steps import Filter
from core.engine import Engine, Request
from core.errors import UserError
from core.formula.parser import parse_expression
from core.options import Description
from core.project.document import Recipe
from core.report.blocks import Notice
from core.report.figures import Figure
from core.views import VIEWS
from tests.frames import dataset_of

_random = np.random.default_rng(1)
FRAME = pd.DataFrame(
    {
        "x": _random.normal(1e9, 1, 200),
        "count": _random.poisson(2, 200) * 1.0,
        "g": _random.choice(["a", "b", "c"], 200),
        "h": _random.choice(["no", "yes"], 200),
        "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(_random.integers(0, 900, 200), "D"),
    }
).mask(_random.random((200, 5)) < 0.1)
PANDAS_NAMES = {
    "n": "count", "mean": "mean", "sd": "std", "min": "min", "q1": "25%", "median": "50%",
    "q3": "75%", "max": "max",
}  # fmt: skip


def described(frame, description=None, steps=()):
    recipe = Recipe(Source(dataset_of(frame), "Test"), steps)
    return Engine().report(Request(recipe, description or Description(), VIEWS[Description][0]))


def as_frame(table):
    return pd.DataFrame({field.key: field.cells for field in table.fields})


def test_columns_match_pandas_in_the_rows_in_use():
    report = described(FRAME, steps=(Filter(parse_expression("count < 4", ["count"])),))
    frame, table = FRAME[FRAME["count"] < 4], as_frame(report.table("columns")).set_index("name")
    assert table.missing.to_dict() == frame.isna().sum().to_dict()
    assert table.distinct.to_dict() == frame.nunique().to_dict()
    for key, theirs in PANDAS_NAMES.items():
        expected = frame[["x", "count"]].describe().loc[theirs]
        np.testing.assert_allclose(table[key][:2].astype(float), expected, rtol=1e-9)
    assert table.latest["day"] == f"{frame.day.max():%Y-%m-%d}"
    assert report.status.startswith(f"{len(frame)} of 200 rows used")


def test_groups_match_pandas():
    report = described(FRAME, Description(("count", "h"), by="g"))
    groups = FRAME.g.fillna("(missing)")
    expected = FRAME["count"].groupby(groups).describe()
    numbers = as_frame(report.table("numbers")).set_index("group").loc[expected.index]
    for key, theirs in PANDAS_NAMES.items():
        np.testing.assert_allclose(numbers[key], expected[theirs])
    for group, counts in pd.crosstab(FRAME.h, groups).items():
        assert report.table("levels")[f"count[{group}]"] == counts.tolist()


def test_missing_patterns_match_pandas_and_select_their_rows():
    table = described(FRAME).table("missing_patterns")
    assert table["count"] == FRAME.isna().value_counts().tolist()[:15]
    assert table["missing_in"][0] == "(nothing)"
    np.testing.assert_array_equal(table.clicked(0, "count").rows, FRAME.notna().all(axis=1))


def test_three_hundred_columns_get_few_figures_and_exact_patterns():
    values = np.ones((40, 300))
    values[np.arange(300) % 8, np.arange(300)] = np.nan
    report = described(pd.DataFrame(values))
    assert report.table("columns").row_count == 300
    assert len(report.find(Figure)) == 13
    assert report.table("missing_patterns")["count"] == [32, *[1] * 8]


@given(st.lists(st.floats(allow_infinity=False), min_size=1, max_size=30))
def test_a_histogram_holds_every_value(values):
    present = int(np.isfinite(values).sum())
    for figure in described(pd.DataFrame({"x": values})).find(Figure):
        if figure.name == "distribution:x" and not figure.absent:
            assert figure.marks[0].end.sum() == present
            assert len(figure.marks[0].end) <= 45


@pytest.mark.parametrize("by", [None, "g"])
def test_no_rows_in_use(by):
    steps = (Filter(parse_expression("x < 0", ["x"])),)
    report = described(FRAME, Description(by=by), steps)
    assert [notice.code for notice in report.find(Notice)] == ["no_rows"]


@pytest.mark.parametrize("faulty", [Description(("g", "gone")), Description(("g",), by="x")])
def test_a_choice_that_cannot_work_has_a_remedy_that_keeps_the_rest(faulty):
    with pytest.raises(UserError) as raised:
        described(FRAME, faulty)
    assert raised.value.remedies[0].action == Description(("g",))


def test_the_command_line(tmp_path, capsys):
    FRAME.to_csv(tmp_path / "table.csv", index=False)
    assert main(["describe", str(tmp_path / "table.csv"), "--format", "json"]) == 0
    tables = json.loads(capsys.readouterr().out)["tables"]
    columns = {line["name"]: line for line in tables["columns"]}
    assert columns["count"]["mean"] == pytest.approx(FRAME["count"].mean())
    assert (columns["g"]["kind"], columns["g"]["mean"]) == ("categorical", None)
    counts = {line["level"]: line["count"] for line in tables["levels"] if line["column"] == "g"}
    assert counts == FRAME.g.value_counts().to_dict()


def test_evenly_spread_dates_give_a_level_histogram():
    report = described(pd.DataFrame({"day": pd.date_range("2023-01-01", periods=720)}))
    assert len(set(report.find(Figure)[0].marks[0].end)) == 1

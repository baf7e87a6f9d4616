import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.cells import cell_text
from core.data.dataset import Kind
from core.data.steps import (
    ChangeKind,
    Compute,
    Cut,
    DatePart,
    EditLevels,
    ExcludeRows,
    Filter,
    Learnt,
    MissingCodes,
    Records,
    Rename,
    behind,
    prepare,
    replay,
)
from core.formula.parser import parse_expression
from tests.frames import dataset_of


def table(seed=0, rows=60):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "x": random.normal(50, 10, rows),
            "score": random.choice([1.0, 2, 3, -99], rows),
            "g": random.choice(["a", "b", "c", "B"], rows),
            "day": pd.Timestamp("1969-06-01") + pd.to_timedelta(random.integers(0, 9e4, rows), "h"),
        }
    )
    return frame.mask(random.random(frame.shape) < 0.1)


FRAME = table()
DATA = dataset_of(FRAME)


def expression(text):
    return parse_expression(text, [*DATA.names, "z", "size", "band"])


def texts(column):
    return [cell_text(column, row) for row in range(len(column.values))]


def test_rename_keeps_the_place_and_the_other_columns():
    data = prepare(DATA, [Rename("score", "size")]).data
    assert data.names == ("x", "size", "g", "day")
    assert data["x"] is DATA["x"]


def test_missing_codes_and_ranges():
    steps = [
        MissingCodes("score", ("-99",)),
        MissingCodes("x", (), 40, 60),
        MissingCodes("g", ("b",)),
    ]
    data = prepare(DATA, steps).data
    np.testing.assert_array_equal(data["score"].values, FRAME.score.replace(-99, np.nan))
    np.testing.assert_array_equal(data["x"].values, FRAME.x.where(FRAME.x.between(40, 60)))
    assert texts(data["g"]) == FRAME.g.replace("b", "").fillna("").tolist()
    assert "b" not in data["g"].level_names


def test_levels_are_merged_renamed_and_ordered():
    step = EditLevels("g", (("Bee", ("b", "B")), ("c", ("a",)), ("a", ("c",))), ("c", "Bee"), True)
    prepared = prepare(DATA, [step])
    column, mapping = prepared.data["g"], {"b": "Bee", "B": "Bee", "a": "c", "c": "a"}
    assert texts(column) == FRAME.g.map(mapping).fillna("").tolist()
    assert column.level_names == ("c", "Bee", "a") and column.ordered
    assert "“a”" in prepared.problems[0] and not prepared.skipped


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (Cut("x", "band", "quantile", 4), pd.qcut(FRAME.x, 4)),
        (Cut("x", "band", "width", 5), pd.cut(FRAME.x, 5)),
        (
            Cut("score", "band", "points", points=(2, 1)),
            pd.cut(FRAME.score, [-1e9, 1, 2, 9], right=False),
        ),
        (
            Cut("score", "band", "points", points=(1, 2), upper_included=True),
            pd.cut(FRAME.score, [-1e9, 1, 2, 9]),
        ),
    ],
)
def test_cuts_match_pandas(step, expected):
    np.testing.assert_array_equal(prepare(DATA, [step]).data["band"].values, expected.cat.codes)


def test_date_parts_match_pandas_on_both_sides_of_1970():
    data = prepare(DATA, [DatePart("day", p, p) for p in ("year", "month", "weekday")]).data
    np.testing.assert_array_equal(data["year"].values, FRAME.day.dt.year)
    assert texts(data["month"]) == FRAME.day.dt.month_name().fillna("").tolist()
    assert texts(data["weekday"]) == FRAME.day.dt.day_name().fillna("").tolist()


BOTH = FRAME[["x", "score"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("scale(x)", (FRAME.x - FRAME.x.mean()) / FRAME.x.std()),
        ("row_mean(x, score)", BOTH.mean(axis=1)),
        ("row_sum(x, score)", BOTH.sum(axis=1, min_count=1)),
        ("row_count(x, score, 1)", BOTH.count(axis=1) + 1),
        ("pmax(x, score, 45)", BOTH.max(axis=1, skipna=False).clip(lower=45)),
        ("coalesce(x, median(x))", FRAME.x.fillna(FRAME.x.median())),
        ("missing_if(x, score < 0)", FRAME.x.mask(FRAME.score < 0)),
        ("logit(x / 100)", np.log(FRAME.x / (100 - FRAME.x))),
        ("100 * year(day) + month(day)", 100 * FRAME.day.dt.year + FRAME.day.dt.month),
        (
            'day - date("1970-03-01")',
            (FRAME.day - pd.Timestamp("1970-03-01")) / pd.Timedelta(days=1),
        ),
        ('contains(g, "b")', FRAME.g.map({"a": 0, "c": 0, "b": 1, "B": 1})),
        ('g %in% c("a", "c")', FRAME.g.map({"a": 1, "c": 1, "b": 0, "B": 0})),
        ("7", np.full(60, 7)),
    ],
)
def test_computed_columns_match_pandas(text, expected):
    prepared = prepare(DATA, [Compute(expression(text), "z")])
    np.testing.assert_allclose(prepared.data["z"].values, expected, atol=1e-12)
    assert not prepared.problems


def test_a_date_plus_days_is_a_date_and_a_centred_date_is_not():
    steps = [Compute(expression("day + 30"), "z"), Compute(expression("day - mean(day)"), "size")]
    data = prepare(DATA, steps).data
    np.testing.assert_array_equal(data["z"].values, FRAME.day + pd.Timedelta(days=30))
    assert data["size"].kind is Kind.NUMERIC


def test_undefined_values_are_missing_and_reported():
    prepared = prepare(DATA, [Compute(expression("1 / (score - 1)"), "z")])
    np.testing.assert_array_equal(
        prepared.data["z"].missing(), FRAME.score.isna() | (FRAME.score == 1)
    )
    assert f"rows {(FRAME.score == 1).idxmax() + 1}, " in prepared.problems[0]


def test_a_filter_omits_rows_and_later_steps_learn_without_them():
    steps = [Filter(expression('x > 45 & g != "a"')), Compute(expression("center(x)"), "z")]
    data = prepare(DATA, steps).data
    kept = (FRAME.x > 45) & FRAME.g.notna() & (FRAME.g != "a")
    np.testing.assert_array_equal(data.in_use(), kept)
    np.testing.assert_allclose(data["z"].values, FRAME.x - FRAME.x[kept].mean())


def test_a_misspelt_level_is_pointed_out():
    assert "no level “d”" in prepare(DATA, [Filter(expression('g != "d"'))]).problems[0]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (Rename("gone", "new"), "no column named “gone”"),
        (Rename("x", "g"), "already a column named “g”"),
        (Compute(expression("x"), " "), "name"),
        (ChangeKind("g", Kind.NUMERIC), "Nothing in “g”"),
        (EditLevels("x", order=("a",)), "not categories"),
        (Cut("g", "band"), "needs numbers"),
        (Cut("x", "band", labels=("low", "high")), "4 different names"),
        (DatePart("x", "z", "year"), "needs dates"),
        (Filter(expression("x + 1")), "true or false"),
        (Filter(expression('day > "today"')), "2024-01-31"),
    ],
)
def test_a_step_that_does_not_fit_is_skipped_and_the_next_runs(step, words):
    prepared = prepare(DATA, [step, Rename("score", "size")])
    assert words in prepared.problems[0] and prepared.skipped == {0}
    assert prepared.data.names == ("x", "size", "g", "day")


STEPS = (
    MissingCodes("score", ("-99",)),
    Rename("score", "size"),
    Filter(expression("x > quantile(x, 0.1)")),
    Compute(expression("scale(x) + coalesce(size, mean(size))"), "z"),
    Cut("z", "band", "quantile", 3),
    EditLevels("band", (("top", ("Q3",)),)),
    ChangeKind("size", Kind.CATEGORICAL),
    DatePart("day", "month", "month"),
)


def test_a_late_step_leaves_earlier_columns_and_omissions_the_same_objects():
    first = prepare(DATA, STEPS)
    for late in (Filter(expression("x < 60")), ExcludeRows(Records.of(DATA, [3]))):
        second = prepare(DATA, (*STEPS, late))
        assert all(a is b for a, b in zip(first.data.columns, second.data.columns, strict=True))
        assert second.data.omissions[0] is first.data.omissions[0]


def test_editing_an_early_step_recomputes_only_what_depends_on_it():
    first = prepare(DATA, STEPS)
    second = prepare(DATA, (MissingCodes("score", ("3",)), *STEPS[1:]))
    assert second.data["month"] is first.data["month"]
    assert second.data.omissions == first.data.omissions
    assert not np.allclose(second.data["z"].values, first.data["z"].values, equal_nan=True)


@given(st.integers(0, 10_000))
def test_other_rows_teach_nothing_and_replay_gives_them_the_same_values(seed):
    frame, training = table(seed), np.random.default_rng(seed).random(60) < 0.7
    whole = prepare(dataset_of(frame), STEPS, training)
    alone = prepare(dataset_of(frame[training]), STEPS)
    assert whole.learnt == alone.learnt and not whole.skipped

    stored = msgspec.json.decode(msgspec.json.encode(alone.learnt), type=tuple[Learnt, ...])
    replayed = replay(stored, dataset_of(frame[~training])).data
    for name in whole.data.names:
        assert texts(replayed[name]) == np.array(texts(whole.data[name]))[~training].tolist()


def test_replay_needs_only_the_columns_behind_the_model():
    prepared = prepare(DATA, (ExcludeRows(Records.of(DATA, [0])), *STEPS))
    needed = behind(prepared.learnt, ["band"])
    replayed = replay(needed, dataset_of(FRAME[["x", "score"]]))
    assert not replayed.problems and not replayed.data.omissions
    assert texts(replayed.data["band"]) == texts(prepared.data["band"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("40 <= x < 60", "40 <= x & x < 60"),
        ("score == 1 | 2", "%in%"),
        ('g == "a" | "b"', "%in%"),
        ("day > 1970-01-15", "quotation marks"),
        ("1975 > day + 1", "quotation marks"),
    ],
)
def test_a_condition_that_would_not_mean_what_it_says_is_refused(text, words):
    prepared = prepare(DATA, [Filter(expression(text))])
    assert prepared.skipped
    assert words in prepared.problems[0]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ('day == "2024-01-31"', [0, 1]),
        ('"2024-01-31" >= day', [0, 1]),
        ('day > date("2024-01-31")', [2]),
        ('day > "2024-01-31 09:00"', [1, 2]),
        ("day > mean(day)", [2]),
    ],
)
def test_a_date_without_a_time_stands_for_its_whole_day(text, kept):
    days = pd.to_datetime(["2024-01-31 00:00", "2024-01-31 10:00", "2024-02-02 00:00"])
    prepared = prepare(dataset_of(pd.DataFrame({"day": days})), [Filter(expression(text))])
    assert np.flatnonzero(prepared.data.in_use()).tolist() == kept

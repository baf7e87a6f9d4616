import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.models.design.building import build_design
from core.models.families import FAMILIES
from core.models.folds import divide, training_data
from core.models.spec import Errors, Folds
from tests.frames import dataset_of
from tests.modelling import spec_of


def table(rows=103):
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "y": random.normal(size=rows),
            "died": 1 * (random.permutation(rows) < 22),
            "x": random.normal(size=rows),
            "ward": [f"w{i}" for i in random.permutation(rows) % 12],
            "day": random.integers(30, size=rows),
            "half": np.arange(rows) % 2,
        }
    )


def design_of(frame, formula="y ~ x", data=None, **options):
    spec = spec_of(frame, formula, **options)
    return build_design(data or dataset_of(frame), spec, FAMILIES[spec.family].read_outcome)


@given(st.sampled_from(["random", "stratified"]), st.integers(2, 30), st.integers(1, 3))
def test_each_repeat_tests_every_row_once_in_even_folds(method, count, repeats):
    folds = list(divide(design_of(table(), folds=Folds(method, count, repeats))))
    assert len(folds) == count * repeats
    assert all((train != test).all() for train, test in folds)
    assert (sum(test for _, test in folds) == repeats).all()
    assert np.ptp([test.sum() for _, test in folds]) <= 1


def test_the_seed_and_the_repeat_decide_the_division():
    first, again, other = (
        divide(design_of(table(), folds=Folds(repeats=2, seed=seed))).parts for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert not np.array_equal(*first)


def test_a_binary_outcome_is_stratified_by_default():
    frame = table()
    division = divide(design_of(frame, "died ~ x", family="binomial"))
    assert {frame.died[test].sum() for _, test in division} == {2, 3}


def test_clustered_errors_keep_their_clusters_together():
    frame = table()
    division = divide(design_of(frame, errors=Errors("cluster", "ward")))
    assert "grouped by “ward”" in division.description
    for train, test in division:
        assert test.any()
        assert set(frame.ward[train]).isdisjoint(frame.ward[test])


@pytest.mark.parametrize("column", ["day", None])
def test_time_trains_on_the_past_only(column):
    frame = table()
    time = frame[column] if column else frame.index
    division = divide(design_of(frame, folds=Folds("time", 5, column=column)))
    assert len(division) == 5
    for train, test in division:
        assert np.array_equal(train, time < time[test].min())
    assert test[time == time.max()].all()


def test_a_fold_column_is_followed():
    frame = table()
    tests = [test for _, test in divide(design_of(frame, folds=Folds("column", column="half")))]
    assert np.array_equal(tests, [frame.half == 0, frame.half == 1])


@pytest.mark.parametrize(
    ("folds", "inner"),
    [(Folds("grouped", 12, column="ward"), 11), (Folds("column", column="half"), 10)],
)
def test_a_training_fold_can_be_divided_again(folds, inner):
    frame = table()
    outer = design_of(frame, folds=folds)
    train, _ = next(iter(divide(outer)))
    data = training_data(dataset_of(frame), outer, train)
    division = divide(design_of(frame, data=data, folds=folds))
    assert division.parts.shape == (1, train.sum())
    assert len(division) == inner


@pytest.mark.parametrize(
    ("change", "folds", "message"),
    [
        ({}, Folds("grouped", 13, column="ward"), "“ward” has 12 groups in use, and 13 folds"),
        ({}, Folds("grouped"), "Choose the column"),
        ({}, Folds("time", column="ward"), "“ward” gives no order"),
        ({}, Folds(count=1), "2 to 100 folds"),
        ({"half": 1}, Folds("column", column="half"), "“half” has 1 value"),
        (
            {"half": lambda t: t.half.where(t.index > 2)},
            Folds("column", column="half"),
            "“half” is missing in 3 rows",
        ),
        (
            {"died": lambda t: t.died * t.half},
            Folds("column", column="half"),
            "Fold 2 has no row to learn from in which “died” is “1”",
        ),
    ],
)
def test_what_cannot_be_divided_is_refused(change, folds, message):
    with pytest.raises(UserError, match=message):
        divide(design_of(table().assign(**change), "died ~ x", family="binomial", folds=folds))

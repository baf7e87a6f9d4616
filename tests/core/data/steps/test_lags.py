import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from statsmodels.formula.api import ols

from core.data.steps import Lag, PutAside, Rename, prepare, replay
from core.data.steps.aside import rows_aside
from core.models.fitting import fit_model
from core.models.scoring.freezing import freeze
from core.models.scoring.scores import score
from core.models.spec import Folds
from core.project.correcting import exclude_rows
from core.project.preparing import insert_step
from core.project.storage import load_project, save_project
from tests.frames import dataset_of
from tests.modelling import spec_of
from tests.validating import document_of, model_of, out_of_fold

NAN = np.nan
LAG = Lag("y", "before", time="t")


def months(rows=60, seed=0):
    random = np.random.default_rng(seed)
    dates = pd.date_range("2020-01-31", periods=rows, freq="ME")
    return pd.DataFrame({"t": dates, "y": random.normal(size=rows).cumsum()})


def made(frame, step):
    prepared = prepare(dataset_of(frame), [step])
    return None if prepared.skipped else prepared.data[step.name], prepared.problems.get(0, "")


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_a_look_up_by_group_and_time(seed):
    random = np.random.default_rng(seed)
    calendar = pd.date_range("1965-01-01", periods=30, freq=["D", "B", "W", "ME", "QS"][seed % 5])
    frame = pd.DataFrame({"at": np.arange(90) % 30, "g": np.arange(90) // 30})
    frame = frame.assign(t=calendar[frame["at"]], y=random.normal(size=90))
    frame, back = frame.sample(75, random_state=seed), int(random.integers(1, 5))
    known = {(row.g, row.at): row.y for row in frame.itertuples()}
    earlier = [known.get((row.g, row.at - back), NAN) for row in frame.itertuples()]
    assert_array_equal(made(frame, Lag("y", "n", "lag", back, "t", "g"))[0].values, earlier)
    change = made(frame, Lag("y", "n", "difference", back, "t", "g"))[0]
    assert_array_equal(change.values, frame.y - earlier)
    by_rows = frame.sort_values("t").groupby("g").y.shift(back)[frame.index]
    assert_array_equal(made(frame, Lag("y", "n", "lag", back, "t", "g", True))[0].values, by_rows)
    in_file = made(frame, Lag("y", "n", back=back, within="g"))[0]
    assert_array_equal(in_file.values, frame.groupby("g").y.shift(back))


def test_gaps_repeats_and_missing_times_are_named():
    frame = pd.DataFrame({"t": [1, 2, 4, 5, 5, 6, 7, NAN], "y": np.arange(8.0)})
    column, problem = made(frame, LAG)
    assert_array_equal(column.values, [NAN, 0, NAN, 2, 2, NAN, 5, NAN])
    for words in ("row 3: no row", "row 6: several rows share", "row 8: there is no value"):
        assert words in problem


def test_levels_are_lagged_but_not_differenced():
    frame = pd.DataFrame({"t": [3, 1, 2], "y": ["c", "a", "b"]})
    column, _ = made(frame, LAG)
    assert (column.values.tolist(), column.level_names) == ([1, -1, 0], ("a", "b", "c"))
    assert "needs numbers" in made(frame, Lag("y", "n", "difference"))[1]


@pytest.mark.parametrize(
    ("times", "words"),
    [([1, 1, 2, 2], "several series"), ([0, 1, 2.5, 7.2], "unevenly"), (list("abcd"), "labels")],
)
def test_times_that_give_no_step_are_refused(times, words):
    column, problem = made(pd.DataFrame({"t": times, "y": range(4)}), LAG)
    assert column is None
    assert words in problem


def test_an_excluded_row_does_not_come_back_as_a_lag():
    document = exclude_rows(document_of(months(6), steps=[LAG]), [2])
    data = prepare(document.recipe.source.data, document.recipe.steps).data
    assert np.flatnonzero(data["before"].missing()).tolist() == [0, 2, 3]


def test_a_sparser_file_keeps_the_step_that_was_learnt():
    learnt = prepare(dataset_of(months()), [LAG]).learnt
    assert replay(learnt, dataset_of(months()[::3])).data["before"].missing().all()


@pytest.mark.parametrize("steps", [[LAG, PutAside()], [PutAside(), LAG]])
def test_no_value_of_the_test_set_reaches_a_training_row(steps):
    frame = months()
    data = prepare(dataset_of(frame), steps).data
    aside, before = rows_aside(data), data["before"].values
    assert not np.isin(before[~aside], frame.y[aside]).any()
    assert_array_equal(before[aside], frame.y.shift()[aside])


def test_each_fold_trains_on_no_value_of_its_test_rows():
    frame = months().assign(fold=np.random.default_rng(1).integers(4, size=60))
    lagged = frame.assign(before=frame.y.shift())
    model = model_of(lagged, "y ~ before", folds=Folds("column", column="fold"))
    expected = pd.Series(NAN, frame.index)
    for fold in range(4):
        test = frame.fold == fold
        train = lagged[~test & ~test.shift(fill_value=False)]
        expected[test] = ols("y ~ before", train).fit().predict(lagged[test])
    assert_allclose(out_of_fold(frame, model, [LAG]).scored.predicted[0], expected[1:])


def test_scoring_lags_within_the_new_file():
    old, new = months(), months(12, seed=1).sample(frac=1, random_state=0)
    source = document_of(old).recipe.source
    prepared = prepare(source.data, [LAG])
    fit = fit_model(prepared.data, spec_of(["y", "before"], "y ~ before"))
    scores = score(freeze("m", fit, source, prepared, None, ()), dataset_of(new), "new")
    theirs = ols("y ~ before", old.assign(before=old.y.shift())).fit().params
    before = new.sort_values("t").y.shift()[new.index]
    assert_allclose(scores.values, theirs["Intercept"] + theirs["before"] * before)


def test_it_follows_renames_and_is_saved(tmp_path):
    document = document_of(months().assign(g="a"), steps=[Lag("y", "n", time="t", within="g")])
    for name in "ytg":
        document = insert_step(document, 0, Rename(name, name.upper()))
    save_project(document, tmp_path / "lag.fitbench")
    step = load_project(tmp_path / "lag.fitbench").recipe.steps[-1]
    assert step == Lag("Y", "n", time="T", within="G")

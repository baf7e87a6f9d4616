import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.dataset import Dataset
from core.data.sketch import sketch_within
from core.data.steps import Cut, Filter, PutAside, prepare
from core.data.steps.aside import rows_aside
from core.data.steps.preview import preview
from core.formula.parser import parse_expression
from tests.validating import patients


def aside(frame, *steps):
    return rows_aside(prepare(Dataset.from_frame(frame), steps).data)


@given(st.integers(40, 400), st.integers(5, 90), st.integers(0, 99))
def test_a_random_set_has_its_share_and_survives_new_rows_and_filters(rows, percent, seed):
    frame, step = pd.DataFrame({"x": np.arange(rows + 25.0)}), PutAside(percent=percent, seed=seed)
    chosen = aside(frame[:rows], step)
    assert abs(chosen.sum() - rows * percent / 100) <= 3
    odd = Filter(parse_expression("x %% 2 == 1", ["x"]))
    assert aside(frame, odd, step)[:rows].tolist() == chosen.tolist()


def test_groups_go_whole_however_the_rows_are_sorted():
    frame, step = patients(), PutAside("grouped", "site")
    sites = set(frame.site[aside(frame, step)])
    assert len(sites) == 4
    shuffled = frame.sample(frac=1, random_state=0)
    assert aside(shuffled, step).tolist() == shuffled.site.isin(sites).tolist()


def test_a_date_starts_it_and_rows_without_one_are_mentioned():
    frame = patients()
    frame.loc[399, "day"] = pd.NaT
    prepared = prepare(Dataset.from_frame(frame), [PutAside("time", "day", start="2024-06-01")])
    assert rows_aside(prepared.data).tolist() == (frame.day >= "2024-06-01").tolist()
    assert "missing in 1 row" in prepared.problems[0]


def test_sketches_and_previews_give_nothing_of_it_away():
    table = Dataset.from_frame(pd.DataFrame({"x": np.arange(10.0)}))
    data = prepare(table, [PutAside("time", "x", start="8")]).data
    assert sketch_within(data["x"], data).extent == "From 0 to 7"
    assert [line[-1] for line in preview(Cut("x", "half", groups=2), data).lines] == ["4", "4"]


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([PutAside(), PutAside(seed=2)], "already"),
        ([PutAside("time", "site", start="1")], "no order in time"),
        ([PutAside("time", "day", start="soon")], "as in 2024-06-09"),
        ([PutAside("time", "day", start="2030-01-01")], "no row aside"),
        ([PutAside("grouped", "ward")], "no column named “ward”"),
    ],
)
def test_what_cannot_be_put_aside_says_why(steps, words):
    assert words in prepare(Dataset.from_frame(patients()), steps).problems[len(steps) - 1]

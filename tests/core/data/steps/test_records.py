"""A few rows of a long table are named just as an index of all its rows would name them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.data.steps import records
from core.data.steps.records import Origin, Records
from tests.frames import dataset_of


def with_many_twins(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "x": random.choice([0.0, -0.0, 1.5, np.nan, -np.nan], 300),
            "day": pd.to_datetime(random.choice(["2024-01-01", "2024-01-02", None], 300)),
            "arm": random.choice(["a", "b", "7", None], 300),
        }
    )
    data = dataset_of(frame.iloc[:, random.permutation(3)])
    stray = dict.fromkeys(np.flatnonzero(frame.x.isna())[::2].tolist(), "low")
    return data.with_column(replace(data["x"], stray=stray))


@pytest.mark.parametrize("seed", range(12))
def test_a_search_for_twins_agrees_with_the_index(seed, monkeypatch):
    data, rows = with_many_twins(seed), np.random.default_rng(seed).choice(300, 1 + seed % 3)
    by_index = Records.of(replace(data), rows)
    monkeypatch.setattr(records, "_FEW_ROWS", 5)
    assert Records.of(data, rows) == by_index
    assert by_index.locate(Origin(data)).tolist() == rows.tolist()


def test_rows_that_have_moved_are_still_found(monkeypatch):
    monkeypatch.setattr(records, "_FEW_ROWS", 5)
    frame = pd.DataFrame({"x": np.arange(100.0)})
    chosen = Records.of(dataset_of(frame), [3, 99])
    assert chosen.locate(Origin(dataset_of(frame[:1:-1]))).tolist() == [96, 0]

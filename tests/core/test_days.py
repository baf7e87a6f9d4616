import numpy as np
import pytest

from core.days import coarsest_unit


@pytest.mark.parametrize(
    ("last", "unit"),
    [("NaT", "D"), ("1960-03-01T12:00:01", "s"), ("2020-03-01T00:00:00.5", "us")],
)
def test_the_last_of_many_dates_decides_their_unit(last, unit):
    dates = np.full(200_000, np.datetime64("2020-01-01", "us"))
    dates[0], dates[-1] = "NaT", last
    assert coarsest_unit(dates) == unit

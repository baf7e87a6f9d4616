import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.data.dataset import Column
from core.data.sketch import BARS, sketch


def test_the_histogram_is_numpy_s():
    values = np.random.default_rng(3).normal(size=150_000)
    assert list(sketch(Column.of_numbers("x", values)).bars) == list(np.histogram(values, BARS)[0])


def test_a_rating_has_a_bar_for_each_number():
    found = sketch(Column.of_numbers("x", [1, 2, 2, 4, 5, 5, 5, np.nan]))
    assert (found.bars, found.missing, found.extent) == ((1, 2, 0, 1, 3), 1, "From 1 to 5")


@given(st.lists(st.floats()))
def test_every_finite_value_is_in_a_bar(values):
    assert sum(sketch(Column.of_numbers("x", values)).bars) == np.isfinite(values).sum()


@given(st.integers(1, 100))
def test_evenly_spread_whole_numbers_give_even_bars_that_fit(count):
    bars = sketch(Column.of_numbers("x", np.arange(count))).bars
    assert len(bars) <= BARS
    assert len(set(bars[:-1])) <= 1


def test_only_levels_with_rows_are_counted():
    found = sketch(Column.of_codes("g", [0, 2, -1], ["a", "b", "c"]))
    assert (found.level_count, found.extent) == (2, "2 levels: a and c")


def test_dates():
    found = sketch(Column.of_dates("d", ["2020-01-01", "NaT", "2021-06-30"]))
    assert found.extent == "From 2020-01-01 to 2021-06-30"
    assert found.bars[0] == found.bars[-1] == 1

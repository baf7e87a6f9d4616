import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from core.data.dataset import Column, Kind
from core.data.ordering import row_order


@given(st.lists(st.sampled_from([-1.5, 0, 2, float("inf"), float("nan")])), st.booleans())
def test_numbers_sort_as_in_pandas(values, descending):
    expected = pd.Series(values, dtype=float).sort_values(ascending=not descending, kind="stable")
    order = row_order(Column.of_numbers("x", values), descending=descending)
    assert order.tolist() == expected.index.tolist()


def test_categories_follow_their_levels_and_text_the_alphabet():
    codes, levels = [2, -1, 0, 1], ["low", "Medium", "high"]
    assert row_order(Column.of_codes("x", codes, levels)).tolist() == [2, 3, 0, 1]
    assert row_order(Column.of_codes("x", codes, levels, Kind.TEXT)).tolist() == [0, 2, 3, 1]


def test_missing_dates_come_last_either_way():
    dates = Column.of_dates("d", ["NaT", "1960-01-01", "2020-01-01"])
    assert row_order(dates).tolist() == [1, 2, 0]
    assert row_order(dates, descending=True).tolist() == [2, 1, 0]

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.dataset import Column
from core.data.finding import cells_with

NUMBERS = replace(Column.of_numbers("x", [3, 3.14159, -3.14, 30, np.nan]), stray={4: "n/A"})
DATES = Column.of_dates("d", np.array(["2020-01-31T09:30", "2020-02-01", "NaT"], "datetime64[us]"))
WORDS = Column.of_labels("w", ["a.b", "AXB", None])


@pytest.mark.parametrize(
    ("column", "text", "rows"),
    [
        (NUMBERS, "3", [0]),
        (NUMBERS, "3.14", [1]),
        (NUMBERS, "−3.1", [2]),
        (NUMBERS, "3e1", [3]),
        (NUMBERS, "N/a", [4]),
        (NUMBERS, "nan", []),
        (NUMBERS, "9.9e999", []),
        (DATES, "2020", [0, 1]),
        (DATES, "2020-01", [0]),
        (DATES, "2020-01-31 09", [0]),
        (DATES, "2020-13", []),
        (WORDS, "a.b", [0]),
        (WORDS, "b", [0, 1]),
    ],
)
def test_what_is_found(column, text, rows):
    assert np.flatnonzero(cells_with(column, text)).tolist() == rows


@given(st.lists(st.integers(-3000, 3000), min_size=1), st.integers(0, 3))
def test_a_decimal_finds_the_numbers_that_are_written_starting_so(thousandths, dropped):
    written = [f"{number / 1000:.3f}" for number in thousandths if number]
    for text in written[:1]:
        typed = text[: len(text) - dropped]
        found = cells_with(Column.of_numbers("x", list(map(float, written))), typed)
        assert found.tolist() == [each.startswith(typed) for each in written]

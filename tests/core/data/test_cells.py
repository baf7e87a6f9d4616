from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.data.cells import cell_text, cell_texts, number_text
from core.data.dataset import Column


@given(st.floats(allow_nan=False))
def test_a_number_reads_back_exactly(value):
    assert float(number_text(value)) == value


def test_missing_cells_are_empty_or_show_their_stray_text():
    column = replace(Column.of_numbers("x", [3, np.nan, np.nan, -0.0]), stray={2: "refused"})
    assert cell_texts(column, np.array([3, 2, 1, 0])) == ["0", "refused", "", "3"]


def test_levels_and_dates():
    assert cell_texts(Column.of_labels("g", ["b", None, "NA"]), np.arange(3)) == ["b", "", "NA"]
    assert cell_text(Column.of_labels("g", [None]), 0) == ""
    dates = Column.of_dates("d", ["2024-03-04", "2024-03-04T09:00", "NaT"])
    assert cell_texts(dates, np.arange(3)) == ["2024-03-04", "2024-03-04 09:00", ""]

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.dataset import Column
from core.errors import UserError
from core.export.copied_cells import MOST_COPIED_CELLS, MOST_EDITED_CELLS, block_text, read_block


def test_formulas_stay_text_and_negative_numbers_stay_numbers():
    numbers = replace(Column.of_numbers("=n", [-1e-20, np.nan]), stray={1: "@x"})
    words = Column.of_labels("w", ["=1+1", "-3"])
    text = block_text([numbers, words], np.arange(2), named=True)
    assert text == "'=n\tw\n-1e-20\t'=1+1\n'@x\t-3\n"


@given(st.lists(st.tuples(*[st.text('a =-"\t\n\r1é', max_size=5)] * 2), min_size=1))
def test_what_is_copied_pastes_back(rows):
    columns = [Column.of_labels("c", texts) for texts in zip(*rows, strict=True)]
    assert read_block(block_text(columns, np.arange(len(rows)))) == [list(row) for row in rows]


def test_empty_cells_of_one_column_keep_their_places():
    column = Column.of_numbers("x", [np.nan, 1, np.nan])
    assert read_block(block_text([column], np.arange(3))) == [[""], ["1"], [""]]


def test_ragged_lines_and_an_unclosed_quote():
    assert read_block('"5 inch\t1\r\nb\r\n') == [['"5 inch', "1"], ["b", ""]]


def test_limits():
    with pytest.raises(UserError, match="fewer rows"):
        block_text([Column.of_numbers("x", [1])], np.zeros(MOST_COPIED_CELLS + 1, dtype=np.int8))
    with pytest.raises(UserError, match="by hand"):
        read_block("1\n" * (MOST_EDITED_CELLS + 1))

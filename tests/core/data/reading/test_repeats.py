import numpy as np
import pandas as pd
import pytest

from core.data.reading import read_table
from core.data.reading.repeats import repeats_in


def read(frame, tmp_path):
    frame.to_csv(tmp_path / "table.csv", index=False)
    return read_table(tmp_path / "table.csv")


@pytest.mark.parametrize("key", [str, "L-{}".format])
def test_later_copies_of_a_record_are_found(tmp_path, key):
    frame = pd.DataFrame({"x": [1.5, None] * 100, "id": map(key, range(200)), "g": "a"})
    amended = frame.iloc[[20]].assign(g="b")
    frame = pd.concat([frame, frame.iloc[[4, 5, 5]], amended]).sample(frac=1, random_state=1)
    source = read(frame, tmp_path)
    assert repeats_in(source.data).tolist() == np.flatnonzero(frame.duplicated()).tolist()
    assert [notice.code for notice in source.notices] == ["repeated_rows"]


def test_cases_without_a_key_may_be_alike(tmp_path):
    answers = pd.DataFrame(np.random.default_rng(1).integers(1, 6, (200, 3)), columns=[*"abc"])
    assert answers.duplicated().any()
    assert not read(answers, tmp_path).notices


def test_a_word_among_numbers_is_named_once(tmp_path):
    years = pd.DataFrame({"years": [*range(90), *["unknown"] * 3, "ten"], "g": "a"})
    (notice,) = read(years, tmp_path).notices
    assert notice.message.endswith("“unknown” (3 times) and “ten” in row 94.")

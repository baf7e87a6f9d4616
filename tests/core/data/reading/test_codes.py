import numpy as np
import pytest

from core.data.reading import read_table
from core.data.source import ImportOptions
from core.project.replacing import read_like
from tests.core.data.reading.samples import notice, read

AGES, SCALE, CHANGES = list(range(20, 80, 5)), [1, 2, 3, 4, 5] * 3, list(range(-20, 25, 4))


def table(values, name="x"):
    return f"g,{name}\n" + "".join(f"g{row},{value}\n" for row, value in enumerate(values))


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (AGES, [-999]),
        (AGES, [999]),
        (AGES, [-99, -999, 9999]),
        ([1000 * age for age in AGES], [-99]),
        (SCALE, [99, 99]),
        (CHANGES, [-99.9]),
        (CHANGES, [-9999]),
    ],
)
def test_a_plain_code_is_missing_and_one_click_keeps_it(values, codes):
    source = read(table(values + codes))
    np.testing.assert_array_equal(source.data["x"].values, values + [np.nan] * len(codes))
    assert {each.code for each in source.notices} == {"code_as_missing"}
    assert "codes read as missing" in source.decisions
    again = read_table(source.pasted, source.notices[0].remedies[0].action)
    assert min(codes) in again.data["x"].values
    kept = read_table(table(values + codes), ImportOptions(keep_codes=True))
    assert kept.data["x"].values.tolist() == values + codes


@pytest.mark.parametrize(
    ("values", "name"),
    [
        ([*AGES, 999], "price"),
        ([*SCALE, 99], "x"),
        ([*CHANGES, -99], "x"),
        ([*AGES, -888], "x"),
        ([1, 2, 3, 4, -999], "x"),
    ],
)
def test_a_doubtful_code_is_kept_and_named(values, name):
    source = read(table(values, name))
    assert source.data[name].values.tolist() == values
    assert str(values[-1]) in notice(source, "missing_code").message


@pytest.mark.parametrize(
    "values", [[*AGES, 99, 99], range(985, 1000), range(-99, -80), [0] * 12 + [-99]]
)
def test_nines_among_their_neighbours_are_numbers(values):
    assert read(table(values)).data["x"].values.tolist() == list(values)


def test_a_total_that_adds_the_codes_in_is_still_a_total():
    source = read(table([*AGES, -999]) + f"Total,{sum(AGES) - 999}\n")
    assert np.nanmean(source.data["x"].values) == np.mean(AGES)


def test_a_file_too_short_to_tell_is_read_with_the_codes_of_the_earlier_one(tmp_path):
    (tmp_path / "new.csv").write_text(table([30, -999, 999]))
    newer = read_like(read(table([*AGES, -999, 999])), tmp_path / "new.csv")
    assert newer.data["x"].missing().tolist() == [False, True, True]

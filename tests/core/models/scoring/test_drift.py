import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from core.data.dataset import Column
from core.models.scoring.drift import distribution, shifts
from core.stats.stability import homogeneity_p


def shift(before, after):
    make = Column.of_labels if isinstance(before[0], str) else Column.of_numbers
    return shifts([(distribution(make("x", before), slice(None)), make("x", after))])[0]


def test_the_index_follows_its_definition_over_the_training_deciles():
    random = np.random.default_rng(0)
    before, after = random.normal(size=5000), random.normal(0.5, 1.3, 3000)
    found = shift(before, after)
    edges = [-np.inf, *found.training.edges, np.inf]
    old, new = (pd.cut(x, edges).value_counts().to_numpy() for x in (before, after))
    np.testing.assert_allclose(old / 5000, 0.1, atol=0.01)
    p, q = old / 5000, new / 3000
    assert found.index == pytest.approx(((q - p) * np.log(q / p)).sum())
    assert homogeneity_p(old, new) == pytest.approx(chi2_contingency([old, new]).pvalue)
    assert found.shifted


@pytest.mark.parametrize("rows", [3, 12, 30, 100])
def test_small_files_from_the_training_population_raise_no_alarm(rows):
    random, alarms, high = np.random.default_rng(rows), 0, 0
    chances = 0.6 ** np.arange(12)
    for _ in range(100):
        numbers = np.where(random.random(600) < 0.05, np.nan, random.lognormal(size=600))
        levels = random.choice(list("abcdefghijkl"), 600, p=chances / chances.sum()).tolist()
        for values in (numbers, levels):
            found = shift(values[rows:], values[:rows])
            alarms, high = alarms + found.shifted, high + (found.index >= 0.1)
    assert alarms <= 4  # of 200, at 1% each
    assert high > 60  # the index alone would have cried wolf


def test_a_huge_file_is_not_blamed_for_a_trifle_and_a_small_one_shows_a_leap():
    random = np.random.default_rng(1)
    before = random.normal(size=100_000)
    assert not shift(before, random.normal(0.05, size=100_000)).shifted
    assert shift(before, random.normal(2, size=30)).shifted


@pytest.mark.parametrize("common", [0.0, 1.0])
def test_a_value_that_nearly_all_rows_share_hides_no_shift(common):
    rare = np.linspace(0.1, 0.9, 50)
    assert shift(np.r_[[common] * 950, rare], np.tile(np.r_[[common] * 50, rare], 5)).shifted
    assert shift([common] * 95 + [1 - common] * 5, [0.0, 1.0] * 50).shifted


@given(st.lists(st.floats(-1e12, 1e12) | st.just(np.nan), min_size=1, max_size=40))
def test_any_column_is_counted_whole_and_has_not_shifted_from_itself(values):
    found = shift(values, values)
    assert found.counts.sum() + found.missing == len(values)
    assert found.counts.tolist() == list(found.training.counts)
    assert not found.shifted

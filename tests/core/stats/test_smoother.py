import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.stats.smoother import extremes, smooth


@pytest.mark.parametrize("n", [12, 200, 100_000])
def test_a_straight_line_is_reproduced_exactly(n):
    x = np.random.default_rng(1).lognormal(size=n) + 1e6
    grid, values = smooth(x, 3 - 2 * x)
    np.testing.assert_allclose(values, 3 - 2 * grid, atol=1e-5, rtol=0)


def test_it_follows_a_curve_through_noise_and_gaps():
    rng = np.random.default_rng(2)
    x = rng.uniform(0, 6, 100_000)
    y = np.sin(x) + rng.normal(size=len(x))
    x[::7], y[::11] = np.nan, np.nan
    grid, values = smooth(x, y)
    assert np.abs(values - np.sin(grid)).max() < 0.1


def test_few_distinct_values_give_their_means():
    grid, values = smooth(np.array([1.0, 1, 2, 2, 5]), np.array([1.0, 3, 4, 6, 0]))
    assert grid.tolist() == [1, 2, 5]
    assert values.tolist() == [2, 5, 0]


@pytest.mark.parametrize("n", [100, 50_000])
def test_a_stray_x_does_not_flatten_the_curve(n):
    x = np.append(np.linspace(-1, 1, n), 1e9)
    grid, values = smooth(x, np.append(x[:-1] ** 2, 0))
    assert grid[-1] < 1.01
    assert np.abs(values - grid**2).max() < 0.15


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 12) | st.just(np.nan), st.integers(-5, 5)), max_size=60))
def test_ties_never_give_a_gap_in_the_curve(points):
    x, y = np.array(points, dtype=float).reshape(-1, 2).T
    grid, values = smooth(x, y)
    assert np.isfinite(values).all()
    assert (np.diff(grid) > 0).all()


@pytest.mark.parametrize("n", [0, 2, 50, 100_000])
@pytest.mark.parametrize("decimals", [-1, 0, 9])
def test_extremes_match_a_full_sort(n, decimals):
    values = np.random.default_rng(3).normal(size=n).round(decimals)
    values[1::5] = np.nan
    expected = np.argsort(-np.abs(values), kind="stable")[: min(3, np.isfinite(values).sum())]
    assert extremes(values, 3).tolist() == expected.tolist()

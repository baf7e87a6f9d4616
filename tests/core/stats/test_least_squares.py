import json
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models.inference.measures import r_squared
from core.models.inference.wald import coefficients
from core.progress import Cancelled, Monitor, monitored
from core.stats import sweep
from core.stats.extended import Extended, product
from tests.modelling import fit_of, simulated

NIST = Path(__file__).parents[2] / "data" / "nist"
CERTIFIED = json.loads((NIST / "certified.json").read_text())


@pytest.mark.parametrize("name", CERTIFIED)
def test_nist_problems_keep_their_digits(name):
    certified = CERTIFIED[name]
    frame = pd.read_csv(NIST / f"{name}.csv")
    fit = fit_of(frame, certified["formula"])
    np.testing.assert_allclose(coefficients(fit).values, certified["estimates"], rtol=1e-12)
    np.testing.assert_allclose(coefficients(fit).errors, certified["errors"], rtol=1e-11)
    assert r_squared(fit) == pytest.approx(certified["r_squared"], rel=1e-12)


@given(st.integers(0, 2**32), st.integers(1, 300))
@settings(max_examples=20)
def test_extended_products_keep_28_digits(seed, length):
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, length)) * 10.0 ** random.integers(-3, 4, size=(2, length))
    exact = sum(Fraction(x) * Fraction(y) for x, y in zip(a, b, strict=True))
    high, low = product(Extended.of(a), Extended.of(b))
    error = abs(Fraction(float(high)) + Fraction(float(low)) - exact)
    assert error < 1e-28 * np.linalg.norm(a) * np.linalg.norm(b)


@given(st.integers(0, 2**32), st.integers(0, 9), st.integers(0, 4), st.integers(-30, 30))
@settings(max_examples=15)
def test_offsets_units_and_collinearity_cost_no_digits(seed, offset, closeness, units):
    random = np.random.default_rng(seed)
    a, noise, error = random.normal(size=(3, 25))
    frame = pd.DataFrame({"a": a + 10.0**offset, "b": (a + noise / 10**closeness) * 10.0**units})
    frame["y"] = 3 + a + noise + error
    with mpmath.workdps(200):
        x = mpmath.matrix(np.c_[np.ones(25), frame.a, frame.b].tolist())
        exact = mpmath.inverse(x.T * x) * x.T * mpmath.matrix(frame.y.tolist())
    np.testing.assert_allclose(fit_of(frame, "y ~ a + b").estimates, [*map(float, exact)], 1e-13)


def test_the_exact_route_holds_over_many_blocks():
    x = np.tile(np.arange(2000.0, 2021.0), 4000)
    residual = np.repeat([1.0, -1.0], len(x) // 2)  # sums to zero at every x
    frame = pd.DataFrame({"x": x, "y": 5 + 3 * x - 2 * x**2 + x**3 + 1000 * residual})
    fit = fit_of(frame, "y ~ x + I(x^2) + I(x^3)")
    assert (abs(fit.estimates - [5, 3, -2, 1]) < 1e-10 * coefficients(fit).errors).all()
    assert fit.deviance == pytest.approx(1e6 * len(x), rel=1e-12)


def test_a_difference_of_large_numbers_is_found_redundant():
    random = np.random.default_rng(1)
    start = np.round(1.7e9 + random.uniform(0, 100, 50), 3)
    length = np.round(random.uniform(1, 5, 50), 3)
    frame = pd.DataFrame({"start": start, "end": start + length, "length": length})
    frame["y"], frame["z"] = random.normal(size=(2, 50))
    aliased = fit_of(frame, "y ~ start + end + length + z").solution.aliased
    assert aliased.tolist() == [False, False, False, True, False]


def test_results_do_not_depend_on_the_number_of_threads(monkeypatch):
    frame, found = simulated(70_000), []
    for threads in (1, 5):
        monkeypatch.setattr(sweep, "_THREADS", threads)
        sweep._pool.cache_clear()
        found.append(fit_of(frame, "y ~ a + b + g").estimates.tolist())
    assert found[0] == found[1]


def test_a_fit_can_be_cancelled():
    with monitored(Monitor(cancelled=True)), pytest.raises(Cancelled):
        fit_of(simulated(), "y ~ a")

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.report.figures import Axis
from core.report.ticks import ticks, value_text


def day(*parts):
    return (date(*parts) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("scale", "low", "high", "texts"),
    [
        ("linear", -0.11, 0.31, ["−0.1", "0.0", "0.1", "0.2", "0.3"]),
        ("linear", 0, 3.2e6, ["0", "1,000,000", "2,000,000", "3,000,000"]),
        ("linear", 0, 3.2e-5, ["0", "0.00001", "0.00002", "0.00003"]),
        ("linear", 0.99988, 1.00022, ["0.9999", "1", "1.0001", "1.0002"]),
        ("log", -0.4, 1.1, ["0.5", "1", "2", "5", "10"]),
        ("log", -2.1, 2.1, ["0.01", "0.1", "1", "10", "100"]),
        ("date", day(2019, 6, 1), day(2023, 2, 1), ["2020", "2021", "2022", "2023"]),
        ("date", day(2024, 1, 20), day(2024, 4, 20), ["Feb 2024", "Mar 2024", "Apr 2024"]),
    ],
)
def test_ticks_are_round(scale, low, high, texts):
    assert [text for _, text in ticks(Axis(scale=scale), low, high, 5)] == texts


@given(
    st.sampled_from(["linear", "log", "date"]),
    st.floats(-1, 1),
    st.floats(-4, 2),
    st.integers(2, 10),
)
def test_any_view_has_a_few_ticks_that_can_be_told_apart(scale, start, power, most):
    size = {"linear": 1e4, "log": 1, "date": 1e3}[scale]
    low, high = start * size, (start + 10**power) * size
    texts = [text for _, text in ticks(Axis(scale=scale), low, high, most)]
    assert 1 <= len(texts) <= 2 * most + 1 or most == 2
    assert len(set(texts)) == len(texts)


@pytest.mark.parametrize(("low", "high"), [(1e-9, 1.0004e-9), (1.7e12, 1.7e12 + 50), (0, 1e-20)])
def test_very_large_and_very_small_values_can_be_told_apart(low, high):
    texts = [text for _, text in ticks(Axis(), low, high, 5)]
    assert len(set(texts)) == len(texts) > 1


def test_values_are_written_in_the_terms_of_their_axis():
    assert value_text(Axis(scale="log"), 2) == "100"
    assert value_text(Axis(scale="date"), day(2024, 2, 29) + 0.5) == "2024-02-29 12:00"
    assert value_text(Axis(categories=["a", "b"]), 0.8) == "b"

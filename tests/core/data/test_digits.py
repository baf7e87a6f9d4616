from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.digits import Digits


@pytest.mark.parametrize(
    ("sample", "value", "shown"),
    [
        ([1, 2, 2024], 2024, ("2024", "")),
        ([1.5, 2.25], 3, ("3", ".00")),
        ([1, 2], -2.5, ("−2", ".5")),
        ([0.1 + 0.2], 0.1 + 0.2, ("0", ".3")),
        ([0.7 * 3], 0.7 * 3, ("2", ".1")),
        ([0.1363636, 2], -0.1363636, ("−0", ".1363636")),
        ([1 / 3], 0.99999999, ("0", ".99999…")),
        ([1000 / 3], 0.00001234, ("0", ".00001…")),
        ([1], 2e-9, ("2", "e−9")),
        ([1], 1.23456e20, ("1", ".234…e20")),
        ([1], float("-inf"), ("−∞", "")),
        ([], 0.0, ("0", "")),
    ],
)
def test_examples(sample, value, shown):
    assert Digits.of(sample).parts(value) == shown


@given(st.lists(st.floats()), st.floats(allow_nan=False, allow_infinity=False))
def test_what_shows_is_the_number_or_says_that_there_is_more(sample, value):
    text = "".join(Digits.of(sample).parts(value)).replace("−", "-")
    shown, true = Decimal(text.replace("…", "")), Decimal(f"{value:.14e}")
    if "…" in text:
        assert 0 < abs(shown) < abs(true) < abs(shown) + Decimal(10) ** shown.as_tuple().exponent
    else:
        assert shown == true

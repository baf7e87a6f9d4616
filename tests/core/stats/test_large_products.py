import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.progress import Cancelled, Monitor, monitored
from core.stats.large_products import multiplied, squared
from core.stats.sweep import in_parallel

SIZE = 450
FULL = np.random.default_rng(0).integers(-9, 10, (SIZE, SIZE)).astype(float)
SHAPES = [FULL, np.triu(FULL), np.tril(FULL), np.diag(FULL[0]), FULL * (FULL[1] > 7), 0 * FULL]


@pytest.mark.parametrize("left", SHAPES)
def test_skipping_zeros_changes_no_product(left):
    for right in SHAPES:
        assert np.array_equal(multiplied(left[:-7], right[:, 3:]), left[:-7] @ right[:, 3:])


def test_a_product_can_be_cancelled():
    with monitored(Monitor(cancelled=True)), pytest.raises(Cancelled):
        multiplied(FULL, FULL)


def test_products_within_parallel_work_do_not_wait_for_each_other():
    found = list(in_parallel(lambda left: multiplied(left, FULL), SHAPES * 2))
    assert np.array_equal(found, [left @ FULL for left in SHAPES * 2])


@pytest.mark.parametrize("shape", [np.triu, np.tril, np.transpose, lambda x: x * (x > 3)])
def test_large_products_are_the_plain_ones_wherever_their_zeros_lie(shape):
    lines = shape(np.random.default_rng(0).normal(size=(610, 450)))
    assert_allclose(squared(lines), lines @ lines.T, atol=1e-10)
    assert_allclose(multiplied(lines.T, lines), lines.T @ lines, atol=1e-10)

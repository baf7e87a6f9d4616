"""About 30 digits from pairs of doubles, with BLAS doing the multiplying.

A vector is cut into two short slices and a remainder. The slices hold so few bits, on a grid set
by the vector's norm, that a dot product of two of them has no rounding error in any order of
summation (Ozaki's error-free splitting).
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.stats.large_products import multiplied

_SLICE_BITS = 26


class Extended(NamedTuple):
    """The unevaluated sum high + low."""

    high: Floats
    low: Floats

    @classmethod
    def of(cls, values: Floats) -> "Extended":
        return cls(values, np.zeros_like(values))

    def plus(self, values: Floats) -> "Extended":
        total = two_sum(self.high, values)
        return two_sum(total.high, total.low + self.low)

    def transposed(self) -> "Extended":
        return Extended(self.high.T, self.low.T)


class Slices(NamedTuple):
    first: Floats
    second: Floats
    remainder: Floats
    tail: Floats  # second + remainder


def two_sum(a: Floats, b: Floats | float) -> Extended:
    total = a + b
    from_b = total - a
    return Extended(total, (a - (total - from_b)) + (b - from_b))


def two_product(a: Floats, b: Floats) -> Extended:
    def halves(x: Floats) -> tuple[Floats, Floats]:
        spread = x * (2.0**27 + 1)
        upper = spread - (spread - x)
        return upper, x - upper

    (a1, a2), (b1, b2), product = halves(a), halves(b), a * b
    return Extended(product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2)


def power_error(x: Floats, exponent: int, rounded: Floats) -> Floats:
    """What `rounded` lacks of the exact power."""
    high, low = x, np.zeros_like(x)
    for _ in range(exponent - 1):
        high, error = two_product(high, x)
        low = low * x + error
    return (high - rounded) + low


def power_of_two_above(values: Floats) -> Floats:
    return np.ldexp(1.0, np.frexp(values)[1])


def sliced(values: Extended, norms: Floats, length: int) -> Slices:
    """`norms` are those of the whole vectors, of this length, that the values belong to."""
    # Adding and removing a large number rounds to the spacing of doubles near that number.
    rounder = power_of_two_above(norms) * (1.5 * 2.0 ** (52 - _SLICE_BITS))
    first = (values.high + rounder) - rounder
    tail = values.high - first
    rounder = rounder * 2.0 ** ((length.bit_length() + 1) // 2 - 1 - _SLICE_BITS)
    second = (tail + rounder) - rounder
    return Slices(first, second, (tail - second) + values.low, tail + values.low)


def exact_total(leading: Floats, second: Floats, third: Floats, small: Floats) -> Extended:
    partial = two_sum(leading, second)
    total = two_sum(partial.high, third)
    return two_sum(total.high, small + partial.low + total.low)


def product(left: Extended, right: Extended) -> Extended:
    """The matrix product, good to about 1e-30 of |row| x |column|."""
    length = len(right.high)
    a = sliced(left, np.sqrt((left.high**2).sum(axis=-1, keepdims=True)), length)
    b = sliced(right, np.sqrt((right.high**2).sum(axis=0)), length)
    small = (
        multiplied(a.first, b.remainder)
        + multiplied(a.remainder, b.first)
        + multiplied(a.tail, b.tail)
    )
    return exact_total(
        multiplied(a.first, b.first),
        multiplied(a.first, b.second),
        multiplied(a.second, b.first),
        small,
    )

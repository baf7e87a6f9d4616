"""Cutting numbers into bands, and naming the bands."""

from itertools import pairwise

import numpy as np

from core.arrays import Floats


def equal_cuts(values: Floats, count: int) -> Floats:
    """The points between so many bands with equally many values."""
    cuts: Floats = np.quantile(values, np.arange(1, count) / count)
    return cuts


def range_labels(points: list[str], upper_included: bool) -> tuple[str, ...]:
    first, between, last = (
        ("up to {}", "over {} to {}", "over {}")
        if upper_included
        else ("under {}", "{} to under {}", "{} and over")
    )
    middle = (between.format(*pair) for pair in pairwise(points))
    return (first.format(points[0]), *middle, last.format(points[-1]))

"""A small weighted sample that stands for a large problem, to start its fit close to the end."""

from collections.abc import Callable, Collection

import numpy as np

from core.arrays import Floats, Ints
from core.stats.matrix import Matrix
from core.stats.sweep import sweep

_LEAST_ROWS = 100_000
_SAMPLE_ROWS = 24_000
_ROWS_A_LEVEL, _ROWS_AN_OUTCOME = 400, 6_000
_ROOMY_CLASSES, _MOST_CLASSES = 3, 256  # of outcome; more than the first share their rows
_GOLDEN = (5**0.5 - 1) / 2


def drawn(
    matrices: Collection[Matrix], outcomes: Callable[[slice], Ints]
) -> tuple[Ints, Floats] | None:
    """Positions among the matrices' common rows, and weights; None if little would be saved.

    Rare levels and rare classes of outcome are drawn more often, and weighted down to match.
    """
    matrix = next(iter(matrices))
    if (count := matrix.row_count) < _LEAST_ROWS:
        return None
    terms = [term for each in matrices for term in each.terms]
    factors = [(term.indicators, term.cells) for term in terms if term.indicators]

    def strata(span: slice) -> list[Ints]:
        rows = span if isinstance(matrix.rows, range) else matrix.rows[span]
        found = [outcomes(span)]
        for indicators, _ in factors:
            cell, present = indicators(rows)
            found.append((cell + 1) * (present > 0))
        return found

    # Every seventh row tells the sizes well enough; a stratum that it misses is taken whole.
    sizes = [_MOST_CLASSES, *(cells + 1 for _, cells in factors)]
    glance = strata(slice(0, count, 7))
    crowding = max(1, np.count_nonzero(np.bincount(glance[0])) / _ROOMY_CLASSES)
    wanted = [_ROWS_AN_OUTCOME / crowding] + [_ROWS_A_LEVEL] * len(factors)
    chances = [
        np.clip(rows / (7 * np.bincount(codes, minlength=size) + 1), _SAMPLE_ROWS / count, 1)
        for codes, size, rows in zip(glance, sizes, wanted, strict=True)
    ]

    def draw(span: slice) -> tuple[Ints, Floats]:
        each = [chance[codes] for chance, codes in zip(chances, strata(span), strict=True)]
        chance = np.maximum.reduce(each)
        turns = np.arange(span.start, span.stop) * _GOLDEN  # evenly spread, and without a period
        taken = np.flatnonzero(turns - np.floor(turns) < chance)
        return taken + span.start, 1 / chance[taken]

    positions, weights = map(np.concatenate, zip(*sweep(count, 1, draw), strict=True))
    return (positions, weights) if 3 * len(positions) < count else None


def starts_well(gain: float, loss: float) -> bool:
    """By the first step in all rows: a rare column that is no level can mislead the sample."""
    return gain < 0.05 * loss

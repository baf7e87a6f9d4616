"""A small weighted sample that stands for a large problem, to start its fit close to the end."""

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.stats.glm.problem import Problem
from core.stats.sweep import sweep

_LEAST_ROWS = 100_000
_SAMPLE_ROWS = 24_000
_ROWS_A_LEVEL, _ROWS_AN_OUTCOME = 400, 6_000
_GOLDEN = (5**0.5 - 1) / 2


@remembered
def miniature(problem: Problem) -> Problem | None:
    """Rare levels and rare outcomes are drawn more often, and weighted down to match."""
    matrix, count = problem.matrix, problem.matrix.row_count
    if count < _LEAST_ROWS:
        return None
    factors = [(term.indicators, term.cells) for term in matrix.terms if term.indicators]

    def strata(span: slice) -> list[Ints]:
        rows = span if isinstance(matrix.rows, range) else matrix.rows[span]
        y = problem.y[span]
        found = [np.add(y > 0, y >= problem.distribution.ceiling, dtype=np.intp)]
        for indicators, _ in factors:
            cell, present = indicators(rows)
            found.append((cell + 1) * (present > 0))
        return found

    # Every seventh row tells the sizes well enough; a stratum that it misses is taken whole.
    sizes = [3, *(cells + 1 for _, cells in factors)]
    wanted = [_ROWS_AN_OUTCOME] + [_ROWS_A_LEVEL] * len(factors)
    chances = [
        np.clip(rows / (7 * np.bincount(codes, minlength=size) + 1), _SAMPLE_ROWS / count, 1)
        for codes, size, rows in zip(strata(slice(0, count, 7)), sizes, wanted, strict=True)
    ]

    def draw(span: slice) -> tuple[Ints, Floats]:
        each = [chance[codes] for chance, codes in zip(chances, strata(span), strict=True)]
        chance = np.maximum.reduce(each)
        turns = np.arange(span.start, span.stop) * _GOLDEN  # evenly spread, and without a period
        drawn = np.flatnonzero(turns - np.floor(turns) < chance)
        return drawn + span.start, 1 / chance[drawn]

    positions, weights = map(np.concatenate, zip(*sweep(count, 1, draw), strict=True))
    return problem.subset(positions, weights) if 3 * len(positions) < count else None

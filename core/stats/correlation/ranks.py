"""Ranks within any subset of rows from a single sort, and Spearman's rho."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.stats.correlation.matrix import Matrix
from core.stats.correlation.pearson import pearson
from core.stats.sweep import in_parallel


@dataclass(frozen=True, eq=False)
class Ranked:
    """A column reduced to its order."""

    codes: Ints  # positions among the distinct values; a missing value comes after them all
    counts: Ints  # rows for each code
    missing: Ints  # positions

    @classmethod
    def of(cls, values: Floats) -> Self:
        known = np.isfinite(values)
        missing = np.flatnonzero(~known)
        keys = np.where(known, values, np.inf)  # NaN would put the sort on its slow path
        order = np.argsort(keys)
        ordered = keys[order]
        steps = np.zeros(len(values), np.int32)
        np.cumsum(ordered[1:] != ordered[:-1], out=steps[1:])
        codes = np.empty_like(steps)
        codes[order] = steps
        counts = np.bincount(steps)
        return cls(codes, (counts if len(missing) else np.append(counts, 0)).astype("i4"), missing)

    def counts_without(self, dropped: Ints) -> Ints:
        counts = self.counts.copy()
        np.subtract.at(counts, self.codes[dropped], np.int32(1))
        counts[-1] = 0
        return counts

    def among(self, rows: Mask) -> "Ranked":
        """The same order, for these rows alone. They must all have a value."""
        counts = self.counts_without(np.flatnonzero(~rows))
        return Ranked(self.codes[rows], counts, self.missing[:0])

    def within(self, rows: Mask) -> Floats:
        """The ranks of these rows among themselves, from 1. Ties share the mean of theirs."""
        kept = self.among(rows)
        doubled = _centred(kept.counts).take(kept.codes)
        return (doubled + (len(doubled) + 1.0)) / 2


def spearman(columns: Sequence[Ranked]) -> Matrix:
    matrix = Matrix.blank(len(columns))
    if not any(len(column.missing) for column in columns):
        matrix = pearson([_centred(c.counts).take(c.codes).astype(np.float64) for c in columns])
        matrix.covariance[:] = np.nan
        return matrix

    def scores(column: Ranked, other: Ranked) -> tuple[Ints, int, float]:
        counts = column.counts_without(other.missing)
        centred = _centred(counts)
        squares = np.einsum("i,i,i", counts, centred, centred, dtype=np.float64)
        return centred.take(column.codes), int(counts.sum()), float(squares)

    def visit(pair: tuple[int, int]) -> tuple[int, float, float, float]:
        first, second = (columns[position] for position in pair)
        (x, n, xx), (y, _, yy) = scores(first, second), scores(second, first)
        return n, xx, yy, float(np.einsum("i,i", x, y, dtype=np.float64))

    for pair, sums in zip(matrix.pairs, in_parallel(visit, matrix.pairs), strict=True):
        matrix.put_sums(pair, *sums)
    return matrix


def _centred(counts: Ints) -> Ints:
    """Twice each code's distance from the mean rank; 0 for missing, so that it adds nothing."""
    centred = np.cumsum(counts, dtype=np.int32)
    total = centred[-1]
    centred *= 2
    centred -= counts
    centred -= total
    centred[-1] = 0
    return centred

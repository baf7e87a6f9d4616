"""Taking from each row what it carries over from the row before, to leave independent errors."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from core.arrays import Floats, Ints, Rows
from core.stats.matrix import Block, Matrix


@dataclass(frozen=True, eq=False)
class Chain:
    """Which row each one follows. The first of a series follows itself, infinitely long after."""

    previous: Ints
    gaps: Floats  # the distinct ones in steps, rising to infinity
    gap_of: Ints  # each row's, as a position in `gaps`
    even: bool  # the steps are whole, so that rho may be negative

    @classmethod
    def along(cls, order: Ints, steps: Floats, even: bool) -> Chain:
        """`steps` are in that order, and 0 where a series starts."""
        previous, gap_of = np.empty((2, len(order)), np.intp)
        previous[order] = np.where(steps > 0, np.roll(order, 1), order)
        steps = np.where(steps > 0, steps, np.inf)
        gaps = np.unique(np.append(steps[steps != 1], 1.0))  # which spares sorting the usual one
        gap_of[order] = np.searchsorted(gaps, steps)
        return cls(previous, gaps, gap_of, even)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.gap_of)

    @cached_property
    def is_sorted(self) -> bool:
        """Each row follows the one above it, or none."""
        distances = np.arange(len(self.previous)) - self.previous
        return bool(distances.min() >= 0 and distances.max() <= 1)

    def restricted(self, rows: Ints) -> Chain:
        """To these rows, given in the order of time. A series starts afresh after any break."""
        unbroken = self.previous[rows] == np.roll(rows, 1)
        steps = np.nan_to_num(self.gaps[self.gap_of[rows]], posinf=0.0) * unbroken
        return Chain.along(np.arange(len(rows)), steps, self.even)

    def rho(self, free: float) -> float:
        """From the scale on which it has no bounds."""
        return math.tanh(free / 2) if self.even else 1 / (1 + math.exp(-free))

    def decay(self, rho: float) -> tuple[Floats, Floats]:
        """For each gap, the correlation across it and the share of the variance that is new."""
        logarithms = self.gaps * (math.log(abs(rho)) if rho else -math.inf)
        carried = np.exp(logarithms)
        if rho < 0:
            carried[:-1] *= 1 - 2 * (self.gaps[:-1] % 2)
        return carried, -np.expm1(2 * logarithms)


@dataclass(frozen=True, eq=False)
class Whitening:
    """What it leaves has the variance of the errors themselves."""

    chain: Chain
    rho: float

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        carried, new = self.chain.decay(self.rho)
        return 1 / np.sqrt(new), carried / np.sqrt(new)

    @property
    def log_determinant(self) -> float:
        """Of the errors' correlation matrix."""
        return -2 * float(np.dot(self.chain.counts, np.log(self._factors[0])))

    def factors(self, rows: Rows) -> tuple[Floats, Floats]:
        """Of each row itself, and of the row before."""
        gap_of = self.chain.gap_of[rows]
        return self._factors[0][gap_of], self._factors[1][gap_of]

    def of(self, values: Floats) -> Floats:
        own, before = self.factors(slice(None))
        return own * values - before * values[..., self.chain.previous]

    def of_matrix(self, matrix: Matrix) -> Matrix:
        rows, origin = range(matrix.row_count), np.zeros(matrix.width)
        return _Whitened(matrix.terms, matrix.intercept, rows, origin, matrix, self)


@dataclass(frozen=True, eq=False)
class _Whitened(Matrix):
    """Its `rows` are positions among those of `plain`, whose coefficients it shares."""

    plain: Matrix
    whitening: Whitening

    def block(self, span: slice) -> Block:
        rows, _ = self._table_rows(span)
        own, before = self.whitening.factors(rows)
        unbroken = rows is span and span.step is None
        if unbroken and self.whitening.chain.is_sorted and not len(self.sparse_columns):
            return self._shifted(span, own, before)
        block = self._plain_block(rows, own)
        earlier = self._plain_block(self.whitening.chain.previous[rows], -before)
        block.dense[:] += earlier.dense
        return replace(block, matrix=self, span=span, sparse=_joined(block, earlier))

    def _shifted(self, span: slice, own: Floats, before: Floats) -> Block:
        """The rows before are then the same rows but one, and need not be filled again."""
        block, start = self.plain.block(span), span.start
        above = self.plain.block(slice(start - 1, start)).dense if start else 0.0
        for column in block.dense:
            carried = column[:-1] * before[1:]
            column *= own
            column[1:] -= carried
        block.dense[:, :1] -= above * before[0]
        return replace(block, matrix=self)

    def _plain_block(self, rows: Rows, factors: Floats) -> Block:
        if isinstance(rows, slice):
            block = self.plain.block(rows)
        else:
            block = self.plain.subset(rows).block(slice(None))
        block.scale(factors)
        return block

    def held(self) -> Matrix:
        return self

    def rounding(self, span: slice) -> Floats:
        return np.zeros((len(self.dense_columns) + 1, self._table_rows(span)[1]))


def _joined(block: Block, earlier: Block) -> object:
    """The sum of their sparse columns, with as many entries in every row, as a block needs."""
    if block.sparse is None:
        return None
    count = block.sparse.shape[0]
    old, new = (each.sparse.data.reshape(count, -1) for each in (earlier, block))
    places = [each.sparse.indices.reshape(count, -1) for each in (earlier, block)]
    same = places[0] == places[1]
    values = np.hstack([old * ~same, new + old * same]).ravel()
    starts = 2 * block.sparse.indptr
    return scipy.sparse.csr_array((values, np.hstack(places).ravel(), starts), block.sparse.shape)

"""Matrices that are zero outside small blocks on their diagonal."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from core.arrays import Floats, Ints
from core.progress import checkpoint
from core.stats.large_products import squared
from core.stats.triangular import inverse_root

Table = Any
"""A dense or a sparse array, whichever suits how full it is."""

_SMALL, _LARGE = 4, 200


def block_diagonal(blocks: Floats) -> Table:
    count, size, _ = blocks.shape
    columns = np.arange(count * size).reshape(count, 1, size).repeat(size, axis=1)
    starts = np.arange(0, blocks.size + 1, size)
    return scipy.sparse.csr_array((blocks.ravel(), columns.ravel(), starts), (count * size,) * 2)


def rescaled(scales: Table, table: Table) -> Table:
    """scales @ table. Intercepts alone have diagonal scales, which spare a dense table a copy."""
    if isinstance(table, np.ndarray) and scales.nnz == len(table):
        return scales.diagonal()[:, None] * table
    return scales @ table


def by_rows(symmetric: Table) -> Table:
    """A sparse table's product with one that is stored by columns would copy it each time."""
    return symmetric.T if isinstance(symmetric, np.ndarray) and symmetric.flags.fnc else symmetric


def diagonal_blocks(left: Table, right: Table, size: int) -> Floats:
    """Those of left @ right.T, without the rest of it."""
    if isinstance(right, np.ndarray) and not isinstance(left, np.ndarray):
        few, height = left.tocoo(), left.shape[0]
        starts = few.row - few.row % size
        products = (few.data * right[starts + column, few.col] for column in range(size))
        sums = [np.bincount(few.row, each, height) for each in products]
        return np.array(sums, dtype=np.float64).T.reshape(-1, size, size)
    found = np.empty((left.shape[0] // size, size, size))
    for row, column in np.ndindex(size, size):
        found[:, row, column] = _row_sums(left[row::size], right[column::size])
    return found


def _row_sums(left: Table, right: Table) -> Table:
    return (left * right).sum(axis=1) if scipy.sparse.issparse(left) else np.vecdot(left, right)


def entries(table: Table, rows: Ints, columns: Ints) -> Floats:
    rows, columns = np.broadcast_arrays(rows, columns)
    return np.asarray(table[rows.ravel(), columns.ravel()]).reshape(rows.shape)


def inverted(blocks: Floats) -> tuple[Floats, float]:
    """The inverses of positive definite matrices, and the sum of their log-determinants."""
    size = blocks.shape[1]
    if size > _LARGE:
        roots = [inverse_root(block, np.zeros(size)) for block in blocks]
        inverses = np.array(list(map(squared, roots)))
        return inverses, -2 * sum(float(np.log(root.diagonal()).sum()) for root in roots)
    if size > _SMALL:
        inverses = np.asarray(np.linalg.inv(blocks), dtype=np.float64)
        return inverses, float(np.linalg.slogdet(blocks).logabsdet.sum())
    # LAPACK spends longer on calling for so small a block than on inverting it.
    work, total = blocks.transpose(1, 2, 0).copy(), 0.0
    for place in range(size):
        pivot, column = work[place, place].copy(), work[:, place].copy()
        total += float(np.log(pivot).sum())
        work[:, place], work[place, place], column[place] = 0.0, 1.0, 0.0
        work[place] /= pivot
        work -= column[:, None] * work[place]
    return np.ascontiguousarray(work.transpose(2, 0, 1)), total


@dataclass(frozen=True, eq=False)
class Islands:
    """Sets of columns that no entry of a symmetric matrix joins to each other."""

    batches: list[Ints]  # those of one size together, with an island in each row

    @classmethod
    def labelled(cls, labels: Ints) -> "Islands":
        order, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
        starts = np.cumsum(sizes) - sizes
        distinct = np.unique(sizes[sizes > 0])
        return cls([order[starts[sizes == size, None] + np.arange(size)] for size in distinct])

    @property
    def width(self) -> int:
        return sum(batch.size for batch in self.batches)

    @property
    def cells(self) -> int:
        return sum(batch.size * batch.shape[1] for batch in self.batches)

    @property
    def dense(self) -> bool:
        return self.width <= _LARGE / 2 or self.cells > self.width**2 / 2

    def inverse_beyond_identity(self, table: Table) -> tuple[Table, float]:
        """The inverse of I + table, and its log-determinant."""
        if self.dense:
            inverses, total = inverted((table + np.eye(self.width))[None])
            return inverses[0], total
        parts, total = [], 0.0
        table = table.tocsr().sorted_indices()
        for batch in self.batches:
            checkpoint()
            rows, columns = np.broadcast_arrays(batch[:, :, None], batch[:, None, :])
            inverses, part = inverted(entries(table, rows, columns) + np.eye(batch.shape[1]))
            parts.append((inverses.ravel(), rows.ravel(), columns.ravel()))
            total += part
        values, *places = map(np.concatenate, zip(*parts, strict=True))
        return scipy.sparse.csr_array((values, tuple(places)), table.shape), total

"""All that the likelihood needs of the rows. Z has the random effects' columns, by group."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from core.arrays import Floats, Ints
from core.progress import checkpoint
from core.stats.large_products import multiplied
from core.stats.least_squares import Solution
from core.stats.matrix import Block, Matrix
from core.stats.mixed.blocks import Islands, Table
from core.stats.sweep import summed

_FULL_ENOUGH = 0.05  # from this share of entries, dense products are the quicker


@dataclass(frozen=True, eq=False)
class Level:
    """One way of grouping the rows, and what varies between its groups."""

    codes: Ints  # each row's group
    count: int
    values: Floats  # a row for each effect; of about unit size, and uncorrelated if it may be
    correlated: bool = True

    @property
    def size(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        return self.count * self.size

    def cross(self, vectors: Floats) -> Floats:
        """Z'v, in a column for each of these rows."""
        sums = [[np.bincount(self.codes, z * v, self.count) for v in vectors] for z in self.values]
        return np.transpose(sums, (2, 0, 1)).reshape(self.width, -1)

    def times(self, effects: Floats, rows: Ints) -> Floats:
        """(Zb)' in these rows, from an array of (group, effect, vector)."""
        found: Floats = np.einsum("ij,jik->kj", self.values[:, rows], effects[self.codes[rows]])
        return found

    def products(self, weights: Floats | None) -> Floats:
        """Z'WZ of each group."""
        weighted = self.values if weights is None else self.values * weights
        found = np.empty((self.count, self.size, self.size))
        for row, column in zip(*np.tril_indices(self.size), strict=True):
            sums = np.bincount(self.codes, weighted[row] * self.values[column], self.count)
            found[:, row, column] = found[:, column, row] = sums
        return found


@dataclass(frozen=True, eq=False)
class Sums:
    """The first level is eliminated group by group, so it should be the widest.

    X is made orthonormal and y is replaced by its least-squares residual, which changes neither
    the variances nor the likelihood's shape, and leaves nothing badly scaled.
    """

    levels: Sequence[Level]
    rows: int
    first: Floats  # Z'Z of the first level, by group
    between: Table  # the first level against the others
    others: Table
    islands: Islands  # among the others, once the first is eliminated
    fixed: Floats  # Z'[X y]
    gram: Floats  # [X y]'[X y]
    basis: Floats  # the design's columns times this are X
    inverse_basis: Floats  # and X times this is those columns, aliased ones too

    @cached_property
    def spans(self) -> list[slice]:
        ends = np.cumsum([0, *(level.width for level in self.levels)]).tolist()
        return list(map(slice, ends, ends[1:]))

    def by_group(self, vectors: Floats) -> list[Floats]:
        """From a row for each column of Z to an array of (group, effect, vector) for each level."""
        pairs = zip(self.levels, self.spans, strict=True)
        return [vectors[span].reshape(level.count, level.size, -1) for level, span in pairs]

    def times(self, vectors: Floats) -> Floats:
        """Z'Z times these columns."""
        head, tail = np.split(vectors, [self.levels[0].width])
        top = (self.first @ self.by_group(vectors)[0]).reshape(head.shape)
        if not len(tail):
            return top
        return np.vstack([top + self.between @ tail, self.between.T @ head + self.others @ tail])


def islands_of(levels: Sequence[Level]) -> Islands:
    """Groups are joined where they share a row. Nested ones then fall apart into many islands."""
    first, *others = levels
    if not others:
        return Islands([])
    starts = np.cumsum([level.count for level in levels])
    ends = np.concatenate([x.codes + start for x, start in zip(others, starts, strict=False)])
    links = np.ones(len(ends), dtype=np.bool_), (np.tile(first.codes, len(others)), ends)
    graph = scipy.sparse.coo_array(links, shape=(starts[-1],) * 2)
    labels = scipy.sparse.csgraph.connected_components(graph, directed=False)[1]
    sizes = np.repeat([level.size for level in others], [level.count for level in others])
    return Islands.labelled(labels[first.count :].repeat(sizes))


def sums_of(
    levels: Sequence[Level],
    islands: Islands,
    matrix: Matrix,
    y: Floats,
    weights: Floats | None,
    plain: Solution,
) -> Sums:
    roots = None if weights is None else np.sqrt(weights)

    def visit(block: Block) -> tuple[Any, ...]:
        block.buffer[-1] = y[block.span] - block.times(plain.coefficients)
        if roots is not None:
            block.scale(roots[block.span])
        z, left = _columns(levels, roots, block.span).T, block.buffer[-1]
        wide = 0.0 if block.sparse is None else z @ block.sparse
        return z @ block.buffer.T, wide, block.cross(left), np.dot(left, left)

    narrow, wide, score, squares = summed(matrix.sweep(visit))
    products = np.empty((len(narrow), matrix.width))
    products[:, matrix.dense_columns] = narrow[:, :-1]
    if len(matrix.sparse_columns):
        products[:, matrix.sparse_columns] = wide.toarray()
    basis = plain.root[:, plain.root.any(axis=0)]
    gram = np.eye(basis.shape[1] + 1)
    gram[-1] = gram[:, -1] = np.append(np.dot(score, basis), squares)
    fixed = np.column_stack([multiplied(products, basis), narrow[:, -1]])
    between, others = _further(levels, roots, islands)
    first = levels[0].products(weights)
    inverse = multiplied(basis.T, plain.gram)
    return Sums(levels, len(y), first, between, others, islands, fixed, gram, basis, inverse)


def _further(levels: Sequence[Level], roots: Floats | None, islands: Islands) -> tuple[Any, Any]:
    if len(levels) == 1:
        return None, None
    rest = _columns(levels[1:], roots, slice(None))
    checkpoint()
    between = _columns(levels[:1], roots, slice(None)).T.tocsr() @ rest
    checkpoint()
    others = rest.T.tocsr() @ rest
    if not islands.dense:
        return between, others
    full = between.nnz > _FULL_ENOUGH * between.shape[0] * between.shape[1]
    return between.toarray() if full else between, others.toarray()


def _columns(levels: Sequence[Level], roots: Floats | None, span: slice) -> Table:
    """These rows of Z, weighted."""
    places, start = [], 0
    for level in levels:
        places += [level.codes[span] * level.size + (start + i) for i in range(level.size)]
        start += level.width
    values = np.vstack([level.values[:, span] for level in levels])
    if roots is not None:
        values *= roots[span]
    row_starts = np.arange(0, values.size + 1, len(values))
    parts = values.T.ravel(), np.column_stack(places).ravel(), row_starts
    return scipy.sparse.csr_array(parts, shape=(values.shape[1], start))

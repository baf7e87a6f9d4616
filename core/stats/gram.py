"""The cross-products [X y]'W[X y], in double precision or exactly.

Their order is the one in which they solve fastest: sparse columns, dense columns, response.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy

from core.arrays import Floats, Ints
from core.stats.extended import Extended, exact_total, sliced, two_sum
from core.stats.matrix import Block, Matrix
from core.stats.sweep import summed


class Response(NamedTuple):
    """A block's share of what is to be fitted."""

    values: Floats
    weights: Floats | None = None
    loss: float = 0.0  # added up on the way, which saves iterative fits a pass


Target = Callable[[Block], Response]
_Columns = tuple[Floats, Any]


def solving_order(matrix: Matrix) -> Ints:
    return np.concatenate([matrix.sparse_columns, matrix.dense_columns])


def cross_products(matrix: Matrix, target: Target, origin: float = 0.0) -> tuple[Floats, float]:
    """With the response measured from `origin`. Also returns the total loss."""

    def visit(block: Block) -> tuple[Any, ...]:
        response = target(block)
        np.subtract(response.values, origin, out=block.buffer[-1])
        if response.weights is not None:
            block.scale(np.sqrt(response.weights))
        columns = (block.buffer, block.sparse)
        return (response.loss, *_products(columns, columns))

    loss, *parts = summed(matrix.sweep(visit))
    return _assembled(*parts), loss


def products_in_order(matrix: Matrix, target: Target, origin: float = 0.0) -> Floats:
    """[X y]'W[X y], with the columns in the matrix's own order."""
    places = np.append(np.argsort(solving_order(matrix)), matrix.width)
    return cross_products(matrix, target, origin)[0].take(places, 0).take(places, 1)


def exact_cross_products(matrix: Matrix, target: Target, origin: float, norms: Floats) -> Extended:
    """`norms` are the roots of the ordinary cross-products' diagonal."""
    sparse_norms, dense_norms = np.split(norms, [len(matrix.sparse_columns)])
    origins = np.append(matrix.origin[matrix.dense_columns], origin)[:, None]
    uncentred = matrix.uncentred()

    def visit(centred: Block) -> tuple[Any, ...]:
        response, block = target(centred), uncentred.block(centred.span)
        block.buffer[-1] = response.values
        block.buffer[:], low = two_sum(block.buffer, -origins)
        low += matrix.rounding(block.span)
        if response.weights is not None:
            block.scale(np.sqrt(response.weights))
            low *= np.sqrt(response.weights)
        dense = sliced(Extended(block.buffer, low), dense_norms[:, None], matrix.row_count)
        sparse = _sparse_slices(block.sparse, sparse_norms, matrix.row_count)
        first, second, remainder, tail = zip(dense, sparse, strict=True)
        pairs = ((first, first), (first, second), (first, remainder), (tail, tail))
        return tuple(part for pair in pairs for part in _products(*pair))

    parts = summed(matrix.sweep(visit, width=8 * len(dense_norms)))
    each = len(parts) // 4
    leading, mixed, small, smallest = (
        _assembled(*parts[start : start + each]) for start in range(0, len(parts), each)
    )
    return exact_total(leading, mixed, mixed.T, small + small.T + smallest)


def _sparse_slices(sparse: Any, norms: Floats, length: int) -> list[Any]:
    if sparse is None:
        return [None] * 4
    return [
        scipy.sparse.csr_array((values, sparse.indices, sparse.indptr), shape=sparse.shape)
        for values in sliced(Extended.of(sparse.data), norms[sparse.indices], length)
    ]


def _products(left: _Columns, right: _Columns) -> tuple[Any, ...]:
    (left_dense, left_sparse), (right_dense, right_sparse) = left, right
    dense = np.dot(left_dense, right_dense.T)
    if left_sparse is None:
        return (dense,)
    upper = left_sparse.T @ right_dense.T
    lower = upper if left is right else right_sparse.T @ left_dense.T
    if left_sparse.nnz > left_sparse.shape[0]:
        return dense, upper, lower.T, left_sparse.T @ right_sparse
    # With one entry to a row, only the diagonal is other than zero.
    squares = left_sparse.data * right_sparse.data
    return dense, upper, lower.T, np.bincount(left_sparse.indices, squares, len(upper))


def _assembled(dense: Floats, *sparse_parts: Any) -> Floats:
    if not sparse_parts:
        return dense
    upper, lower, corner = sparse_parts
    size = len(upper)
    whole = np.zeros((size + len(dense),) * 2)
    whole[:size, size:], whole[size:, :size], whole[size:, size:] = upper, lower, dense
    if corner.ndim == 1:
        np.fill_diagonal(whole[:size, :size], corner)
    else:
        entries = corner.tocoo()
        whole[entries.row, entries.col] = entries.data
    return whole

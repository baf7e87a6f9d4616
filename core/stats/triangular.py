"""Cholesky factors that step over redundant columns, built on `np.dot` to leave the GIL free."""

from contextlib import suppress

import numpy as np

from core.arrays import Floats
from core.progress import checkpoint
from core.stats.large_products import multiplied, squared

_LARGEST_DIRECT = 96
_EPSILON = float(np.finfo(np.float64).eps)


def inverse_root(gram: Floats, floors: Floats, split: int = 0) -> Floats:
    """Upper triangular W with W'GW = I, so that WW' is the inverse of G.

    A column whose squared distance from those before it is no more than its floor is left out:
    its row and column of W are zero. `split` marks the end of a leading block that may be diagonal.
    """
    size, diagonal = len(gram), gram.diagonal()
    if not split and np.count_nonzero(gram) == np.count_nonzero(diagonal):
        return np.diag(np.where(diagonal > floors, diagonal, np.inf) ** -0.5)
    if size <= _LARGEST_DIRECT and not (wanted := np.isfinite(floors)).all():
        root, kept = np.zeros((size, size)), np.ix_(wanted, wanted)
        root[kept] = inverse_root(gram[kept], floors[wanted])
        return root
    if size <= _LARGEST_DIRECT:
        with suppress(np.linalg.LinAlgError):
            factor = np.linalg.cholesky(gram, upper=True)
            if (factor.diagonal() ** 2 > floors).all():
                return np.linalg.inv(factor)
    checkpoint()
    half = split or size // 2
    root = np.zeros((size, size))
    first = root[:half, :half] = inverse_root(gram[:half, :half], floors[:half])
    overlap = multiplied(first.T, gram[:half, half:])
    rest = gram[half:, half:] - squared(overlap.T)
    second = root[half:, half:] = inverse_root(rest, floors[half:])
    root[:half, half:] = -multiplied(first, multiplied(overlap, second))
    return root


def damped_inverse_root(gram: Floats) -> Floats:
    """Exists however near to singular G is, and takes about 13 digits off its condition number."""
    diagonal = np.where(gram.diagonal() > 0, gram.diagonal(), 1.0)
    damping = 64 * len(gram) * _EPSILON * diagonal
    return inverse_root(gram + np.diag(damping), np.zeros(len(gram)))


def whitener(vectors: Floats) -> Floats:
    """`inverse_root` of the rows' Gram matrix, without the digits that forming it would lose."""
    gram = squared(vectors)
    root = inverse_root(gram, 1e-4 * gram.diagonal())
    if root.diagonal().all():
        return root
    rough = damped_inverse_root(gram)
    improved = multiplied(rough.T, vectors)
    second = squared(improved)
    floors = np.maximum(1e-22 * gram.diagonal() * rough.diagonal() ** 2, 1e-13 * second.diagonal())
    return multiplied(rough, inverse_root(second, floors))


def square_root(gram: Floats) -> Floats:
    """L with LL' = G, for a G that may be singular."""
    return np.tril(multiplied(gram, inverse_root(gram, 1e-13 * gram.diagonal())))

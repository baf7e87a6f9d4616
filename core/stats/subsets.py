"""Least squares on subsets of the columns, from their cross-products alone."""

from collections.abc import Collection, Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.stats.gram import Target, products_in_order
from core.stats.least_squares import NotFinite
from core.stats.matrix import Matrix
from core.stats.triangular import inverse_root

_LEAST_NEW = 1e-12  # the share of its squared length without which a column is redundant


class Subsets:
    """Column 0 is the intercept. It is in every subset, and is not named among its columns."""

    def __init__(self, matrix: Matrix, target: Target, origin: float = 0.0) -> None:
        gram = products_in_order(matrix, target, origin)
        if not np.isfinite(gram.diagonal()).all():
            raise NotFinite
        self._floors = _LEAST_NEW * gram.diagonal()
        if gram[0, 0]:
            gram -= np.outer(gram[0], gram[0] / gram[0, 0])
        self._gram = gram

    def solved(self, columns: Collection[int]) -> tuple[float, int]:
        """The residual sum of squares and the rank."""
        _, root, effects = self._factored(columns)
        return self._residual(effects), 1 + int(np.count_nonzero(root.diagonal()))

    def neighbours(self, columns: set[int], changes: Sequence[set[int]]) -> list[tuple[float, int]]:
        """`solved`, after each change in turn: it adds its columns, or else takes them out."""
        kept, root, effects = self._factored(columns)
        gram, floors = self._gram, self._floors
        residual, rank = self._residual(effects), 1 + int(np.count_nonzero(root.diagonal()))
        explained = np.dot(root.T, gram[kept])
        lengths = gram.diagonal() - np.einsum("ij,ij->j", explained, explained)
        crosses = gram[-1] - np.dot(effects, explained)
        is_new = lengths > floors
        gains = crosses**2 / np.where(is_new, lengths, np.inf)

        def adding(change: set[int]) -> tuple[float, int]:
            if len(added := sorted(change)) == 1:
                return float(gains[added[0]]), int(is_new[added[0]])
            rest = gram[np.ix_(added, added)] - np.dot(explained[:, added].T, explained[:, added])
            more = inverse_root(rest, floors[added])
            gain = np.sum(np.dot(crosses[added], more) ** 2)
            return float(gain), int(np.count_nonzero(more.diagonal()))

        def after(change: set[int]) -> tuple[float, int]:
            if change.isdisjoint(columns):
                gain, more = adding(change)
                return max(residual - gain, float(floors[-1])), rank + more
            if rank <= len(kept):  # a redundant column may step in for the one that goes
                return self.solved(columns - change)
            rows = root[np.searchsorted(kept, sorted(change))]
            spread = np.dot(rows, rows.T)
            loss = np.dot(np.dot(rows, effects), inverse_root(spread, 0 * spread.diagonal()))
            return residual + float(np.dot(loss, loss)), rank - len(change)

        return list(map(after, changes))

    def _factored(self, columns: Collection[int]) -> tuple[Ints, Floats, Floats]:
        kept = np.array(sorted(columns), dtype=np.intp)
        root = inverse_root(self._gram[kept[:, None], kept], self._floors[kept])
        return kept, root, np.dot(self._gram[-1, kept], root)

    def _residual(self, effects: Floats) -> float:
        """Below the floor is only rounding, which must not choose among perfect fits."""
        return float(max(self._gram[-1, -1] - np.dot(effects, effects), self._floors[-1]))

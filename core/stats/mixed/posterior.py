"""H, the covariance of the group effects given the rows and the coefficients, in units of σ².

With FF' the covariance of one group's effects and Λ holding an F for every group,
H = Λ(I + Λ'Z'ZΛ)⁻¹Λ'. It is never formed: the first level is eliminated one group at a time, and
what that leaves of the others, their Schur complement, one island at a time.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy

from core.arrays import Floats, Ints
from core.progress import checkpoint
from core.stats.mixed.blocks import (
    block_diagonal,
    by_rows,
    diagonal_blocks,
    entries,
    inverted,
    rescaled,
)
from core.stats.mixed.sums import Sums
from core.stats.sweep import in_parallel

_BAND_CELLS = 2**19


class Posterior:
    def __init__(self, sums: Sums, factors: Sequence[Floats]) -> None:
        self._sums = sums
        first = factors[0]
        scaled = np.tensordot(sums.first, first, 1)  # one product, where @ takes one for each group
        inner = np.tensordot(scaled.mT, first, 1)
        inverse, self.log_determinant = inverted(np.eye(len(first)) + inner)
        half = np.tensordot(inverse, first.T, 1).mT
        self._alone = np.tensordot(half, first.T, 1)  # H of the first level, were the others known
        self.slopes = [np.tensordot(scaled, inverse, ((0, 2), (0, 1)))]
        """Half the derivative of the log-determinant by each F."""
        if len(factors) > 1:
            self._eliminate_others(factors[1:])
            self._passed = self._passed_to_first()
            shielded = self._passed - sums.first @ self._alone @ self._passed
            self.slopes[0] -= np.tensordot(shielded, half, ((0, 2), (0, 1)))

    def _eliminate_others(self, factors: Sequence[Floats]) -> None:
        sums, levels = self._sums, self._sums.levels[1:]
        self._carried = block_diagonal(self._alone) @ sums.between
        left = sums.others - sums.between.T @ self._carried
        checkpoint()
        each = [
            block_diagonal(np.broadcast_to(factor, (level.count, *factor.shape)))
            for level, factor in zip(levels, factors, strict=True)
        ]
        scales = scipy.sparse.block_diag(each, format="csr") if each[1:] else each[0]
        scaled = rescaled(scales.T, rescaled(scales.T, left).T)
        inverse, part = sums.islands.inverse_beyond_identity(scaled)
        self.log_determinant += part
        half = rescaled(scales, inverse).T
        self._others = by_rows(rescaled(scales, half))
        start = 0
        for level in levels:
            span = slice(start, start := start + level.width)
            self.slopes.append(diagonal_blocks(left[span], half[span], level.size).sum(axis=0))

    def _bands(self) -> Iterator[slice]:
        """Whole groups of the first level, so few that their products with the others are small."""
        first, islands = self._sums.levels[0], self._sums.islands
        reach = islands.width if islands.dense else islands.batches[-1].shape[1]
        step = first.size * max(1, _BAND_CELLS // (reach * first.size))
        for start in range(0, first.width, step):
            checkpoint()
            yield slice(start, start + step)

    def _passed_to_first(self) -> Floats:
        """The diagonal blocks of B H B', where B is the first level's Z'Z against the others."""

        def visit(band: slice) -> Floats:
            rows = self._sums.between[band]
            return diagonal_blocks(rows, rows @ self._others, len(self._alone[0]))

        return np.concatenate(list(in_parallel(visit, list(self._bands()))))

    def times(self, vectors: Floats) -> Floats:
        sums = self._sums
        head, tail = np.split(vectors, [sums.levels[0].width])
        top = (self._alone @ sums.by_group(vectors)[0]).reshape(head.shape)
        if not len(tail):
            return top
        bottom = self._others @ (tail - sums.between.T @ top)
        return np.vstack([top - self._carried @ bottom, bottom])

    def own(self, level: int) -> Floats:
        """The block of each group of a level."""
        if level:
            groups = np.arange(self._sums.levels[level].count)
            return self.shared(level, groups, level, groups)
        if len(self._sums.levels) == 1:
            return self._alone
        return self._alone + self._alone @ self._passed @ self._alone

    def shared(self, level: int, groups: Ints, later: int, partners: Ints) -> Floats:
        """The block of each pair of groups, of which the second is not of the first level."""
        start = self._sums.levels[0].width
        rows = self._places(level, groups)[:, :, None]
        columns = self._places(later, partners)[:, None, :] - start
        if level:
            return entries(self._others, rows - start, columns)
        found = np.empty((len(groups), rows.shape[1], columns.shape[2]))
        order = np.argsort(groups, kind="stable")
        firsts = rows[order, 0, 0]
        for band in self._bands():
            chosen = order[slice(*np.searchsorted(firsts, [band.start, band.stop]))]
            product = self._carried[band] @ self._others
            found[chosen] = -entries(product, rows[chosen] - band.start, columns[chosen])
        return found

    def _places(self, level: int, groups: Ints) -> Ints:
        size = self._sums.levels[level].size
        found: Ints = self._sums.spans[level].start + groups[:, None] * size + np.arange(size)
        return found

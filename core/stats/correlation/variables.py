"""Columns and controls together: any of the three coefficients, plain or partial."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.options.correlation import Method
from core.progress import stage
from core.stats.correlation.kendall import kendall
from core.stats.correlation.matrix import LEAST_ROWS, Matrix
from core.stats.correlation.partial import indicators, regressed, residuals
from core.stats.correlation.pearson import pearson
from core.stats.correlation.ranks import Ranked, spearman
from core.stats.sweep import in_parallel


@dataclass(frozen=True, eq=False)
class Variables:
    """NaN is missing in `columns`. The controls, `numbers` and `factors`, are complete."""

    columns: Sequence[Floats]
    numbers: Sequence[Floats] = ()
    factors: Sequence[Ints] = ()
    _ranked: dict[int, Ranked] = field(default_factory=dict)

    @property
    def controlled(self) -> bool:
        return bool(self.numbers or self.factors)

    def correlations(self, method: Method) -> Matrix:
        everything = tuple(range(len(self.columns)))
        if method != "pearson":
            self._sorted(everything)
        if not self.controlled:
            if method == "pearson":
                return pearson(self.columns)
            return (spearman if method == "spearman" else kendall)(self._sorted(everything))
        # Columns without gaps share their rows, so one fit serves all of their pairs.
        matrix = Matrix.blank(len(everything))
        whole = tuple(i for i in everything if np.isfinite(self.columns[i]).all())
        sets: list[tuple[int, ...]] = [whole] if len(whole) > 1 else []
        sets += [pair for pair in matrix.pairs if not set(pair) <= set(whole)]
        for done, positions in enumerate(sets):
            with stage(done / len(sets), (done + 1) / len(sets)):
                matrix.put(positions, self._partial(positions, method))
        return matrix

    def part(self, positions: Sequence[int], rows: Ints, *factors: Ints) -> "Variables":
        """These columns in these rows, perhaps with more factors to control for."""
        return Variables(
            [self.columns[i][rows] for i in positions],
            [values[rows] for values in self.numbers],
            [*(codes[rows] for codes in self.factors), *factors],
        )

    def shared(self, positions: Sequence[int]) -> Mask:
        rows: Mask = np.logical_and.reduce([np.isfinite(self.columns[i]) for i in positions])
        return rows

    def adjusted(self, positions: Sequence[int], *, ranks: bool) -> tuple[Sequence[Floats], int]:
        """These columns in their shared rows, less the controls, and the df that those took."""
        lines, factors = self._complete(positions, ranks)
        if not self.controlled:
            return lines, 0
        left, taken = residuals(lines[: len(positions)], lines[len(positions) :], factors)
        return list(left), taken

    def _complete(self, positions: Sequence[int], ranks: bool) -> tuple[list[Floats], list[Ints]]:
        """The columns followed by the numeric controls, and the factors, in the shared rows."""
        rows = self.shared(positions)
        if ranks:
            lines = in_parallel(lambda column: column.within(rows), self._sorted(positions))
        else:
            chosen = [*(self.columns[i] for i in positions), *self.numbers]
            lines = in_parallel(lambda values: values[rows], chosen)
        return list(lines), [codes[rows] for codes in self.factors]

    def _sorted(self, positions: Sequence[int]) -> list[Ranked]:
        """These columns followed by the numeric controls, each sorted at most once."""
        lines = [*self.columns, *self.numbers]
        wanted = [*positions, *range(len(self.columns), len(lines))]
        new = [i for i in wanted if i not in self._ranked]
        self._ranked.update(zip(new, in_parallel(lambda i: Ranked.of(lines[i]), new), strict=True))
        return [self._ranked[i] for i in wanted]

    def _partial(self, positions: Sequence[int], method: Method) -> Matrix:
        n = int(np.count_nonzero(self.shared(positions)))
        if n < LEAST_ROWS:
            matrix, taken = Matrix.blank(len(positions)), 0
        elif method == "kendall":
            matrix, taken = self._partial_tau(positions, n)
        else:
            left, taken = self.adjusted(positions, ranks=method == "spearman")
            matrix = pearson(left)
            matrix.covariance[:] *= (n - 1) / max(n - 1 - taken, 1)
        matrix.n[:], matrix.controls[:] = n, taken
        if n - taken < LEAST_ROWS:
            matrix.estimate[:] = np.nan
        if n - taken < LEAST_ROWS or method != "pearson":
            matrix.covariance[:] = np.nan
        return matrix

    def _partial_tau(self, positions: Sequence[int], n: int) -> tuple[Matrix, int]:
        """Kendall's own definition: the formula for a partial r, applied to the taus."""
        size, rows = len(positions), self.shared(positions)
        dummies = [dummy for codes in self.factors for dummy in indicators(codes[rows])]
        columns = [column.among(rows) for column in self._sorted(positions)]
        taus = kendall([*columns, *(Ranked.of(dummy.astype(np.float64)) for dummy in dummies)])
        moments = np.nan_to_num(taus.estimate) + np.diag(~taus.flat.any(axis=1))
        slopes, taken = regressed(moments, size)
        left = moments[:size, :size] - slopes @ moments[size:, :size]
        spread = np.where(left.diagonal() > 1e-12, left.diagonal(), 0)
        matrix = Matrix.blank(size)
        for i, j in matrix.pairs:
            matrix.put_sums((i, j), n, spread[i], spread[j], left[i, j])
        return matrix, taken

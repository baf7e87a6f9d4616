"""Brant's check that an ordinal model's slopes are the same at every threshold.

It fits a binary model at each threshold, and tests the differences between their slopes.
"""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, pairwise

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.models.families import FAMILIES
from core.models.fit import Fit
from core.models.inference.wald import Test
from core.models.levels.fit import LevelFit
from core.models.residuals import fitted, root_working_weights
from core.progress import stage
from core.stats.convergence import NotConverged
from core.stats.joint.problem import crossed
from core.stats.matrix import Block
from core.stats.sweep import summed
from core.stats.tails import chi_square_p
from core.stats.triangular import inverse_root

MOST_SLOPES = 2_000
_BINARY = FAMILIES["binomial"]


@dataclass(frozen=True, eq=False)
class Splits:
    slopes: Floats  # (thresholds, columns), positive towards the higher levels; NaN if unbounded
    covariance: Floats  # of the slopes, flattened
    gap: float  # the typical difference from the model's probabilities, at the worst threshold

    @property
    def errors(self) -> Floats:
        return np.sqrt(self.covariance.diagonal()).reshape(self.slopes.shape)

    def test(self, columns: range) -> Test:
        """Wald's, of the differences between neighbouring slopes that exist."""
        places, values = np.arange(self.slopes.size).reshape(self.slopes.shape), self.slopes.ravel()
        known = (line[np.isfinite(values[line])] for line in places.T[columns])
        if not (pairs := [pair for line in known for pair in pairwise(line)]):
            return Test(0, math.nan, math.nan)
        lower, upper = np.transpose(pairs)
        lines = self.covariance[upper] - self.covariance[lower]
        spread = lines[:, upper] - lines[:, lower]
        root = inverse_root(spread, 1e-11 * spread.diagonal())
        distances, df = (
            np.dot(values[upper] - values[lower], root),
            np.count_nonzero(root.diagonal()),
        )
        statistic = float(np.dot(distances, distances))
        return Test(int(df), statistic, chi_square_p(statistic, int(df)))


@remembered
def splits(fit: LevelFit) -> Splits | None:
    """None without terms, with too many slopes, or if a binary model cannot be fitted."""
    count = len(fit.levels) - 1
    if not fit.spec.main.terms or count * fit.design.matrix.width > MOST_SLOPES:
        return None
    with suppress(NotConverged), np.errstate(all="ignore"):
        binaries = [_at_most(fit, level) for level in range(count)]
        slopes = [
            np.where(x.unsettled | x.aliased, np.nan, -x.solution.coefficients) for x in binaries
        ]
        gaps = np.array([fitted(x) for x in binaries]) - fit.probabilities[:-1].cumsum(axis=0)
        gap = np.sqrt(np.average(gaps**2, axis=1, weights=fit.design.weights).max())
        return Splits(np.array(slopes), _covariance(binaries), float(gap))
    return None


def overall_check(fit: LevelFit, found: Splits) -> Test:
    return found.test(range(1, fit.design.matrix.width))


def term_checks(fit: LevelFit, found: Splits) -> list[Test]:
    return [found.test(span) for span in fit.design.matrix.spans]


def _at_most(fit: LevelFit, level: int) -> Fit:
    design, count = fit.design, len(fit.levels)
    outcome = replace(design.outcome, values=(design.y <= level).astype(np.float64), levels=())
    offset = None if design.offset is None else -design.offset
    with stage(level / count, (level + 1) / count):
        return _BINARY.estimate(replace(design, outcome=outcome, offset=offset), _BINARY, fit.link)


def _covariance(binaries: list[Fit]) -> Floats:
    """Two splits of one row correlate as the root of the ratio of their odds."""
    roots = np.array([root_working_weights(each) for each in binaries])
    chances = np.clip([fitted(each) for each in binaries], 1e-100, 1 - 1e-16)
    odds = np.sqrt(chances / (1 - chances))
    pairs = list(combinations_with_replacement(range(len(binaries)), 2))

    def visit(block: Block) -> tuple[Floats, ...]:
        a, o = roots[:, block.span], odds[:, block.span]
        weights = (a[i] * a[j] * np.minimum(o[i] / o[j], o[j] / o[i]) for i, j in pairs)
        return tuple(crossed(block, each, block) for each in weights)

    matrix = binaries[0].design.matrix
    inverses = [np.dot(each.solution.root, each.solution.root.T) for each in binaries]
    blocks = np.empty((len(binaries), matrix.width) * 2)
    for (i, j), products in zip(pairs, summed(matrix.sweep(visit)), strict=True):
        blocks[i, :, j] = inverses[i] @ products @ inverses[j]
        blocks[j, :, i] = blocks[i, :, j].T
    return blocks.reshape(len(binaries) * matrix.width, -1)

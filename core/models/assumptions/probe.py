"""The rows on which departures are measured, and what the measures have in common."""

from dataclasses import dataclass
from functools import cached_property, singledispatch
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.formula.evaluate import as_numbers, evaluate
from core.formula.forms import power_base
from core.formula.syntax import Expr
from core.models.design.blueprint import Quantity
from core.models.fit import Fit
from core.models.residuals import root_working_weights
from core.stats.least_squares import fixed_target, least_squares
from core.stats.matrix import Block, Matrix
from core.stats.tails import joint_test

ALARM_P = 0.01
MOST_ROWS = 30_000  # at which any departure large enough to matter is beyond doubt


@dataclass(frozen=True, eq=False)
class Probe:
    """All of a fit's rows, or a seeded sample of a great many."""

    places: Ints  # among the rows in use
    rows: Ints  # in the table
    matrix: Matrix
    roots: Floats  # of the working weights
    root: Floats  # of the inverse of X'WX in these rows
    predictors: dict[Quantity, Floats]  # the numeric ones, beneath any curve that they have

    @cached_property
    def df_residual(self) -> int:
        return len(self.rows) - int(np.count_nonzero(self.root.any(axis=0)))

    def weighted(self, values: Floats) -> Floats:
        """On the scale where the errors are alike and independent."""
        return values * self.roots

    def unexplained(self, weighted: Floats) -> Floats:
        """What the model's columns leave of a weighted vector, or of each row of a matrix."""
        effects = np.dot(self.root.T, self.matrix.cross(weighted * self.roots))
        coefficients, left = np.dot(self.root, effects), np.empty(weighted.shape)

        def visit(block: Block) -> None:
            explained = block.times(coefficients) * self.roots[block.span]
            np.subtract(weighted[..., block.span], explained, out=left[..., block.span])

        list(self.matrix.sweep(visit))
        return left


@singledispatch
@remembered
def probe_of(fit: Fit) -> Probe:
    return probe_with(fit, fit.solution.root)


def probe_with(fit: Fit, root: Floats | None) -> Probe:
    """`root` is that of all the fit's rows, if it is known."""
    places, matrix = np.arange(fit.n), fit.design.matrix
    roots = np.broadcast_to(root_working_weights(fit), fit.n)
    if fit.n > MOST_ROWS:
        places = np.sort(np.random.default_rng(0).choice(fit.n, MOST_ROWS, replace=False))
        matrix, roots, root = matrix.subset(places), roots[places], None
    if root is None:
        noise = fixed_target(np.random.default_rng(0).normal(size=len(places)), roots**2)
        root = least_squares(matrix, noise, aliased=fit.solution.aliased).root
    rows = fit.design.sample.positions[places]
    return Probe(places, rows, matrix, roots, root, numeric_predictors(fit, rows))


def numeric_predictors(fit: Fit, rows: Ints) -> dict[Quantity, Floats]:
    return {
        variable: as_numbers(evaluate(variable.learnt, fit.design.data, rows))
        for variable in fit.design.blueprint.variables
        if isinstance(variable, Quantity) and not _is_power_of_another(variable.expr, fit)
    }


def _is_power_of_another(variable: Expr, fit: Fit) -> bool:
    return power_base(variable) != variable and power_base(variable) in fit.spec.main.variables


class Differences(NamedTuple):
    """A one-way analysis of variance."""

    means: Floats  # of the groups that have rows, in the order of their codes
    counts: Ints
    between: float  # the variance of the groups' true means
    within: float
    p_value: float


def differences(values: Floats, codes: Ints) -> Differences | None:
    counts, sums = np.bincount(codes), np.bincount(codes, values)
    sums, counts = sums[counts > 0], counts[counts > 0]
    n, df = len(values), len(counts) - 1
    if df < 1 or n - df < 3:
        return None
    means = sums / counts
    explained = float(np.dot(counts, (means - values.mean()) ** 2))
    total = n * float(values.var())
    if total <= 1e-20 * float(np.dot(values, values)):
        return None
    within = max(total - explained, 1e-12 * total) / (n - df - 1)
    between = max(explained - df * within, 0.0) / (n - float(np.dot(counts, counts)) / n)
    p_value = joint_test(explained / within, df, n - df - 1)[1]
    return Differences(means, counts, between, within, p_value)


def best_of_many(p_value: float, tries: int) -> float:
    """Bonferroni's allowance for having looked in several places."""
    return min(p_value * tries, 1.0)

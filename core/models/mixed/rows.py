"""What a mixed model says about each row. Fitted values include the effects of its groups."""

from itertools import combinations

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.models import residuals
from core.models.fit import Fit
from core.models.mixed.fit import MixedFit
from core.stats.matrix import Block


def population_fitted(fit: MixedFit) -> Floats:
    """From the fixed effects alone."""
    return residuals.linear_predictor.dispatch(Fit)(fit)


@residuals.linear_predictor.register
@remembered
def _linear_predictor(fit: MixedFit) -> Floats:
    parts = (
        np.einsum("ij,ji->j", each.groups.values, each.modes[each.groups.codes])
        for each in fit.random
    )
    return sum(parts, population_fitted(fit))


@residuals.leverage.register
@remembered
def _leverage(fit: MixedFit) -> Floats:
    """How far a row's fitted value follows its own outcome, with the variances held fixed."""
    root = fit.solution.root
    leanings = [(each.groups, np.dot(each.leaning, root)) for each in fit.random]

    def through_coefficients(block: Block) -> Floats:
        whitened = block.times(root)
        for groups, leaning in leanings:
            own = leaning[groups.codes[block.span]]
            whitened += np.einsum("ij,jik->kj", groups.values[:, block.span], own)
        lengths: Floats = np.einsum("ij,ij->j", whitened, whitened)
        return lengths

    values = np.concatenate(list(fit.design.matrix.sweep(through_coefficients, len(root))))
    values += _through_groups(fit) / fit.point.variance
    values *= residuals.root_working_weights(fit) ** 2
    values[values > 1 - 1e-10] = 1.0
    return values


def _through_groups(fit: MixedFit) -> Floats:
    total = np.zeros(fit.n)
    for each in fit.random:
        values, codes = each.groups.values, each.groups.codes
        for row, column in np.ndindex(len(values), len(values)):
            total += values[row] * values[column] * each.uncertainty[:, row, column][codes]
    for one, other in combinations(fit.random, 2):
        blocks = one.shared(one.groups.codes, other, other.groups.codes)
        total += 2 * np.einsum("aj,jab,bj->j", one.groups.values, blocks, other.groups.values)
    return total


@residuals.studentised_residuals.register
def _studentised_residuals(fit: MixedFit) -> Floats:
    """Against the fit without the row, at the same ratios of the variances."""
    inner, df = residuals.standardised_residuals(fit), fit.point.df
    with np.errstate(all="ignore"):
        found: Floats = inner * np.sqrt((df - 1) / (df - inner**2))
    return np.where(np.isfinite(found), found, np.nan)

"""What a mixed model says about each row.

Its fitted value includes the effects of its groups, and its linear predictor does not.
"""

from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.models import residuals
from core.models.assumptions.influence import unique_part
from core.models.design.blueprint import parameters
from core.models.fit import Fit
from core.models.mixed.fit import MixedFit, RandomEffects
from core.models.row_columns import own_columns
from core.stats.matrix import Block


@residuals.fitted.register
@remembered
def _fitted(fit: MixedFit) -> Floats:
    return sum((_in_rows(each, each.modes) for each in fit.random), residuals.linear_predictor(fit))


@residuals.leverage.register
@remembered
def _leverage(fit: MixedFit) -> Floats:
    """How far a row's fitted value follows its own outcome, with the variances held fixed."""
    values = _through_groups(fit) * residuals.root_working_weights(fit) ** 2 / fit.point.variance
    values += _through_coefficients(fit)
    values[values > 1 - 1e-10] = 1.0
    return values


@residuals.cooks_distance.register
@remembered
def _cooks_distance(fit: MixedFit) -> Floats:
    """How far the fixed effects move without the row. That its own group's do is no concern."""
    room = 1 - residuals.leverage(fit)
    pull = residuals.standardised_residuals(fit) ** 2 * _through_coefficients(fit)
    found: Floats = pull / (np.where(room > 0, room, np.nan) * fit.rank)
    return found


@residuals.studentised_residuals.register
def _studentised_residuals(fit: MixedFit) -> Floats:
    """Against the fit without the row, at the same ratios of the variances."""
    inner, df = residuals.standardised_residuals(fit), fit.point.df
    with np.errstate(all="ignore"):
        found: Floats = inner * np.sqrt((df - 1) / (df - inner**2))
    return np.where(np.isfinite(found), found, np.nan)


@unique_part.register
def _unique_part(fit: MixedFit, column: int) -> Floats:
    """Less what the row's groups take up, too."""
    weights = np.dot(fit.solution.root, fit.solution.root[column])
    weights /= weights[column]
    taken = (_in_rows(each, np.dot(each.leaning, weights)) for each in fit.random)
    return sum(taken, fit.design.matrix.times(weights)) * residuals.root_working_weights(fit)


def _in_rows(random: RandomEffects, effects: Floats) -> Floats:
    found: Floats = np.einsum("ij,ji->j", random.groups.values, effects[random.groups.codes])
    return found


@own_columns.register
def _own_columns(fit: MixedFit) -> dict[str, tuple[str, Callable[[Fit], Floats]]]:
    found: dict[str, tuple[str, Callable[[Fit], Floats]]] = {
        "population_fitted": ("fitted values without the groups", residuals.linear_predictor)
    }
    for each in fit.random:
        title = each.groups.title
        for place, parameter in enumerate(parameters(each.groups.blueprint)):
            name = "intercept" if parameter.term is None else parameter.name
            words = f"effects of {title} on {each.groups.spoken_effects[place]}"
            found[f"{title}_{name}".replace(" ", "_")] = words, partial(_by_row, each, place)
    return found


def _by_row(effects: RandomEffects, place: int, _: Fit) -> Floats:
    found: Floats = np.dot(effects.modes, effects.to_zero[place])[effects.groups.codes]
    return found


@remembered
def _through_coefficients(fit: MixedFit) -> Floats:
    root = fit.solution.root
    leanings = [(each.groups, np.dot(each.leaning, root)) for each in fit.random]

    def visit(block: Block) -> Floats:
        whitened = block.times(root)
        for groups, leaning in leanings:
            own = leaning[groups.codes[block.span]]
            whitened += np.einsum("ij,jik->kj", groups.values[:, block.span], own)
        lengths: Floats = np.einsum("ij,ij->j", whitened, whitened)
        return lengths

    values = np.concatenate(list(fit.design.matrix.sweep(visit, len(root))))
    found: Floats = values * residuals.root_working_weights(fit) ** 2
    return found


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

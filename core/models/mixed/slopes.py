"""Does a slope that the model holds the same in every group differ between them?"""

import math
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from core.arrays import Floats
from core.cache import remembered
from core.formula.syntax import Expr
from core.models.assumptions.probe import ALARM_P, best_of_many
from core.models.design.blueprint import Factor
from core.models.group_editing import replace_grouping
from core.models.mixed.fit import MixedFit
from core.models.mixed.groups import Groups
from core.models.residuals import pearson_residuals, root_working_weights
from core.models.spec import ModelSpec
from core.stats.matrix import Matrix
from core.stats.sweep import in_parallel
from core.stats.tails import joint_test

LARGE_INFLATION = 1.15
_LEAST_GROUPS, _MOST_TRIED = 4, 20


@dataclass(frozen=True, eq=False)
class Slope:
    variable: Expr
    groups: Groups
    inflation: float  # of the standard error, were the slopes' differences allowed for
    p_value: float
    spec: ModelSpec  # in which it varies

    @property
    def alarming(self) -> bool:
        return self.inflation >= LARGE_INFLATION and self.p_value < ALARM_P


@remembered
def missed_slopes(fit: MixedFit) -> list[Slope]:
    """For each main effect of one column, the clearest first."""
    design, varying = fit.design, {(x.by, s) for x in fit.spec.main.groupings for s in x.slopes}
    single = [
        place
        for place, term in enumerate(design.blueprint.terms)
        if len(term) == len(design.matrix.spans[place]) == 1
        and (term[0].expr,) in fit.asked.main.terms
        and not (isinstance(term[0], Factor) and len(term[0].levels) != 2)
    ]
    residuals = pearson_residuals(fit)

    def tried(place: int) -> list[Slope]:
        variable = design.blueprint.terms[place][0].expr
        alone = Matrix((design.matrix.terms[place],), False, design.matrix.rows, np.zeros(1))
        x = alone.block(slice(None)).dense[0]
        every = (each.groups for each in fit.random if each.groups.grouping.intercept)
        free = (groups for groups in every if (groups.grouping.by, variable) not in varying)
        return list(filter(None, (_tried(fit, each, variable, x, residuals) for each in free)))

    found = [each for some in in_parallel(tried, single[:_MOST_TRIED]) for each in some]
    found.sort(key=lambda slope: (slope.p_value, -slope.inflation))
    return [replace(each, p_value=best_of_many(each.p_value, len(found))) for each in found]


def _tried(
    fit: MixedFit, groups: Groups, variable: Expr, x: Floats, residuals: Floats
) -> Slope | None:
    """The F test of a slope for each group, on the residuals."""
    roots = np.broadcast_to(root_working_weights(fit), fit.n)
    x = x - x.mean()
    means = np.bincount(groups.codes, x * roots**2) / np.bincount(groups.codes, roots**2)
    within = (x - means[groups.codes]) * roots
    squares = np.bincount(groups.codes, within**2)
    usable = squares > 1e-12 * np.dot(x * roots, x * roots) / groups.count
    df, left = int(usable.sum()) - 1, fit.point.df - groups.count - int(usable.sum())
    if df + 1 < _LEAST_GROUPS or left < _LEAST_GROUPS:
        return None
    scores, squares = np.bincount(groups.codes, within * residuals)[usable], squares[usable]
    scores -= squares * scores.sum() / squares.sum()
    gain = float(np.sum(scores**2 / squares))
    rest = max(fit.point.squares - gain, 1e-12 * gain) / (fit.point.df - df)
    inflation = math.sqrt(
        np.dot(scores, scores) / squares.sum() / fit.point.variance * (1 + 1 / df)
    )
    grouping = groups.grouping
    spec = replace_grouping(
        fit.asked, grouping, structs.replace(grouping, slopes=(*grouping.slopes, variable))
    )
    return Slope(variable, groups, inflation, joint_test(gain / rest, df, left)[1], spec)

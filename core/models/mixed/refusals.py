"""Groups from which no variance can be estimated, and models that are too large."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from core.errors import UserError
from core.formula.syntax import column_names, spoken
from core.models.design.blueprint import Quantity, defined_numbers, parameters
from core.models.design.building import Design
from core.models.editing import remove_predictors
from core.models.mixed.groups import Groups
from core.models.mixed.remedies import simpler, without, without_slope
from core.report.controls import Button
from core.report.formatting import counted, quoted
from core.stats.mixed.blocks import Islands
from core.stats.mixed.sums import Sums

MOST_EFFECTS = 12  # for each group
MOST_CROSSED = 4_000  # effects, besides those of the largest grouping
MOST_PRODUCTS = 30_000_000  # of a group's effect and a coefficient
_NEGLIGIBLE = 1e-9


def require_estimable(design: Design, every: Sequence[Groups]) -> None:
    for groups in every:
        _require_replicates(design, groups)
        _require_finite(design, groups)
        if any(each.grouping.intercept for each in every if each.learnt == groups.learnt):
            _require_varying_slopes(design, groups)
    for one, other in combinations(every, 2):
        repeated = one.count == other.count and set(one.effects) & set(other.effects)
        if repeated and one.enclosing(other) is not None:
            cause = (
                f"Two sets of random effects of “{one.title}” overlap"
                if one.title == other.title
                else f"“{one.title}” and “{other.title}” divide the rows into the same groups"
            )
            raise UserError(
                f"{cause}, so their variances cannot be told apart.",
                remedies=(without(design.asked, other.grouping),),
            )


def _require_replicates(design: Design, groups: Groups) -> None:
    title, rows, size = groups.title, len(design.sample), groups.matrix.width
    leave = (without(design.asked, groups.grouping),)
    if groups.count == 1:
        raise UserError(
            f"“{title}” has only one group in the rows in use, and a variance between groups "
            "needs several.",
            remedies=leave,
        )
    if groups.count == rows:
        raise UserError(
            f"“{title}” has one row in each group, so the differences between groups cannot be "
            "told from those between rows.",
            remedies=leave,
        )
    if size > MOST_EFFECTS:
        raise UserError(
            f"Each group of “{title}” would have {size:,} random effects, and the limit is "
            f"{MOST_EFFECTS}. For a predictor with many levels, nest it in the groups instead.",
            remedies=simpler(design.asked, groups.grouping),
        )
    if groups.grouping.correlated and groups.sizes.max() <= size >= rows / groups.count:
        raise UserError(
            f"No group of “{title}” has more than {counted(int(groups.sizes.max()), 'row')}, so "
            f"{size} random effects for each leave nothing from which to estimate the residual "
            "variance.",
            remedies=simpler(design.asked, groups.grouping),
        )


def _require_finite(design: Design, groups: Groups) -> None:
    for variable in groups.blueprint.variables:
        if isinstance(variable, Quantity):
            size = abs(defined_numbers(variable.expr, variable.learnt, design.data, design.sample))
            if size.max() and not 1e-100 < size.max() < 1e100:
                raise UserError(
                    f"The values from {quoted(column_names(variable.expr))} are too "
                    f"{'large' if size.max() > 1 else 'small'} to compute with. Rescale them."
                )


def _require_varying_slopes(design: Design, groups: Groups) -> None:
    for parameter, values in zip(parameters(groups.blueprint), groups.values, strict=True):
        if parameter.term is not None:
            one_each = np.empty(groups.count)
            one_each[groups.codes] = values
            if abs(values - one_each[groups.codes]).max() <= 1e-13 * abs(one_each).max():
                slope = groups.grouping.slopes[parameter.term]
                raise UserError(
                    f"“{parameter.label}” never varies within a group of “{groups.title}”, so a "
                    f"group has no slope of its own for {spoken(slope)}. It can still be an "
                    "ordinary predictor.",
                    remedies=(without_slope(design.asked, groups.grouping, slope),),
                )


def require_within_limits(design: Design, every: Sequence[Groups], islands: Islands) -> None:
    if islands.cells > MOST_CROSSED**2:
        raise UserError(
            f"The groups of {quoted(dict.fromkeys(each.title for each in every[1:]))}, which are "
            f"crossed with “{every[0].title}”, have {islands.width:,} random effects. The limit is "
            f"{MOST_CROSSED:,}, besides those of the largest grouping. Merge groups, or fit a part "
            "of the rows.",
            remedies=simpler(design.asked, every[1].grouping),
        )
    effects = sum(groups.count * groups.matrix.width for groups in every)
    if effects * design.matrix.width > MOST_PRODUCTS:
        raise UserError(
            f"This model has {effects:,} random effects and {design.matrix.width:,} coefficients, "
            f"and their product may be at most {MOST_PRODUCTS:,}. Give a predictor with many "
            "levels a random intercept instead, or take some out."
        )


def require_room(design: Design, every: Sequence[Groups], sums: Sums) -> None:
    """The fixed effects may already give each group its own value."""
    for groups, level, taken in zip(every, sums.levels, sums.by_group(sums.fixed), strict=True):
        if level.count >= taken.shape[2]:
            continue
        whole = level.products(design.weights).sum(axis=0).diagonal()
        if ((taken[:, :, :-1] ** 2).sum(axis=(0, 2)) > (1 - _NEGLIGIBLE) * whole).any():
            remedies = [*simpler(design.asked, groups.grouping)]
            names = column_names(groups.grouping.by[-1])
            if set(names) & set(design.asked.main.predictors):
                label = f"Take {names[0]} out of the predictors"
                remedies.insert(0, Button(label, remove_predictors(design.asked, *names)))
            raise UserError(
                f"The predictors already tell every group of “{groups.title}” apart, which leaves "
                "nothing for its random effects. Keep it as a predictor or as groups, not as both.",
                remedies=tuple(remedies),
            )

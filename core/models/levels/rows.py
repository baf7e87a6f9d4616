"""What a model of levels says about each of its rows.

A row's fitted value is the probability of its own level. Where the levels have an order, a
residual is positive if the row is higher than the model expects.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.models import residuals
from core.models.design.cases import counts_cases
from core.models.fit import Fit
from core.models.levels.fit import LevelFit
from core.models.row_columns import own_columns
from core.models.working import WorkingFit, working_fit
from core.stats.joint.influence import Influence, influence
from core.stats.sweep import sweep

_LEAST_CHANCE = 1e-300


@remembered
def working_fits(fit: LevelFit) -> list[WorkingFit]:
    """One for each part that has the terms."""
    parts = [part for part in fit.parts if part.design is fit.design]

    def visit(span: slice) -> Floats:
        linear = fit.linear[:, span]
        information = fit.response.expected_information(linear)
        slopes = fit.response(linear, fit.design.y[span]).slopes[: len(parts)]
        return fit.joint.weighted(np.array([information, slopes]), span)

    lines = np.concatenate(list(sweep(fit.n, 8 * len(fit.levels), visit)), axis=-1)
    return list(map(working_fit, parts, fit.linear, *lines))


@residuals.fitted.register
@remembered
def _own_chance(fit: LevelFit) -> Floats:
    chances: Floats = fit.probabilities[fit.design.y.astype(np.intp), np.arange(fit.n)]
    return np.maximum(chances, _LEAST_CHANCE)


@remembered
def _tails(fit: LevelFit) -> tuple[Floats, Floats]:
    """The chances of an earlier and of a later level than the row's own."""
    places, y = np.arange(len(fit.levels))[:, None], fit.design.y
    return fit.probabilities.sum(0, where=places < y), fit.probabilities.sum(0, where=places > y)


def _signed(fit: LevelFit, sizes: Floats) -> Floats:
    return np.copysign(sizes, np.subtract(*_tails(fit))) if fit.family.ordered else sizes


@residuals.residuals.register
def _other_chances(fit: LevelFit) -> Floats:
    return _signed(fit, np.add(*_tails(fit)))


@residuals.pearson_residuals.register
@remembered
def _pearson(fit: LevelFit) -> Floats:
    return residuals.root_weighted(
        fit, _signed(fit, np.sqrt(np.add(*_tails(fit)) / _own_chance(fit)))
    )


@residuals.deviance_residuals.register
@remembered
def _deviance(fit: LevelFit) -> Floats:
    return residuals.root_weighted(fit, _signed(fit, np.sqrt(abs(2 * np.log(_own_chance(fit))))))


@residuals.quantile_residuals.register
@remembered
def _quantile(fit: LevelFit) -> Floats:
    below, above = _tails(fit)
    return residuals.from_tails(fit, lambda rows: (below[rows], above[rows]))


@remembered
def _influence(fit: LevelFit) -> Influence:
    return influence(fit.joint, fit.maximum, one_case=counts_cases(fit.design))


@residuals.leverage.register
def _leverage(fit: LevelFit) -> Floats:
    return _influence(fit).leverage


@residuals.cooks_distance.register
def _cooks_distance(fit: LevelFit) -> Floats:
    return _influence(fit).shift / fit.parameter_count


@own_columns.register
def _chances(fit: LevelFit) -> dict[str, tuple[str, Callable[[Fit], Floats]]]:
    def of_level(place: int, _: Fit) -> Floats:
        chances: Floats = fit.probabilities[place]
        return chances

    return {
        f"probability_{level}".replace(" ", "_"): (f"probability of {level}", partial(of_level, at))
        for at, level in enumerate(fit.levels)
    }

"""Notices for random effects that the data cannot fully support."""

from collections.abc import Iterator

from core.explain.degenerate import degeneracies
from core.models.fit import Fit
from core.models.mixed.components import correlations, deviations
from core.models.mixed.fit import MixedFit, RandomEffects
from core.models.mixed.remedies import as_predictor, simpler, uncorrelated, without, without_slope
from core.report.blocks import Notice
from core.report.formatting import MINUS, listed

ENOUGH_GROUPS = 5


@degeneracies.register
def _degeneracies(fit: MixedFit) -> Iterator[Notice]:
    yield from degeneracies.dispatch(Fit)(fit)
    yield from variance_notices(fit)


def variance_notices(fit: MixedFit) -> Iterator[Notice]:
    for effects in fit.random:
        groups = effects.groups
        if effects.on_boundary:
            yield _boundary(fit, effects)
        if groups.count < ENOUGH_GROUPS:
            yield Notice(
                "few_groups",
                f"“{groups.title}” has only {groups.count} groups, which say little about a "
                "variance. So few usually do better as an ordinary predictor.",
                remedies=as_predictor(fit.asked, groups.grouping),
                title="Few groups",
            )


def _boundary(fit: MixedFit, effects: RandomEffects) -> Notice:
    groups, grouping, spec = effects.groups, effects.groups.grouping, fit.asked
    still = [place for place, size in enumerate(deviations(effects)) if not size]
    if still:
        slopes = dict.fromkeys(filter(None, (groups.slope_at(place) for place in still)))
        remedies = [without_slope(spec, grouping, slope) for slope in slopes]
        return Notice(
            "boundary",
            f"The groups of “{groups.title}” differ in "
            f"{listed(groups.spoken_effects[place] for place in still)} no more than chance would "
            "make them, so the best estimate of that variance is zero, the least that it can be. "
            "The true one may be small rather than zero. The coefficients are those of a model "
            "without it.",
            remedies=[without(spec, grouping)] if not effects.rank else remedies,
            title="A variance is estimated at zero",
        )
    what, title = "One of the effects follows exactly from the others", "The effects are tied"
    if len(groups.effects) == 2:
        sign = MINUS if correlations(effects)[0, 1] < 0 else "+"
        what = f"The correlation of {listed(groups.spoken_effects)} is {sign}1"
        title = f"A correlation is estimated at {sign}1"
    return Notice(
        "boundary",
        f"{what} among the groups of “{groups.title}”, which is the edge of what is possible. It "
        "usually means that there are too few groups, or rows in each, to estimate so much, and "
        "is no finding. The coefficients can still be used.",
        remedies=[uncorrelated(spec, grouping), *simpler(spec, grouping)],
        title=title,
    )

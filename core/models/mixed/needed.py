"""Whether each random effect is needed, by fitting the model again without it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from core.cache import remembered
from core.errors import UserError
from core.formula.syntax import spoken
from core.models.group_editing import replace_grouping
from core.models.inference.likelihood_ratio import boundary_p
from core.models.inference.wald import Test
from core.models.mixed.estimating import searched
from core.models.mixed.fit import MixedFit
from core.models.mixed.groups import title_of
from core.models.spec import ModelSpec
from core.progress import stage
from core.stats.mixed.search import directions


class Needed(NamedTuple):
    groups: str
    effect: str
    test: Test


@remembered
def effect_tests(fit: MixedFit) -> list[Needed]:
    """An intercept is tested only where it has no slopes, as a term beneath an interaction."""
    reduced, found = list(_reductions(fit.spec)), []
    for done, (groups, effect, spec) in enumerate(reduced):
        with stage(done / len(reduced), (done + 1) / len(reduced)):
            found.append(Needed(groups, effect, _against(fit, spec)))
    return found


def _reductions(spec: ModelSpec) -> Iterator[tuple[str, str, ModelSpec]]:
    for grouping in spec.main.groupings:
        if not grouping.slopes:
            yield title_of(grouping), "Intercept", replace_grouping(spec, grouping, None)
        for slope in grouping.slopes:
            fewer = structs.replace(
                grouping, slopes=tuple(x for x in grouping.slopes if x != slope)
            )
            yield title_of(grouping), spoken(slope), replace_grouping(spec, grouping, fewer)


def _against(fit: MixedFit, spec: ModelSpec) -> Test:
    """The fixed effects are the same, so even REML's deviances can be compared."""
    df, rows = fit.variance_count, fit.point.df
    deviance = rows * (1 + math.log(2 * math.pi * fit.plain.deviance / rows))
    if spec.main.groupings:
        try:
            point = searched(replace(fit.design, spec=spec), fit.family, fit.link)[1][0].point
        except UserError:
            return Test(0, math.nan, math.nan)
        df, deviance = df - len(directions(point)), point.deviance
    statistic = max(deviance - fit.point.deviance, 0.0)
    return Test(df, statistic, boundary_p(statistic, df))

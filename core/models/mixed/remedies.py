"""Ways out of random effects that the data cannot support."""

from msgspec.structs import replace

from core.formula.syntax import Expr, Name, call, spoken
from core.models.editing import add_terms
from core.models.group_editing import replace_grouping
from core.models.mixed.groups import title_of
from core.models.spec import Grouping, ModelSpec
from core.report.controls import Button


def without(spec: ModelSpec, grouping: Grouping) -> Button:
    shared = sum(each.by == grouping.by for each in spec.main.groupings) > 1
    what = "these effects of" if shared else "the groups of"
    return Button(f"Go without {what} {title_of(grouping)}", replace_grouping(spec, grouping, None))


def without_slope(spec: ModelSpec, grouping: Grouping, slope: Expr) -> Button:
    left = tuple(each for each in grouping.slopes if each != slope)
    new = replace(grouping, slopes=left, correlated=grouping.correlated or not left)
    return Button(
        f"Drop the random slope of {spoken(slope)}", replace_grouping(spec, grouping, new)
    )


def uncorrelated(spec: ModelSpec, grouping: Grouping) -> Button:
    new = replace(grouping, correlated=False)
    return Button("Fix the correlation at zero", replace_grouping(spec, grouping, new))


def as_predictor(spec: ModelSpec, grouping: Grouping) -> list[Button]:
    if len(grouping.by) > 1 or grouping.slopes:
        return []
    factor = call("factor", grouping.by[0]) if isinstance(grouping.by[0], Name) else grouping.by[0]
    new = add_terms(replace_grouping(spec, grouping, None), (factor,))
    return [Button(f"Make {title_of(grouping)} a predictor", new)]


def simpler(spec: ModelSpec, grouping: Grouping) -> tuple[Button, ...]:
    if not grouping.slopes:
        return (without(spec, grouping),)
    return tuple(without_slope(spec, grouping, slope) for slope in grouping.slopes[-3:])

"""Edits of a model's random effects."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from core.formula.syntax import Expr, Name
from core.models import editing
from core.models.spec import Grouping, ModelSpec

Flag = Literal["intercept", "correlated"]


def add_groups(spec: ModelSpec, *names: str) -> ModelSpec:
    """A random intercept for each column, which takes the place of any terms that use it."""
    spec = editing.remove_predictors(spec, *names)
    present = {grouping.by for grouping in spec.main.groupings}
    new = (Grouping((Name(name),)) for name in names if (Name(name),) not in present)
    return _with_groupings(spec, (*spec.main.groupings, *new))


def remove_groups(spec: ModelSpec, *gone: Grouping) -> ModelSpec:
    return _with_groupings(spec, (each for each in spec.main.groupings if each not in gone))


def set_slope(spec: ModelSpec, grouping: Grouping, variable: Expr, varies: bool) -> ModelSpec:
    """A grouping that loses its last slope is left with an intercept."""
    slopes = (*(x for x in grouping.slopes if x != variable), *[variable] * varies)
    changed = replace(grouping, slopes=slopes) if slopes else Grouping(grouping.by)
    return replace_grouping(spec, grouping, changed)


def toggle(spec: ModelSpec, grouping: Grouping, flag: Flag) -> ModelSpec:
    return replace_grouping(
        spec, grouping, replace(grouping, **{flag: not getattr(grouping, flag)})
    )


def nest(spec: ModelSpec, grouping: Grouping, within: Grouping | None) -> ModelSpec:
    """Class 1 of one school is then not class 1 of another. Within None, they are crossed."""
    outer = within.by if within else ()
    return replace_grouping(spec, grouping, replace(grouping, by=(*outer, grouping.by[-1])))


def replace_grouping(spec: ModelSpec, old: Grouping, new: Grouping | None) -> ModelSpec:
    """None, or a grouping that has no effects left, removes it."""
    every = (new if each == old else each for each in spec.main.groupings)
    return _with_groupings(
        spec, (each for each in every if each and (each.slopes or each.intercept))
    )


def _with_groupings(spec: ModelSpec, groupings: Iterable[Grouping]) -> ModelSpec:
    kept = tuple(dict.fromkeys(groupings))
    return replace(spec, main=replace(spec.main, groupings=kept), reml=spec.reml or not kept)

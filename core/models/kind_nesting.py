"""For each kind of model: whether a smaller model lies on the boundary of a larger.

Each raises `NoTest` if what the kind adds keeps it from lying within the larger at all.
"""

from core.formula.syntax import Expr
from core.models.spec import Grouping, ModelSpec

NOT_NESTED = "neither is a simpler case of the other"


class NoTest(Exception):
    """The message completes "No test: ..."."""


def additive(smaller: ModelSpec, larger: ModelSpec) -> bool:
    if smaller.main.smooths or larger.main.smooths:
        raise NoTest("the data chose how far a smooth curve bends, so AIC is the guide")
    return False


def mixed(smaller: ModelSpec, larger: ModelSpec) -> bool:
    few, many = (
        [block for grouping in spec.main.groupings for block in _blocks(grouping)]
        for spec in (smaller, larger)
    )
    if not all(any(own <= other for other in many) for own in few):
        raise NoTest(NOT_NESTED)
    return set().union(*few) != set().union(*many)


def _blocks(grouping: Grouping) -> list[set[tuple[frozenset[Expr], Expr | None]]]:
    """The sets of effects that are correlated. None stands for the intercept."""
    effects = [
        (frozenset(grouping.by), x) for x in (*[None] * grouping.intercept, *grouping.slopes)
    ]
    return [set(effects)] if grouping.correlated else [{effect} for effect in effects]


def autoregressive(smaller: ModelSpec, larger: ModelSpec) -> bool:
    own, other = ((spec.ar1, spec.time, spec.series) for spec in (smaller, larger))
    if smaller.ar1 and own != other:
        raise NoTest(NOT_NESTED)
    return False


def zeros(smaller: ModelSpec, larger: ModelSpec) -> bool:
    own, other = smaller.zeros, larger.zeros
    if own is None and other is None:
        return False
    if own is None and other is not None and other.kind == "inflated":
        if other.part.terms:
            raise NoTest("without extra zeros their predictors mean nothing, so AIC is the guide")
        return True
    if own is None or other is None:
        raise NoTest(NOT_NESTED)
    few, many = (set(map(frozenset, each.part.terms)) for each in (own, other))
    alike = (own.kind, own.part.offsets) == (other.kind, other.part.offsets)
    if not (alike and few <= many and own.part.intercept <= other.part.intercept):
        raise NoTest(NOT_NESTED)
    return False

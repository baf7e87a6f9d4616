"""The likelihood-ratio test between models that differ in more than their terms."""

import math
from typing import NamedTuple

from core.formula.syntax import Expr
from core.models.fit import Fit
from core.models.inference.covariance import covariance
from core.models.inference.measures import criteria
from core.models.inference.nesting import holds_terms
from core.models.inference.wald import Test
from core.models.spec import Grouping, ModelSpec
from core.stats.tails import chi_square_p

NOT_NESTED = "neither is a simpler case of the other"
_NO_GAIN = 1e-6


class NoTest(Exception):
    """The message completes "No test: ..."."""


class Ratio(NamedTuple):
    test: Test
    on_boundary: bool  # the smaller model holds a variance or a probability at zero


def parameter_count(fit: Fit) -> float:
    """All that AIC charges for. It is not whole where a penalty leaves effective df."""
    found = criteria(fit)
    return fit.rank if math.isnan(found.aic) else round(found.aic / 2 + found.log_likelihood, 6)


def likelihood_ratio(smaller: Fit, larger: Fit) -> Ratio:
    """Of two fits to the same outcomes, whose likelihoods can be compared.

    On a boundary the statistic is chi-square on df or on df - 1, each half of the time (Self and
    Liang, 1987). That is its limit for one such parameter, and errs on the safe side for several.
    """
    features = (_smooths, _groupings, _series, _zeros)
    at_zero = [_family(smaller, larger), *(each(smaller.spec, larger.spec) for each in features)]
    df = round(parameter_count(larger) - parameter_count(smaller))
    if df < 1 or not holds_terms(larger, smaller):
        raise NoTest(NOT_NESTED)
    if covariance(smaller).robust or covariance(larger).robust:
        raise NoTest("a likelihood ratio would ignore the standard errors that were chosen")
    if math.isnan(gain := criteria(larger).log_likelihood - criteria(smaller).log_likelihood):
        raise NoTest("one of them has no likelihood")
    statistic = max(2 * gain, 0.0)
    p_value = boundary_p(statistic, df) if any(at_zero) else _tail(statistic, df)
    return Ratio(Test(df, statistic, p_value), any(at_zero))


def boundary_p(statistic: float, df: int) -> float:
    return (_tail(statistic, df) + _tail(statistic, df - 1)) / 2


def _tail(statistic: float, df: int) -> float:
    return 1.0 if statistic < _NO_GAIN else chi_square_p(statistic, df) if df else 0


# Each of these says whether the smaller model lies on the larger's boundary, if within it at all.


def _family(smaller: Fit, larger: Fit) -> bool:
    one, other = smaller.family, larger.family
    spreads = one.for_counts and other.for_counts and one.extra_parameters < other.extra_parameters
    if smaller.link is not larger.link or not (one is other or spreads):
        raise NoTest("they differ in family or link")
    return spreads


def _smooths(smaller: ModelSpec, larger: ModelSpec) -> bool:
    if smaller.main.smooths or larger.main.smooths:
        raise NoTest("the data chose how far a smooth curve bends, so AIC is the guide")
    return False


def _groupings(smaller: ModelSpec, larger: ModelSpec) -> bool:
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


def _series(smaller: ModelSpec, larger: ModelSpec) -> bool:
    own, other = ((spec.ar1, spec.time, spec.series) for spec in (smaller, larger))
    if smaller.ar1 and own != other:
        raise NoTest(NOT_NESTED)
    return False


def _zeros(smaller: ModelSpec, larger: ModelSpec) -> bool:
    own, other = smaller.zeros, larger.zeros
    if own is None and other is None:
        return False
    if own is None and other is not None and other.kind == "inflated":
        if other.part.terms:
            raise NoTest("without extra zeros their predictors mean nothing, so AIC is the guide")
        return True
    if own is None or other is None:
        raise NoTest(NOT_NESTED)
    few, many = (set(map(frozenset, zeros.part.terms)) for zeros in (own, other))
    alike = (own.kind, own.part.offsets) == (other.kind, other.part.offsets)
    if not (alike and few <= many and own.part.intercept <= other.part.intercept):
        raise NoTest(NOT_NESTED)
    return False

"""The likelihood-ratio test between models that differ in more than their terms."""

import math
from typing import NamedTuple

from core.models.fit import Fit
from core.models.inference.covariance import covariance
from core.models.inference.measures import criteria
from core.models.inference.nesting import holds_terms
from core.models.inference.wald import Test
from core.models.kind_nesting import NOT_NESTED, NoTest
from core.models.kinds import KINDS
from core.stats.tails import chi_square_p

_NO_GAIN = 1e-6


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
    # The later kinds go first, as they have more to say than that the models are not nested.
    at_zero = [_family(smaller, larger)]
    at_zero += (kind.nesting(smaller.spec, larger.spec) for kind in reversed(KINDS))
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


def _family(smaller: Fit, larger: Fit) -> bool:
    """Whether the smaller lies on the larger's boundary, as a Poisson does."""
    one, other = smaller.family, larger.family
    spreads = one.for_counts and other.for_counts and one.extra_parameters < other.extra_parameters
    if smaller.link is not larger.link or not (one is other or spreads):
        raise NoTest("they differ in family or link")
    return spreads

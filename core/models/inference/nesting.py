"""The test of a model against a larger one that can do all that it does."""

import math

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.models.fit import Fit
from core.models.inference.blind_spots import blind_root
from core.models.inference.covariance import covariance
from core.models.inference.hypotheses import as_test, losses
from core.models.inference.measures import criteria
from core.models.inference.wald import Test, sees_too_little
from core.models.kinds import kind_of
from core.models.residuals import dispersion
from core.stats.least_squares import fixed_target, least_squares
from core.stats.matrix import Block
from core.stats.sweep import summed
from core.stats.triangular import whitener

_MIXTURES = 4


def nested_test(smaller: Fit, larger: Fit) -> Test | None:
    """Of two fits to the same rows. The larger gives the dispersion and the covariance."""
    if smaller.no_inference or larger.no_inference:
        return None
    df = larger.rank - smaller.rank
    if df < 1 or not _alike(smaller, larger):
        return None
    if not holds_terms(larger, smaller):
        return None
    if larger.is_perfect:
        return Test(df, math.nan, math.nan)
    robust = covariance(larger).robust
    adds = (
        _lists_terms(larger, smaller) and smaller.spec.main.intercept == larger.spec.main.intercept
    )
    if robust and not (adds and not larger.aliased.any()):
        return as_test(larger, _wald(larger, _within(smaller, larger)), df)
    if robust or larger.spec.firth:  # under Firth's method, the larger model's penalty is kept
        names = {parameter.name for parameter in smaller.parameters}
        extra = np.flatnonzero([parameter.name not in names for parameter in larger.parameters])
        chi_square, lost = losses(larger, [extra])[0]
        return as_test(larger, chi_square if lost == df else math.nan, df)
    if larger.distribution.theta is not None:  # each has its own theta, and so its own deviance
        gain = criteria(larger).log_likelihood - criteria(smaller).log_likelihood
        return as_test(larger, 2 * gain, df)
    return as_test(larger, (smaller.deviance - larger.deviance) / dispersion(larger), df)


def holds_terms(larger: Fit, smaller: Fit) -> bool:
    """Whether the larger's columns can make any of the smaller's."""
    return _lists_terms(larger, smaller) or _spans(larger, smaller)


def _lists_terms(larger: Fit, smaller: Fit) -> bool:
    own, other = smaller.design.blueprint, larger.design.blueprint
    return own.intercept <= other.intercept and all(term in other.terms for term in own.terms)


def _alike(one: Fit, other: Fit) -> bool:
    def same(a: Floats | None, b: Floats | None) -> bool:
        return a is b if a is None or b is None else np.array_equal(a, b)

    first, second = one.design, other.design
    return (
        (one.family, one.link, one.spec.firth) == (other.family, other.link, other.spec.firth)
        and same(first.y, second.y)
        and same(first.weights, second.weights)
        and same(first.offset, second.offset)
    )


def _spans(larger: Fit, smaller: Fit) -> bool:
    """A few random mixtures of the smaller model's columns speak for them all."""
    root = _unweighted_root(smaller)
    shares = np.random.default_rng(0).normal(size=(root.shape[1], _MIXTURES))
    mixtures = smaller.design.matrix.times(np.dot(root, shares))
    shared = np.dot(_unweighted_root(larger).T, larger.design.matrix.cross(mixtures))
    return bool(np.vdot(shared, shared) >= (1 - 1e-9) * np.vdot(mixtures, mixtures))


def _within(smaller: Fit, larger: Fit) -> Floats:
    """The smaller model's columns as combinations of the larger's."""
    kept, root = ~smaller.aliased, _unweighted_root(larger)

    def visit(block: Block) -> tuple[Floats]:
        return (block.cross(smaller.design.matrix.block(block.span).expanded()[kept]),)

    (products,) = summed(larger.design.matrix.sweep(visit, smaller.design.matrix.width))
    combinations: Floats = np.dot(root, np.dot(root.T, products))
    return combinations


@remembered
def _unweighted_root(fit: Fit) -> Floats:
    if fit.family.least_squares and fit.design.weights is None and not kind_of(fit.spec):
        return fit.solution.root
    return least_squares(fit.design.matrix, fixed_target(np.zeros(fit.n)), aliased=fit.aliased).root


def _wald(fit: Fit, within: Floats) -> float:
    """For the distance of the coefficients from those that the smaller model can reach."""
    kept = ~fit.aliased
    sizes = np.sqrt(fit.whole.gram.diagonal()[kept, None])
    across = np.linalg.qr(within[kept] * sizes, mode="complete").Q[:, within.shape[1] :]
    contrasts = (across * sizes).T
    if abs(across[fit.unsettled[kept]]).max(initial=0) > 1e-8:
        return math.nan
    white = whitener(np.dot(contrasts, covariance(fit).root[kept]))
    if sees_too_little(np.dot(contrasts, blind_root(fit)[kept]), white):
        return math.nan
    distance = np.dot(np.dot(contrasts, fit.solution.coefficients[kept]), white)
    return float(np.dot(distance, distance)) if white.diagonal().all() else math.nan

"""The test of a model against a larger one that can do all that it does."""

import math

import numpy as np

from core.arrays import Floats
from core.models.covariance import covariance
from core.models.fit import Fit
from core.models.hypotheses import as_test, losses
from core.models.inference import Test
from core.models.measures import criteria
from core.models.residuals import dispersion
from core.stats.least_squares import fixed_target, least_squares
from core.stats.matrix import Block
from core.stats.sweep import summed
from core.stats.triangular import whitener


def nested_test(smaller: Fit, larger: Fit) -> Test | None:
    """Of two fits to the same rows. The larger gives the dispersion and the covariance."""
    if smaller.no_inference or larger.no_inference:
        return None
    df = larger.rank - smaller.rank
    if df < 1 or not _alike(smaller, larger):
        return None
    own, other = smaller.design.blueprint, larger.design.blueprint
    evident = own.intercept <= other.intercept and all(term in other.terms for term in own.terms)
    within = None if evident and not covariance(larger).robust else _within(smaller, larger)
    if within is None and not evident:
        return None
    if larger.is_perfect:
        return Test(df, math.nan, math.nan)
    if covariance(larger).robust:
        return as_test(larger, math.nan if within is None else _wald(larger, within), df)
    if larger.spec.firth:  # the smaller model is fitted again, under the larger one's penalty
        names = {parameter.name for parameter in smaller.parameters}
        extra = np.flatnonzero([parameter.name not in names for parameter in larger.parameters])
        chi_square, lost = losses(larger, [extra])[0]
        return as_test(larger, chi_square if lost == df else math.nan, df)
    if larger.distribution.theta is not None:  # each has its own theta, and so its own deviance
        gain = criteria(larger).log_likelihood - criteria(smaller).log_likelihood
        return as_test(larger, 2 * gain, df)
    return as_test(larger, (smaller.deviance - larger.deviance) / dispersion(larger), df)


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


def _within(smaller: Fit, larger: Fit) -> Floats | None:
    """The smaller model's columns as combinations of the larger's, if they all are."""
    matrix, kept = larger.design.matrix, ~smaller.aliased

    def visit(block: Block) -> tuple[Floats, Floats]:
        columns = smaller.design.matrix.block(block.span).expanded()[kept]
        return block.cross(columns), np.einsum("ij,ij->i", columns, columns)

    root = least_squares(matrix, fixed_target(np.zeros(larger.n)), aliased=larger.aliased).root
    products, squares = summed(matrix.sweep(visit, smaller.design.matrix.width))
    shared = np.dot(root.T, products)
    nested = (np.einsum("ij,ij->j", shared, shared) >= (1 - 1e-8) * squares).all()
    return np.dot(root, shared) if nested else None


def _wald(fit: Fit, within: Floats) -> float:
    """For the distance of the coefficients from those that the smaller model can reach."""
    kept = ~fit.aliased
    sizes = np.sqrt(fit.whole.gram.diagonal()[kept, None])
    across = np.linalg.qr(within[kept] * sizes, mode="complete").Q[:, within.shape[1] :]
    contrasts = (across * sizes).T
    if abs(across[fit.unsettled[kept]]).max(initial=0) > 1e-8:
        return math.nan
    white = whitener(np.dot(contrasts, covariance(fit).root[kept]))
    distance = np.dot(np.dot(contrasts, fit.solution.coefficients[kept]), white)
    return float(np.dot(distance, distance)) if white.diagonal().all() else math.nan

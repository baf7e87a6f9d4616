"""Tests and limits of a mixed model, each on Satterthwaite's df."""

import math
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.models.fit import Fit
from core.models.inference import hypotheses
from core.models.inference.covariance import Covariance, covariance
from core.models.inference.delta import Derived, delta
from core.models.inference.measures import Criteria, criteria
from core.models.inference.wald import Estimates, Test, coefficients, lost_directions
from core.models.linear import weights_term
from core.models.mixed.fit import MixedFit
from core.stats.large_products import multiplied
from core.stats.least_squares import fixed_target, least_squares
from core.stats.tails import joint_test
from core.stats.triangular import whitener


@covariance.register
@remembered
def _covariance(fit: MixedFit) -> Covariance:
    """Its df serve where one value must do for all: the fewest that any coefficient has."""
    root = fit.solution.root * math.sqrt(fit.point.variance)
    df = float(np.nanmin(fit.satterthwaite.df(root)))
    return Covariance(root, df, "from the model, with Satterthwaite’s df", robust=False)


@coefficients.register
@remembered
def _coefficients(fit: MixedFit) -> Estimates:
    contrasts = fit.design.matrix.at_zero(fit.solution.root)
    return replace(coefficients.dispatch(Fit)(fit), df=fit.satterthwaite.df(contrasts))


@delta.register
def _delta(fit: MixedFit, derived: Derived) -> Estimates:
    with np.errstate(all="ignore"):
        df = fit.satterthwaite.df(np.dot(derived.gradients, fit.solution.root))
    found = delta.dispatch(Fit)(fit, derived)
    return replace(found, df=np.where(np.isnan(df), found.df, df))


@hypotheses.term_tests.register
@remembered
def _term_tests(fit: MixedFit) -> list[Test]:
    return [_f_test(fit, whole, above) for whole, above in hypotheses.type_two_columns(fit)]


@hypotheses.overall_test.register
@remembered
def _overall_test(fit: MixedFit) -> Test:
    matrix = fit.design.matrix
    return _f_test(fit, np.arange(matrix.intercept, matrix.width), np.arange(0))


@criteria.register
@remembered
def _criteria(fit: MixedFit) -> Criteria:
    value = weights_term(fit.design) - fit.point.deviance / 2
    if fit.point.restricted:  # which depends on the columns' units, as the point's does not
        value += float(np.linalg.slogdet(fit.point.sums.basis[~fit.aliased]).logabsdet)
    return Criteria.of(value, fit.rank + fit.variance_count + 1, fit.n)


def _f_test(fit: MixedFit, whole: Ints, above: Ints) -> Test:
    """Its df depend a little on which contrasts are taken, and these are lmerTest's."""
    in_turn = len(above) > 0 or len(fit.spec.main.terms) == 1
    contrasts, df = _contrasts(_unweighted(fit) if in_turn else fit.plain, whole, above, in_turn)
    if df < 1:
        return Test(df, math.nan, math.nan, math.nan)
    root = covariance(fit).root
    turn, sizes, independent = np.linalg.svd(multiplied(contrasts, root), full_matrices=False)
    values = np.dot(np.dot(contrasts, fit.solution.coefficients), turn[:, :df]) / sizes[:df]
    own_df = fit.satterthwaite.joint_df(independent[:df])
    return Test(df, *joint_test(float(np.dot(values, values)), df, own_df), own_df)


@remembered
def _unweighted(fit: MixedFit) -> Fit:
    if fit.design.weights is None:
        return fit.plain
    solution = least_squares(fit.design.matrix, fixed_target(fit.design.y), aliased=fit.aliased)
    return replace(fit.plain, solution=solution)


def _contrasts(plain: Fit, whole: Ints, above: Ints, in_turn: bool) -> tuple[Floats, int]:
    """A term's own coefficients, or the contrasts that take its columns in turn."""
    root = plain.solution.root
    order = np.concatenate([above[::-1], np.setdiff1d(whole, above)[::-1]])
    tested, lost, df = lost_directions(plain, root, order)
    others, others_lost, others_df = lost_directions(plain, root, above)
    if df <= others_df:
        return np.zeros((0, len(root))), 0
    white = whitener(root[tested])
    scaled = lost / white.diagonal() if in_turn else np.dot(lost, np.linalg.inv(white))
    found = np.zeros((len(tested) - len(others), len(root)))
    found[:, tested] = scaled[:, len(others) :].T
    overlap = np.dot(np.dot(found, root), np.dot(root[others].T, others_lost))
    found[:, others] -= np.dot(overlap, others_lost.T)  # nothing, unless columns are aliased
    return found, df - others_df

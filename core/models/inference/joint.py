"""Measures and likelihood-ratio tests of models with several linear predictors."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from core.arrays import Ints, Mask
from core.cache import remembered
from core.models.fit import Fit
from core.models.inference import hypotheses, measures
from core.models.inference.covariance import covariance
from core.models.inference.hypotheses import as_test, type_two_columns
from core.models.inference.refits import Loss
from core.models.inference.wald import Test
from core.models.joint import JointFit, PartFit
from core.progress import stage
from core.stats.convergence import NotConverged
from core.stats.joint.newton import maximise
from core.stats.joint.restricted import restricted_losses
from core.stats.restrictions import Restriction
from core.stats.triangular import inverse_root, whitener

Dropped = dict[int, Ints]
"""Columns, by the position of their part."""


@measures.criteria.register
def _criteria(fit: JointFit) -> measures.Criteria:
    return measures.Criteria.of(fit.maximum.log_likelihood, fit.parameter_count, fit.n)


@measures.r_squared.register
@measures.adjusted_r_squared.register
def _no_r_squared(fit: JointFit) -> float:
    return math.nan


@measures.null_deviance.register
@remembered
def refitted_null_deviance(fit: JointFit) -> float:
    return fit.deviance + _refitted(fit, _held(fit, _slopes(fit)))[0]


def _slopes(fit: JointFit) -> Dropped:
    matrices = enumerate(part.design.matrix for part in fit.parts)
    return {place: np.arange(each.intercept, each.width) for place, each in matrices}


@hypotheses.overall_test.register
def _overall_test(fit: JointFit) -> Test:
    df = sum(part.rank - part.design.matrix.intercept for part in fit.parts)
    robust = covariance(fit).robust
    return as_test(fit, _wald(fit) if robust else measures.null_deviance(fit) - fit.deviance, df)


def _wald(fit: JointFit) -> float:
    """For all the terms of all the parts."""
    tested = _held(fit, _slopes(fit)) & ~_held(fit, {})
    if fit.maximum.unbounded[tested].any():
        return math.nan
    root = np.vstack([covariance(part).root for part in fit.parts])
    return float(np.square(np.dot(fit.maximum.coefficients[tested], whitener(root[tested]))).sum())


@hypotheses.term_tests.register
@remembered
def _term_tests(fit: JointFit) -> list[Test]:
    return part_tests(fit, fit.parts[0])


def part_tests(fit: JointFit, part: PartFit) -> list[Test]:
    """Type II tests of a part's terms, each of which leaves every part with the same design."""
    if covariance(part).robust:
        return hypotheses.term_tests.dispatch(Fit)(part)
    places = [i for i, other in enumerate(fit.parts) if other.design is part.design]
    sets = [dict.fromkeys(places, columns) for pair in type_two_columns(part) for columns in pair]
    return hypotheses.type_two_tests(fit, joint_losses(fit, sets))


def joint_losses(fit: JointFit, dropped: Sequence[Dropped]) -> list[Loss]:
    """The rise in the deviance, and its df, without each of these sets of columns."""
    masks = [_held(fit, each) for each in dropped]
    distinct = {mask.tobytes(): mask for mask in masks}
    aliased = _held(fit, {})
    found: dict[bytes, Loss] = {aliased.tobytes(): (0.0, 0)}
    # A part that is one number, such as theta, can stay at its limit. Separation needs a refit.
    alone = np.concatenate([[len(part.aliased) == 1] * len(part.aliased) for part in fit.parts])
    near = {
        key: _restriction(fit, held & ~aliased)
        for key, held in distinct.items()
        if key not in found and not (aliased & ~held).any()
        if not (fit.maximum.unbounded & (held | ~alone)).any()
    }
    with stage(0, 0.5):
        rises = restricted_losses(fit.joint, fit.maximum, list(near.values()))
    for (key, restriction), rise in zip(near.items(), rises, strict=True):
        if np.isfinite(rise):
            found[key] = (float(rise), restriction.df)
    left = [key for key in distinct if key not in found]
    for done, key in enumerate(left):
        with stage(0.5 + done / len(left) / 2, 0.5 + (done + 1) / len(left) / 2):
            found[key] = _refitted(fit, distinct[key])
    return [found[mask.tobytes()] for mask in masks]


def _held(fit: JointFit, dropped: Dropped) -> Mask:
    """With the columns that are redundant among the rest: an aliased one may stand in."""
    masks = []
    for place, part in enumerate(fit.parts):
        gone = np.isin(np.arange(len(part.aliased)), dropped.get(place, []))
        held = part.aliased | gone
        stand_ins = part.solution.dependencies[gone & ~part.aliased] * ~gone[part.aliased]
        products = np.dot(stand_ins.T, stand_ins)
        useful = inverse_root(products, 1e-10 * products.diagonal()).diagonal() > 0
        held[np.flatnonzero(part.aliased)[useful]] = False
        masks.append(held)
    return np.concatenate(masks)


def _restriction(fit: JointFit, tested: Mask) -> Restriction:
    """It starts at the lowest point of the full fit's parabola that lacks these columns."""
    root, coefficients = fit.maximum.root, fit.maximum.coefficients
    fixed = tested | fit.maximum.unbounded
    lost = whitener(root[fixed])
    barred = np.dot(root[fixed].T, lost)
    gaps = np.dot((coefficients * tested)[fixed], lost)
    start = coefficients - np.dot(root, np.dot(barred, gaps))
    return Restriction(start, barred, int(tested.sum()))


def _refitted(fit: JointFit, held: Mask) -> Loss:
    df = fit.parameter_count - int(np.count_nonzero(~held))
    with suppress(NotConverged):
        smaller = maximise(fit.joint, np.where(held, 0.0, fit.start), held)
        return 2 * (fit.maximum.log_likelihood - smaller.log_likelihood), df
    return math.nan, df

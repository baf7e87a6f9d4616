"""Errors, tests and measures, which take the smoothness as known and count effective df."""

import math
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.models.additive.curves import Curve
from core.models.additive.fit import AdditiveFit
from core.models.fit import Fit
from core.models.inference.covariance import Covariance, covariance, reweighted
from core.models.inference.hypotheses import (
    as_test,
    by_likelihood,
    overall_test,
    term_tests,
    test_name,
    type_two_columns,
)
from core.models.inference.measures import Criteria, criteria
from core.models.inference.particulars import Particular, particulars
from core.models.inference.wald import Test, wald
from core.models.residuals import dispersion
from core.stats.additive.inference import curve_chi_squares
from core.stats.additive.irls import at_penalties
from core.stats.large_products import multiplied
from core.stats.tails import joint_test


def curve_test(fit: AdditiveFit, *curves: Curve) -> Test:
    """That the curves are all flat. It is approximate, as it takes their smoothness as known."""
    errors, versions, df = covariance(fit), np.zeros(2), 0.0
    for curve in curves:
        own, gram = curve.columns, fit.information
        if fit.is_empty(curve):
            continue
        rank = max(fit.reference_df(curve), 1.0)
        coefficients = fit.solution.coefficients[own]
        versions += curve_chi_squares(coefficients, errors.root[own], gram[np.ix_(own, own)], rank)
        df += rank
    if not df:
        return Test(0, math.nan, math.nan)
    statistic, p_value = np.mean([joint_test(each, df, errors.df) for each in versions], axis=0)
    return Test(df, float(statistic), float(p_value))


@term_tests.register(AdditiveFit)
@remembered
def _term_tests(fit: AdditiveFit) -> list[Test]:
    """A centred curve says nothing of a level's height, so it does not contain its factor."""
    tests, root = [], covariance(fit).root
    for term, pair in enumerate(type_two_columns(fit)):
        if curves := [curve for curve in fit.curves if curve.term == term]:
            tests.append(curve_test(fit, *curves))
            continue
        (whole, whole_df), (rest, rest_df) = (wald(fit, root, c[fit.readable[c]]) for c in pair)
        tests.append(as_test(fit, whole - rest, whole_df - rest_df))
    return tests


@overall_test.register
def _overall_test(fit: AdditiveFit) -> Test:
    """There is none whose size can be trusted once the smoothness has been chosen."""
    return Test(0, math.nan, math.nan)


@by_likelihood.register
def _by_likelihood(fit: AdditiveFit) -> bool:
    return False


@test_name.register
def _test_name(fit: AdditiveFit) -> str:
    return "Wald χ²" if math.isinf(covariance(fit).df) else "Wald F"


@criteria.register(AdditiveFit)
@remembered
def _criteria(fit: AdditiveFit) -> Criteria:
    value = fit.family.log_likelihood(fit) if fit.family.log_likelihood else math.nan
    return Criteria.of(value, fit.df_model + fit.family.extra_parameters, fit.n)


@particulars.register
def _particulars(fit: AdditiveFit) -> list[Particular]:
    return [Particular(f"Effective df of {curve.label}", fit.edf(curve)) for curve in fit.curves]


@covariance.register(AdditiveFit)
@remembered
def _covariance(fit: AdditiveFit) -> Covariance:
    """The Bayesian one is the sampling covariance plus the likely bias of smoothing. Robust errors
    replace only the first, as in mgcv."""
    found = covariance.dispatch(Fit)(fit)
    allowance = "allow for the smoothing but take its amount as known"
    if not found.robust:
        return replace(found, description=f"Bayesian: they {allowance}")
    root, bent = fit.solution.root, fit.penalties > 0
    bias = multiplied(root, root[bent].T) * np.sqrt(dispersion(fit) * fit.penalties[bent])
    description = f"{found.description}, and {allowance}"
    return replace(found, root=np.hstack([found.root, bias]), description=description)


@reweighted.register
def _reweighted(fit: AdditiveFit, weights: Floats) -> Floats | None:
    problem = replace(fit.problem, weights=weights)
    if fit.separation:
        problem = problem.without(fit.separation.rows)
    return at_penalties(problem, fit.solution, fit.penalties)

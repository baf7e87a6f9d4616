"""Generalised linear models: fitting them, and what their likelihoods share."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Floats
from core.models.design.building import Design
from core.models.fit import Fit
from core.models.residuals import fitted
from core.stats.distributions import (
    negative_binomial,
)
from core.stats.glm.firth import firth
from core.stats.glm.irls import maximum_likelihood
from core.stats.glm.theta import with_theta
from core.stats.links import Link
from core.stats.sweep import sweep

if TYPE_CHECKING:
    from core.models.families import Family

_REPEATED = 1e-6  # the tolerance of a fit that is one of many


def fit_generalised(design: Design, family: Family, link: Link, near: Fit | None = None) -> Fit:
    distribution = family.distribution(design)
    problem = design.problem(link, distribution)
    start = near.solution.coefficients if near else None
    if design.spec.firth:
        solution = (firth(problem, start, _REPEATED) if near else firth(problem)).solution
        return Fit(design, family, link, distribution, solution, solution.loss)
    solution, separation = maximum_likelihood(problem, start, tolerance=_REPEATED if near else 0)
    exact = solution.residual_ss < 1e-24 * problem.mean_weight * len(problem.y)
    deviance = 0.0 if exact else solution.loss
    return Fit(design, family, link, distribution, solution, deviance, separation)


def fit_negative_binomial(
    design: Design, family: Family, link: Link, near: Fit | None = None
) -> Fit:
    if near:
        problem = design.problem(link, near.distribution)
        (solution, separation), theta = with_theta(problem, near.solution.coefficients, _REPEATED)
    else:
        (solution, separation), theta = with_theta(
            design.problem(link, family.distribution(design))
        )
    return Fit(design, family, link, negative_binomial(theta), solution, solution.loss, separation)


def count_log_likelihood(fit: Fit) -> float:
    y, mean, log_mass = fit.design.y, fitted(fit), fit.distribution.log_mass
    assert log_mass is not None
    parts = sweep(fit.n, 1, lambda span: log_mass(y[span], mean[span]))
    return weighted_sum(fit, np.concatenate(list(parts)))


def weighted_sum(fit: Fit, values: Floats) -> float:
    weights = fit.design.weights
    return float(values.sum() if weights is None else np.dot(weights, values))

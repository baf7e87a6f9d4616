"""From a design to a fit under its penalty, or to the reason that there is none."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from msgspec import structs

from core.arrays import Floats
from core.errors import UserError
from core.formula.terms import term_label
from core.models import editing
from core.models.design.building import Design
from core.models.penalised.fit import PenalisedFit, Shrinkage
from core.models.penalised.tuning import tuning
from core.models.spec import Penalty
from core.progress import stage
from core.report.controls import Button
from core.report.formatting import quoted
from core.stats.distributions import BERNOULLI
from core.stats.least_squares import Solution
from core.stats.links import Link
from core.stats.matrix import Matrix
from core.stats.penalised.paths import Mixture, fit_at

if TYPE_CHECKING:
    from core.models.families import Family


def estimate(design: Design, family: Family, link: Link) -> PenalisedFit:
    penalty = _usable_penalty(design, family, link)
    assert family.penalised is not None
    two_values = design.outcome.event is not None
    problem = design.problem(link, BERNOULLI if two_values else family.penalised)
    mixture = mixture_of(design)
    _require_free_terms_estimable(design, family, link, penalty)
    strength, tuned = penalty.strength, 0.9 * (penalty.strength is None)
    if strength is None:
        with stage(0.0, tuned):
            found = tuning(design, problem, mixture)
        strength = float(found.strengths[found.best if penalty.rule == "best" else found.one_se])
    with stage(tuned, 1.0):
        coefficients, standardised, _ = fit_at(problem, mixture, strength)
    deviance = problem.deviance_at(coefficients)
    solution = _without_covariance(design.matrix, coefficients, deviance)
    shrinkage = Shrinkage(penalty, strength, mixture.penalised, standardised)
    return PenalisedFit(
        design, family, link, problem.distribution, solution, deviance, shrinkage=shrinkage
    )


def _usable_penalty(design: Design, family: Family, link: Link) -> Penalty:
    spec, penalty = design.asked, design.spec.penalty
    assert penalty is not None
    removal = (Button("Remove the penalty", structs.replace(spec, penalty=None)),)
    if family.penalised is None or link.name != family.links[0] or spec.firth:
        this = "Firth’s method" if spec.firth else f"the {family.name} family ({link.name} link)"
        raise UserError(
            f"A penalty goes with plain linear, logistic and Poisson models, not with {this}.",
            remedies=removal,
        )
    if not spec.main.intercept:
        raise UserError(
            "A penalised model needs its intercept, since the predictors are centred.",
            remedies=(Button("Put the intercept back", editing.set_intercept(spec, True)),),
        )
    if all(map(penalty.spares, spec.main.terms)):
        raise UserError("Add a predictor for the penalty to act on.", severity="info")
    if not 0 <= penalty.l1_ratio <= 1:
        raise UserError("The elastic net’s L1 ratio must be from 0 to 1.")
    if penalty.strength is not None and not 0 < penalty.strength < 1e100:
        raise UserError(
            "Lambda must be above zero. For none, fit without a penalty.", remedies=removal
        )
    return penalty


def mixture_of(design: Design) -> Mixture:
    penalty, matrix = design.spec.penalty, design.matrix
    assert penalty is not None
    penalised = [False, *(not penalty.spares(term) for term in design.spec.main.terms)]
    return Mixture(penalty.lasso_share, np.repeat(penalised, [1, *map(len, matrix.spans)]))


def _require_free_terms_estimable(
    design: Design, family: Family, link: Link, penalty: Penalty
) -> None:
    """Nothing holds the unpenalised terms, so the data alone must settle them."""
    pairs = zip(design.spec.main.terms, design.matrix.terms, strict=True)
    if not (free := {term: columns for term, columns in pairs if penalty.spares(term)}):
        return
    matrix = Matrix.near_its_mean(tuple(free.values()), True, design.matrix.rows)
    alone = family.estimate(replace(design, matrix=matrix), family, link)
    if alone.separation or alone.aliased.any():
        fault = "separate the outcomes" if alone.separation else "are constant or collinear"
        raise UserError(
            f"The unpenalised terms ({quoted(map(term_label, free))}) {fault}, so they have no "
            "estimates without the penalty.",
            remedies=(Button("Penalise them", editing.set_penalised(design.asked, True, *free)),),
        )


def _without_covariance(matrix: Matrix, coefficients: Floats, deviance: float) -> Solution:
    """NaN stands for all that least squares would add, so whatever rests on it is absent."""
    width, uncentred = matrix.width, matrix.at_zero(coefficients)
    root, products = np.full((width, 1), np.nan), np.broadcast_to(np.nan, (width + 1,) * 2)
    aliased, places = np.zeros(width, dtype=np.bool_), np.arange(width)
    return Solution(
        coefficients, uncentred, root, aliased, deviance, math.nan, deviance, products, places
    )

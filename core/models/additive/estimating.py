"""From a design with smooth terms to its fit, or to the reason that there is none."""

from dataclasses import replace

import numpy as np

from core.errors import UserError
from core.formula.terms import term_label
from core.models.additive.curves import Curve, curves_of, roughness_of, straightened
from core.models.additive.fit import AdditiveFit
from core.models.design.building import Design
from core.models.families import Family
from core.models.fitting import require_possible_outcomes
from core.models.residuals import fitted
from core.report.controls import Button
from core.report.formatting import counted, quoted
from core.stats.additive.fitting import Separated, smooth_generalised, smooth_least_squares
from core.stats.additive.smoothness import NoNoise
from core.stats.glm.problem import Problem
from core.stats.glm.separation import Separation, needed_terms
from core.stats.links import Link

_MOST_HELD_CELLS = 2**22  # below which the basis is evaluated once, and not at every pass


def estimate(design: Design, family: Family, link: Link) -> AdditiveFit:
    curves, matrix = curves_of(design), design.matrix
    roughness = roughness_of(curves, matrix.width)
    problem = design.problem(link, distribution := family.distribution(design))
    separation = None
    try:
        if family.least_squares:
            found = smooth_least_squares(problem, roughness)
        else:
            if matrix.row_count * len(matrix.dense_columns) <= _MOST_HELD_CELLS:
                problem = replace(problem, matrix=matrix.held())
            found, distribution, separation = smooth_generalised(
                problem, roughness, family.free_dispersion
            )
    except NoNoise:
        raise UserError(
            f"The model reproduces “{design.outcome_name}” exactly, so there is no noise by which "
            "to choose the smoothness or make tests. Check whether the outcome was calculated "
            f"from {quoted(design.spec.main.predictors)}."
        ) from None
    except Separated as separated:
        raise _separated_by_lines(design, problem, curves, separated.separation) from None
    fit = AdditiveFit(
        design,
        family,
        link,
        distribution,
        found.solution,
        found.solution.loss,
        separation,
        curves=curves,
        penalties=found.penalties,
        information=found.information,
    )
    _require_overlap(fit)
    require_possible_outcomes(fit)
    return fit


def _separated_by_lines(
    design: Design, problem: Problem, curves: list[Curve], separation: Separation
) -> UserError:
    terms = [design.spec.main.terms[term] for term in needed_terms(problem, separation)]
    names, rows = quoted(map(term_label, terms)) or "the intercept", separation.rows
    remedies = [design.removal(term) for term in terms[:2]]
    return UserError(
        f"Separation: “{design.outcome_name}” is predicted perfectly by {names} in "
        f"{counted(int(rows.sum()), 'row')}, so a curve would be infinitely steep and has no "
        "estimate. Merge rare levels, exclude those rows, or use straight lines, which allow "
        "Firth's method.",
        remedies=(
            *remedies,
            design.sample.showing(rows),
            Button("Use straight lines", straightened(design.asked, *curves)),
        ),
    )


def _require_overlap(fit: AdditiveFit) -> None:
    """Curves that put every row on its own side are held back by the penalty alone."""
    if not fit.problem.at_edge.all() or fit.deviance > fit.n * fit.problem.mean_weight:
        return
    if np.all(abs(fit.design.y - fitted(fit)) < 0.5):
        bent = [curve for curve in fit.curves if not fit.is_straight(curve)] or fit.curves
        raise UserError(
            f"Separation: with {quoted(each.label for each in bent)}, “{fit.design.outcome_name}” "
            f"is predicted perfectly in all {counted(fit.n, 'row')}, so the data set no limit to "
            "the curve's height. Check whether the outcome was calculated from the predictors.",
            remedies=(Button("Use straight lines", straightened(fit.asked, *bent)),),
        )

"""From a design to a mixed model, or to the reason that there is none."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.errors import UserError
from core.models.design.blueprint import parameters
from core.models.design.building import Design, refuse_tiny_values
from core.models.families import Family
from core.models.fit import Fit
from core.models.linear import fit_linear
from core.models.mixed import refusals
from core.models.mixed.fit import MixedFit, RandomEffects
from core.models.mixed.groups import Groups, groups_of, title_of
from core.models.mixed.remedies import simpler, without_slope
from core.progress import stage
from core.report.formatting import quoted
from core.stats.convergence import NotConverged
from core.stats.large_products import multiplied
from core.stats.least_squares import Solution
from core.stats.links import Link
from core.stats.matrix import Matrix
from core.stats.mixed.likelihood import Point
from core.stats.mixed.satterthwaite import NotIdentified, Satterthwaite
from core.stats.mixed.search import NoResidual, best_point
from core.stats.mixed.sums import Level, islands_of, sums_of
from core.stats.triangular import inverse_root


def estimate(design: Design, family: Family, link: Link) -> MixedFit:
    plain, random = searched(design, family, link)
    point = random[0].point
    with _explaining(design):
        satterthwaite = Satterthwaite.at(point)
    return MixedFit(
        design,
        family,
        link,
        plain.distribution,
        _solution(design.matrix, plain.solution, point),
        point.squares,
        known_dispersion=point.variance,
        plain=plain,
        point=point,
        random=random,
        satterthwaite=satterthwaite,
    )


def searched(design: Design, family: Family, link: Link) -> tuple[Fit, tuple[RandomEffects, ...]]:
    """The fit without the groups, and their variances. That is enough for a likelihood."""
    every = [groups_of(design, grouping) for grouping in design.spec.main.groupings]
    refusals.require_estimable(design, every)
    every.sort(key=lambda groups: -groups.count * groups.matrix.width)
    bases = [_basis(design, groups) for groups in every]
    levels = [
        Level(each.codes, each.count, np.dot(basis.T, each.values), each.grouping.correlated)
        for each, basis in zip(every, bases, strict=True)
    ]
    islands = islands_of(levels)
    refusals.require_within_limits(design, every, islands)
    with stage(0.0, 0.1):
        plain = fit_linear(design, family, link)
    refuse_tiny_values(design, plain.solution, plain.deviance)
    if plain.is_perfect:
        raise UserError(
            f"The predictors reproduce “{design.outcome_name}” exactly, or it never varies, so "
            "there is no variance to share between groups and rows."
        )
    if not plain.rank:
        raise UserError("No coefficient can be estimated. Put the intercept back.")
    y = design.less_offset(design.y)
    with stage(0.1, 0.2):
        sums = sums_of(levels, islands, design.matrix, y, design.weights, plain.solution)
    refusals.require_room(design, every, sums)
    with stage(0.2, 0.8), _explaining(design):
        point = best_point(sums, design.spec.reml)
    pairs = enumerate(zip(every, bases, strict=True))
    return plain, tuple(RandomEffects(groups, point, at, basis) for at, (groups, basis) in pairs)


def _basis(design: Design, groups: Groups) -> Floats:
    """Makes the effects' columns of unit size, and uncorrelated if that is the same model."""
    values = groups.values
    weighted = values if design.weights is None else values * design.weights
    gram = np.dot(weighted, values.T) / values.shape[1]
    gram = gram if groups.grouping.correlated else np.diag(gram.diagonal())
    basis = inverse_root(gram, 1e-12 * gram.diagonal())
    for parameter, size in zip(parameters(groups.blueprint), basis.diagonal(), strict=True):
        if not size:
            slope = groups.grouping.slopes[parameter.term or 0]
            raise UserError(
                f"“{parameter.label}” adds nothing to the other random effects of "
                f"“{groups.title}”, so its variance cannot be estimated.",
                remedies=(without_slope(design.asked, groups.grouping, slope),),
            )
    return basis


def _solution(matrix: Matrix, plain: Solution, point: Point) -> Solution:
    """The point's coefficients are a correction to those of least squares."""
    sums = point.sums
    shift = np.dot(sums.basis, point.coefficients)

    lift = np.zeros((len(sums.gram), matrix.width + 1))
    lift[:-1, :-1], lift[-1, -1] = sums.inverse_basis, 1.0
    lift[:-1, -1] = np.dot(sums.inverse_basis, plain.coefficients)
    return replace(
        plain,
        coefficients=plain.coefficients + shift,
        uncentred=plain.uncentred + matrix.at_zero(shift),
        root=multiplied(sums.basis, point.root),
        residual_ss=point.squares,
        _products=multiplied(lift.T, multiplied(point.gram, lift)),
        _places=np.arange(matrix.width),
    )


@contextmanager
def _explaining(design: Design) -> Iterator[None]:
    try:
        yield
    except (NoResidual, NotIdentified, NotConverged) as failure:
        raise _explained(failure, design) from None


def _explained(failure: Exception, design: Design) -> UserError:
    every = sorted(design.spec.main.groupings, key=lambda grouping: -len(grouping.slopes))
    titles, outcome = quoted(dict.fromkeys(map(title_of, every))), design.outcome_name
    if isinstance(failure, NoResidual):
        message = (
            f"“{outcome}” does not vary within the groups of {titles}, beyond what the model "
            "accounts for, so there is no residual variance. If it is measured once for each "
            "group, keep one row of each and go without the groups."
        )
    elif isinstance(failure, NotIdentified):
        message = (
            f"The rows cannot tell the variances of {titles} from each other or from the "
            "residual: different values fit equally well. Simplify the random effects."
        )
    else:
        message = (
            f"The variances of {titles} did not converge, so there is no result. Simplify the "
            f"random effects, and look for extreme values of “{outcome}”."
        )
    remedies = (button for each in every for button in simpler(design.asked, each))
    return UserError(message, remedies=tuple(remedies)[:4])

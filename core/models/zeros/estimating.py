"""Both parts and theta are fitted together, by Newton's method."""

import math
from dataclasses import replace

import numpy as np
from msgspec import structs

from core.errors import UserError
from core.models.design.building import Design, naming_bad_values, refuse_tiny_values
from core.models.families import FAMILIES, Family
from core.models.inference.joint_errors import with_chosen_errors
from core.models.joint import constant_design, fields_of, parts_of, plain_solution
from core.models.zeros.designs import zero_design
from core.models.zeros.fit import ZeroKind, ZerosFit, zero_kind
from core.models.zeros.remedies import other_kind, without_zero_part
from core.report.controls import Button
from core.report.formatting import counted
from core.stats.convergence import NotConverged
from core.stats.distributions import BERNOULLI, POISSON, negative_binomial
from core.stats.joint.problem import Problem
from core.stats.least_squares import Solution
from core.stats.links import LOG, LOGIT, Link


def estimate(design: Design, family: Family, link: Link) -> ZerosFit:
    kind = zero_kind(design.spec)
    _require_suited(design, link)
    designs = [design, zero_design(design), *[constant_design(design)] * family.extra_parameters]
    plains = list(map(_columns, [_logged(design, kind), *designs[1:]]))
    _require_rows(design, kind, plains)
    matrices, offsets = zip(*((each.matrix, each.offset) for each in designs), strict=True)
    problem = Problem(matrices, offsets, design.y, design.weights, kind.likelihood, concave=False)
    held, start = np.concatenate([plain.aliased for plain in plains]), np.zeros(problem.width)
    start[problem.spans[0]] = plains[0].coefficients
    start[problem.spans[1]][: matrices[1].intercept] = _first_logit(designs[1], kind)
    try:
        maximum = kind.maximise(problem, start, held)
    except NotConverged:
        raise _no_convergence(design, kind) from None
    each = list(zip(designs, plains, (LOG, LOGIT, LOG), strict=False))
    count, zero, *spread = parts_of(problem, maximum, family, each)
    distribution = POISSON
    if spread:
        log_theta = maximum.coefficients[-1]
        endless = maximum.unbounded[-1] and log_theta > 0
        distribution = negative_binomial(math.inf if endless else math.exp(log_theta))
    count = replace(count, distribution=distribution)
    zero = replace(zero, family=FAMILIES["binomial"], distribution=BERNOULLI)
    fit = ZerosFit(
        **fields_of(count),
        parts=(count, zero, *spread),
        response=kind.mixture,
        joint=problem,
        maximum=maximum,
        start=start,
    )
    return with_chosen_errors(fit)


def _columns(design: Design) -> Solution:
    with naming_bad_values(design):
        solution = plain_solution(design)
    refuse_tiny_values(design, solution)
    return solution


def _logged(design: Design, kind: ZeroKind) -> Design:
    """Least squares on this gives the count part its start, from the rows that it is about."""
    values = design.less_offset(np.log(design.y + 0.5))
    weights = design.weights
    if kind.truncated:
        weights = np.where(design.y > 0, 1.0 if weights is None else weights, 0.0)
    return replace(design, outcome=replace(design.outcome, values=values), weights=weights)


def _first_logit(zero: Design, kind: ZeroKind) -> float:
    """As if half the zeros were in excess."""
    zeros = np.average(zero.y == 0, weights=zero.weights)
    odds = (1 - zeros) / zeros if kind.truncated else zeros / (2 - zeros)
    return math.log(odds) - (0.0 if zero.offset is None else zero.offset.mean())


def _require_suited(design: Design, link: Link) -> None:
    name, spec = design.outcome_name, design.asked
    if link is not LOG:
        raise UserError(
            f"A model with a part for zeros needs the log link, not the {link.name} link.",
            remedies=(Button("Use the log link", structs.replace(spec, link=None)),),
        )
    if design.y.all():
        raise UserError(
            f"“{name}” has no zeros in the rows in use, so a zero part has nothing to explain.",
            remedies=(without_zero_part(design),),
        )
    if design.y.max() == 1:
        logistic = structs.replace(spec, family="binomial", link=None, exposure=None, zeros=None)
        raise UserError(
            f"“{name}” has only zeros and ones, so how large a count is cannot be told from "
            "whether there is one. It suits logistic regression.",
            remedies=(Button("Use logistic regression", logistic),),
        )


def _require_rows(design: Design, kind: ZeroKind, plains: list[Solution]) -> None:
    above, needed = int(np.count_nonzero(design.y)), sum(plain.rank for plain in plains)
    if above <= plains[0].rank or len(design.y) <= needed:
        raise UserError(
            f"The model has {counted(needed, 'parameter')} in its two parts, and only "
            f"{counted(len(design.y), 'row')} to use, with “{design.outcome_name}” above zero in "
            f"{above:,}. Take out some predictors, or add rows.",
            remedies=(without_zero_part(design),),
        )


def _no_convergence(design: Design, kind: ZeroKind) -> UserError:
    cause = "Try fewer terms, and look for extreme values."
    if not kind.truncated:
        cause = (
            "The data may not tell excess zeros from those that small counts give anyway. Try "
            "fewer terms in the zero part, or a hurdle model, which need not tell them apart."
        )
    return UserError(
        f"The {kind.title.lower()} fit of “{design.outcome_name}” did not converge, so there is no "
        f"result. {cause}",
        remedies=(other_kind(design), without_zero_part(design)),
    )

"""Iteratively reweighted least squares with step-halving, for every family and link."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Mask
from core.stats.convergence import NotConverged
from core.stats.glm.problem import Problem, Step, from_outcome, miniature, observed_move, step_from
from core.stats.glm.separation import Separation, proved_absent, separated_rows, separation_of
from core.stats.least_squares import NotFinite, Solution
from core.stats.sampling import starts_well

_MOST_STEPS, _PLAIN_STEPS = 100, 6
_MOST_HALVINGS = 40
ROUGHLY = 1e-2  # a tolerance that leaves coefficients within a tenth of their errors


class Estimate(NamedTuple):
    solution: Solution  # its loss is the deviance
    separation: Separation | None = None


def precision(problem: Problem) -> float:
    """The gain at which a fit is finished. In many rows, a gain moves each row by less."""
    return min(1e-20 * max(len(problem.y), 100) ** 2, 1e-8)


def maximum_likelihood(
    problem: Problem, start: Floats | None = None, held: Mask | None = None, tolerance: float = 0
) -> Estimate:
    """Under separation this is the limit: the fit to the rows that are not predicted perfectly."""
    tolerance, before = tolerance or precision(problem), np.inf
    overlaps = not problem.link.asymptotic
    for step in steps(problem, first_step(problem, start, held)):
        overlaps = overlaps or proved_absent(problem, step)
        finished = is_finished(problem, step, before, tolerance)
        if not overlaps and (finished or _is_creeping(problem, step, before)):
            rows, rest = separated_rows(problem, step)
            if rows.any():
                return _limit(problem, step, rows, rest, tolerance)
            overlaps = True
        if finished:
            if not problem.link.asymptotic and step.nearest_edge < 1e-6 * problem.mean_weight:
                break  # a mean has been driven to zero, where the usual errors mean nothing
            return Estimate(step.taken(problem.matrix))
        before = step.gain
    raise NotConverged


def _is_creeping(problem: Problem, step: Step, gain_before: float) -> bool:
    """As under separation. In many rows it must be caught early, before rows that have lost their
    weight make the columns so nearly collinear that every step takes the exact route.
    """
    small = max(ROUGHLY, 1e-6 * len(problem.y)) * problem.mean_weight
    return 0.1 * gain_before < step.gain < small


def is_finished(problem: Problem, step: Step, gain_before: float, tolerance: float) -> bool:
    unit = _unit(problem, step)
    return step.gain <= tolerance * unit or gain_before <= step.gain <= 1e-10 * unit


def steps(problem: Problem, step: Step) -> Iterator[Step]:
    for done in range(_MOST_STEPS):
        yield step
        step = descend(problem, step, careful=done >= _PLAIN_STEPS)
    raise NotConverged


def descend(problem: Problem, step: Step, *, careful: bool) -> Step:
    """`careful` spends a pass on the observed information, as the expected can mislead for long."""
    move, loss = step.move, step.solution.loss
    if (careful or step.gain > loss) and problem.distribution.canonical != problem.link.name:
        with suppress(NotFinite):
            move = observed_move(problem, step)
    best = None
    for halvings in range(_MOST_HALVINGS):
        shorter = move / 2**halvings
        following = _tried(problem, step.origin + shorter, step.solution.aliased)
        if following is None or following.solution.rank < step.solution.rank:
            continue  # so far that some rows have lost all their weight
        if best and following.solution.loss >= best.solution.loss:
            break
        # Near the end, rounding hides the fall in the deviance, but not that in the gain.
        if step.gain < 1e-6 * _unit(problem, step):
            if following.gain < step.gain or halvings > 2:
                return following
        elif following.gain < 0.01 * step.gain and following.solution.loss < loss * (1 + 1e-6):
            return following
        elif following.solution.loss <= loss - 0.1 * np.dot(shorter, step.solution.score):
            best = following
            if not halvings:
                break
    if best is None:
        raise NotConverged
    return best


def first_step(problem: Problem, start: Floats | None, held: Mask | None) -> Step:
    """From the first of several starts that gives every row a mean that it can have."""
    if start is not None and (step := _tried(problem, start, held)):
        return step
    if start is not None and held is not None and start[held].any():
        raise NotConverged
    if small := miniature(problem):
        with suppress(NotConverged, NotFinite):
            step = _tried(problem, _roughly(small, held), held)
            if step and starts_well(step.gain, step.solution.loss):
                return step._replace(origin=_folded(step, step.solution.aliased))
    first = from_outcome(problem, held)
    level = np.zeros(problem.matrix.width)
    if problem.matrix.intercept:
        mean = np.average(problem.y, weights=problem.weights, keepdims=True)
        lowest = 0.0 if problem.offset is None else problem.offset.min()
        level[0] = problem.link.of_mean(mean)[0] - lowest
    for coefficients in (first.coefficients, level):
        if step := _tried(problem, coefficients, first.aliased):
            return step
    raise NotConverged


def _roughly(problem: Problem, held: Mask | None) -> Floats:
    enough, before = ROUGHLY * min(problem.mean_weight, 0.5), np.inf
    for step in steps(problem, first_step(problem, None, held)):
        if step.gain < enough or _is_creeping(problem, step, before):
            break
        before = step.gain
    return step.origin + step.move


def _tried(problem: Problem, coefficients: Floats, held: Mask | None) -> Step | None:
    with suppress(NotFinite):
        step = step_from(problem, coefficients, held)
        return step if np.isfinite(step.solution.loss) else None
    return None


def _unit(problem: Problem, step: Step) -> float:
    """About the dispersion, so that the units of the outcome and the weights do not matter."""
    typical = step.solution.residual_ss / len(problem.y)
    return max(min(typical, step.solution.loss / len(problem.y)), 1e-10 * problem.mean_weight)


def _limit(problem: Problem, last: Step, rows: Mask, rest: Step, tolerance: float) -> Estimate:
    """`rest` is the step that the other rows take from where `last` began."""
    remaining, before = problem.without(rows), np.inf
    for step in steps(remaining, rest):
        if rows.all() or is_finished(remaining, step, before, tolerance):
            break
        before = step.gain
    aliased = last.solution.aliased
    step = step._replace(origin=_folded(step, step.solution.aliased & ~aliased))
    found = separation_of(problem.matrix, step.solution, rows, last.solution)
    return Estimate(step.taken(problem.matrix), found)


def _folded(step: Step, columns: Mask) -> Floats:
    """The step's origin, with the work of these aliased columns handed to the others."""
    weights = step.solution.dependencies[:, columns[step.solution.aliased]]
    return np.where(columns, 0.0, step.origin + np.dot(weights, step.origin[columns]))

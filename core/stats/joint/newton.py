"""Newton's method with the observed information, step-halving and damping."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Mask
from core.stats.convergence import NotConverged
from core.stats.joint.damping import convexified_root, unit_root, within_reach
from core.stats.joint.problem import Problem, miniature
from core.stats.sampling import starts_well
from core.stats.triangular import inverse_root

_MOST_STEPS, _MOST_HALVINGS = 150, 40
_CREEPING_GAIN = 1e-7  # where a run to infinity is left, before rounding swamps its information
_GROWTH = 1.3  # on such a run, a step multiplies a variance by about e
_UNINFORMED = 3e6  # a variance, over what it would be with a unit of information from each row


class Step(NamedTuple):
    """Newton's move from some coefficients."""

    origin: Floats
    log_likelihood: float
    score: Floats
    information: Floats
    root: Floats  # root @ root.T inverts the information; the rows of held columns are zero
    damped: bool  # the likelihood is not concave here, so the root is of something else
    move: Floats
    gain: float  # the fall in deviance that the move promises


class Maximum(NamedTuple):
    """Where some coefficients run to infinity, the others are at their limits."""

    coefficients: Floats  # of the centred columns
    log_likelihood: float
    information: Floats
    root: Floats  # of the covariance
    unbounded: Mask  # the coefficients, as reported, that have no finite estimate


def maximise(problem: Problem, start: Floats, held: Mask | None = None) -> Maximum:
    """Columns that are `held` keep the coefficients that they start with."""
    unit, before = problem.mean_weight, None
    tolerance = min(1e-20 * max(len(problem.y), 100) ** 2, 1e-9) * unit
    for step in steps(problem, start, held):
        last = np.inf if before is None else before.gain
        slow = 0.1 * last < step.gain < min(last, _CREEPING_GAIN * unit)
        if step.gain <= tolerance or slow:
            unbounded = np.zeros(problem.width, dtype=np.bool_)
            if before is not None and (slow or before.gain < 1e-4 * unit):
                grown = _GROWTH * _variances(problem, before.root)
                unbounded = _variances(problem, step.root) > grown
            if slow or step.damped or unbounded.any():  # some may have got there already
                most = _UNINFORMED * _variances(
                    problem, unit_root(problem, np.count_nonzero(step.root, axis=1) == 0)
                )
                unbounded |= _variances(problem, step.root) > most
            if step.damped and not unbounded.any():
                break
            value = step.log_likelihood + step.gain / 2
            return Maximum(step.origin + step.move, value, step.information, step.root, unbounded)
        before = step
    raise NotConverged


def steps(problem: Problem, start: Floats, held: Mask | None = None) -> Iterator[Step]:
    """Uphill from `start`; in many rows, from where a sample of them leads."""
    held = np.zeros(problem.width, dtype=np.bool_) if held is None else held
    step = _from_sample(problem, start, held) or step_from(problem, start, held)
    last = np.inf
    for _ in range(_MOST_STEPS):
        if step is None:
            break
        yield step
        running = 0.3 * last < step.gain < 0.45 * last and step.gain > 1e-5 * problem.mean_weight
        last, ahead = step.gain, _run_ahead(problem, step, held) if running else None
        step = ahead or _uphill(problem, step, held)
    raise NotConverged


def step_from(problem: Problem, coefficients: Floats, held: Mask) -> Step | None:
    """None where the data could not have come about."""
    value, score, information = problem.sums(coefficients)
    if not (np.isfinite(value) and np.isfinite(information).all()):
        return None
    root = inverse_root(information, np.where(held, np.inf, 1e-13 * abs(information.diagonal())))
    if damped := not root.diagonal()[~held].all():
        root = convexified_root(problem, information, held)
    whitened = np.dot(score, root)
    move, gain = np.dot(root, whitened), float(np.dot(whitened, whitened))
    return Step(coefficients, value, score, information, root, damped, move, gain)


def as_reported(problem: Problem, centred: Floats) -> Floats:
    """Coefficients, or the lines of a root, with each intercept at zero on every column."""
    pairs = zip(problem.matrices, problem.spans, strict=True)
    return np.concatenate([matrix.at_zero(centred[span]) for matrix, span in pairs])


def runaway_directions(problem: Problem, maximum: Maximum) -> Floats:
    """The columns of a root of the covariance along which coefficients run to infinity."""
    spreads, turn = np.linalg.eigh(maximum.root.T @ problem.gram @ maximum.root)
    directions: Floats = maximum.root @ turn[:, (spreads > _UNINFORMED) & maximum.unbounded.any()]
    return directions


def _variances(problem: Problem, root: Floats) -> Floats:
    variances: Floats = (as_reported(problem, root) ** 2).sum(axis=1)
    return variances


def _run_ahead(problem: Problem, step: Step, held: Mask) -> Step | None:
    """On a run to infinity each move is alike, and all together add just the gain."""
    ahead = step_from(problem, step.origin + 4 * step.move, held)
    if ahead and 0.9 < (ahead.log_likelihood - step.log_likelihood) / step.gain < 1.1:
        return None if ahead.damped else ahead
    return None


def _uphill(problem: Problem, step: Step, held: Mask) -> Step | None:
    move, rounding = step.move, 1e-13 * abs(step.log_likelihood)
    if step.damped or not problem.concave:
        move = within_reach(problem, step.origin, step.score, step.root)
    for share in 0.5 ** np.arange(_MOST_HALVINGS):
        if following := step_from(problem, step.origin + share * move, held):
            rise = following.log_likelihood - step.log_likelihood
            # Near the end, rounding hides the rise in the likelihood, but not the fall in the gain.
            closer = following.gain < step.gain < 1e-5 * problem.mean_weight and rise > -1e-5
            if closer or rise >= 0.1 * share * np.dot(move, step.score) - rounding:
                return following
    return None


def _from_sample(problem: Problem, start: Floats, held: Mask) -> Step | None:
    if (small := miniature(problem)) is None:
        return None
    with suppress(NotConverged):
        rough = next(s for s in steps(small, start, held) if s.gain < problem.mean_weight)
        step = step_from(problem, rough.origin + rough.move, held)
        if step and not step.damped and starts_well(step.gain, abs(step.log_likelihood)):
            return step
    return None

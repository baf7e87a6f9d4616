"""Many fits under restrictions, advanced together from the information of the full fit."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.stats.glm.problem import Problem, step_from
from core.stats.glm.quasi_newton import quasi_newton
from core.stats.glm.sampling import miniature
from core.stats.least_squares import Solution
from core.stats.matrix import Block
from core.stats.sweep import summed

_MOST_PASSES = 12
_CACHED_CELLS = 16_384

Evaluate = Callable[[Floats], tuple[Floats, Floats]]


class Restriction(NamedTuple):
    start: Floats  # coefficients that obey it
    barred: Floats  # times its transpose, projects whitened moves onto those that are forbidden
    df: int


def restricted_deviances(
    problem: Problem, full: Solution, restrictions: Sequence[Restriction]
) -> Floats:
    """NaN for those too far from the full fit to converge in this way."""
    if not restrictions:
        return np.zeros(0)
    places = np.array([restriction.start for restriction in restrictions])
    barred = [restriction.barred for restriction in restrictions]
    if small := miniature(problem):
        there = step_from(small, full.coefficients, full.aliased).solution
        gaps = (full.loss - there.loss, there.score, full.gram - there.gram)
        guess = foreseen(partial(_evaluated, small), full.coefficients, *gaps)
        advance(guess, full.root, full.loss, places, barred, 1e-5)
    tolerance = tolerance_for(len(problem.y))
    return advance(partial(_evaluated, problem), full.root, full.loss, places, barred, tolerance)


def tolerance_for(rows: int) -> float:
    """As a share of the statistic. The last gain is itself counted, so little of it is an error."""
    return min(1e-11 * rows, 1e-5)


def advance(
    evaluate: Evaluate,
    root: Floats,
    least: float,
    places: Floats,
    barred: list[Floats],
    tolerance: float,
) -> Floats:
    """Moves `places` to their minima by BFGS, and gives the deviances there.

    `root` and `least` are those of the full fit: of its covariance, and its deviance.
    """
    found, gains = np.full(len(places), np.nan), np.full(len(places), np.inf)
    updates: list[list[tuple[Floats, Floats]]] = [[] for _ in places]
    before: dict[int, tuple[Floats, Floats]] = {}
    active = list(range(len(places)))
    for _ in range(_MOST_PASSES):
        deviances, scores = evaluate(places[active])
        going = []
        for k, deviance, score in zip(active, deviances, np.dot(scores, root), strict=True):
            score = score - np.dot(barred[k], np.dot(score, barred[k]))
            if k in before and np.dot(before[k][0], before[k][1] - score) > 0:
                updates[k].append((before[k][0], before[k][1] - score))
            move = quasi_newton(score, updates[k], lambda plain: plain)
            gain = float(np.dot(move, score))
            if not (0 <= gain < gains[k] and np.isfinite(deviance)):
                continue
            places[k] += np.dot(root, move)
            gains[k], before[k] = gain, (move, score)
            if gain <= tolerance * (deviance - least) + 1e-15 * least:
                found[k] = deviance - gain
            else:
                going.append(k)
        if not (active := going):
            break
    return found


def _evaluated(problem: Problem, places: Floats) -> tuple[Floats, Floats]:
    """The deviance and the score at each row of `places`, in one pass."""

    def visit(block: Block) -> tuple[Floats, Floats]:
        etas, deviances = problem.predictor(block, places.T), np.empty(len(places))
        group = max(1, _CACHED_CELLS // etas.shape[1])
        for first in range(0, len(places), group):
            eta = etas[first : first + group]
            mean = problem.link.mean(eta)
            deviances[first : first + group] = problem.deviance(mean, block.span)
            eta[:] = problem.scores(eta, mean, block.span)
        return deviances, block.cross(etas).T

    return summed(problem.matrix.sweep(visit, len(places)))


def foreseen(
    sample: Evaluate, centre: Floats, deviance: float, score: Floats, information: Floats
) -> Evaluate:
    """The full fit's own parabola, and a sample's word for what lies beyond the parabola.

    At the fit's `centre` the sample has this score, and lacks this deviance and information.
    """

    def evaluate(places: Floats) -> tuple[Floats, Floats]:
        deviances, scores = sample(places)
        moves = places - centre
        pull = np.dot(moves, information)
        deviances += deviance + ((pull + 2 * score) * moves).sum(axis=1)
        return deviances, scores - score - pull

    return evaluate

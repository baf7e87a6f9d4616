"""Many fits under restrictions, advanced together from the information of the full fit."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.stats.quasi_newton import quasi_newton

_MOST_PASSES = 12
_ROUGHLY = 1e-5
Evaluate = Callable[[Floats], tuple[Floats, Floats]]


class Restriction(NamedTuple):
    start: Floats  # coefficients that obey it
    barred: Floats  # times its transpose, projects whitened moves onto those that are forbidden
    df: int


def restricted_minima(
    restrictions: Sequence[Restriction],
    evaluate: Evaluate,
    guess: Evaluate | None,
    root: Floats,
    least: float,
    rows: int,
) -> tuple[Floats, Floats]:
    """The deviances, NaN for those too far from the full fit to find in this way, and their places.

    `guess` is a cheap stand-in for `evaluate` to set out by. `root` and `least` are those of the
    full fit: of its covariance, and its deviance.
    """
    places = np.array([each.start for each in restrictions])
    barred = [each.barred for each in restrictions]
    if guess:
        _advance(guess, root, least, places, barred, _ROUGHLY)
    # A share of the statistic. The last gain is itself counted, so little of it is an error.
    tolerance = min(1e-11 * rows, _ROUGHLY)
    return _advance(evaluate, root, least, places, barred, tolerance), places


def _advance(
    evaluate: Evaluate,
    root: Floats,
    least: float,
    places: Floats,
    barred: list[Floats],
    tolerance: float,
) -> Floats:
    """Moves `places` to their minima by BFGS, and gives the deviances there."""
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

"""The deviance under restrictions on the coefficients, for likelihood-ratio tests."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.stats.joint.newton import Maximum
from core.stats.joint.problem import Problem, miniature
from core.stats.restrictions import Evaluate, Restriction, foreseen, restricted_minima


def restricted_losses(
    problem: Problem, full: Maximum, restrictions: Sequence[Restriction]
) -> Floats:
    """The rises in the deviance; NaN for those too far from the full fit to find in this way."""
    if not restrictions:
        return np.zeros(0)
    guess, least = None, -2 * full.log_likelihood
    if small := miniature(problem):
        value, score, information = small.sums(full.coefficients)
        difference = full.information - information
        guess = foreseen(_evaluator(small), full.coefficients, least + 2 * value, score, difference)
    evaluate, rows = _evaluator(problem), len(problem.y)
    deviances, places = restricted_minima(restrictions, evaluate, guess, full.root, least, rows)
    rises = deviances - least
    if full.unbounded.any():  # those were held at their limits, so they must still pull outward
        pulls = problem.scores(places)[1] * full.coefficients
        rises[(pulls[:, full.unbounded] <= 0).any(axis=1)] = np.nan
    return rises


def _evaluator(problem: Problem) -> Evaluate:
    def evaluate(places: Floats) -> tuple[Floats, Floats]:
        values, scores = problem.scores(places)
        return -2 * values, scores

    return evaluate

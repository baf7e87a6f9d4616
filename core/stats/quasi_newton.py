"""L-BFGS: a Newton move whose guess at the curvature is corrected by the moves so far."""

from collections.abc import Callable, Sequence

import numpy as np

from core.arrays import Floats

History = Sequence[tuple[Floats, Floats]]
"""Each earlier move, with the fall in the score that came of it."""


def quasi_newton(score: Floats, history: History, guess: Callable[[Floats], Floats]) -> Floats:
    """`guess` gives the uncorrected move for a score."""
    shares = []
    for moved, turned in reversed(history):
        shares.append(np.dot(moved, score) / np.dot(moved, turned))
        score = score - shares[-1] * turned
    move = guess(score)
    for (moved, turned), share in zip(history, reversed(shares), strict=True):
        move = move + (share - np.dot(turned, move) / np.dot(moved, turned)) * moved
    return move

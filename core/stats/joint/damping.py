"""Safe moves where the likelihood is not concave, or is nearly flat.

They are measured by how far the rows' linear predictors move, which no column's unit affects.
"""

from bisect import bisect_left

import numpy as np

from core.arrays import Floats, Mask
from core.stats.joint.problem import Problem
from core.stats.matrix import Block
from core.stats.triangular import inverse_root

_FLAT = 1e-14  # as a share of the greatest curvature
_REACH, _GROWTH = 3.0, 0.3  # a predictor may move so far, and by this share of its own size
_PENALTIES = np.append(0.0, 4.0 ** np.arange(-20, 12))  # as information for each row


def unit_root(problem: Problem, held: Mask) -> Floats:
    """Of the covariance that there would be if each row gave each part a unit of information."""
    return inverse_root(problem.gram, np.where(held, np.inf, 1e-14 * problem.gram.diagonal()))


def convexified_root(problem: Problem, information: Floats, held: Mask) -> Floats:
    """Takes each curvature at its absolute size, so that a move leads away from a saddle."""
    unit = unit_root(problem, held)[:, ~held]
    curvatures, directions = np.linalg.eigh(unit.T @ information @ unit)
    root = np.zeros_like(information)
    floor = _FLAT * max(abs(curvatures).max(), 1.0)
    root[:, ~held] = unit @ directions / np.sqrt(np.maximum(abs(curvatures), floor))
    return root


def within_reach(problem: Problem, origin: Floats, score: Floats, root: Floats) -> Floats:
    """Newton's move, under the least ridge penalty that keeps every row from leaping.

    A leap can gain likelihood, and yet end on a plateau from which no slope leads back.
    """
    spreads, turn = np.linalg.eigh(root.T @ problem.gram @ root)
    directions = root @ turn
    shrunk = 1 / (1 + np.outer(np.maximum(spreads, 0), _PENALTIES))
    moves = (directions @ (shrunk * (score @ directions)[:, None])).T

    def is_near(move: Floats) -> bool:
        def visit(blocks: list[Block]) -> bool:
            before, after = (problem.predictors(blocks, at) for at in (origin, origin + move))
            return bool((abs(after - before) <= _REACH + _GROWTH * abs(before)).all())

        return all(problem.sweep(visit))

    least = 0 if is_near(moves[0]) else bisect_left(moves[:-1], True, 1, key=is_near)
    move: Floats = moves[least]
    return move

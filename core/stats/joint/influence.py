"""How far each row moves all the coefficients of a concave likelihood together."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.stats.joint.newton import Maximum
from core.stats.joint.problem import Problem
from core.stats.large_products import squared
from core.stats.sweep import sweep

_NO_ROOM = 1e-10


class Influence(NamedTuple):
    """Of one Newton step without the row. With one linear predictor, these are the usual ones."""

    leverage: Floats  # 1 - det(I - H), for the row's block H of the hat matrix
    shift: Floats  # the squared length of the step, in standard errors; NaN at a leverage of 1


def influence(problem: Problem, maximum: Maximum, *, one_case: bool) -> Influence:
    """With `one_case`, a row loses only 1 of its weight."""
    covariance, spans = squared(maximum.root), problem.spans
    count = len(spans)

    def visit(span: slice) -> Floats:
        made = {matrix: matrix.block(span) for matrix in set(problem.matrices)}
        blocks = [made[matrix] for matrix in problem.matrices]
        rows = problem.likelihood(problem.predictors(blocks, maximum.coefficients), problem.y[span])
        spread, information = np.zeros((2, count, count, rows.slopes.shape[1]))
        for i, j in combinations_with_replacement(range(count), 2):
            half = blocks[j].times(covariance[spans[j], spans[i]])
            spread[i, j] = spread[j, i] = np.einsum("cn,cn->n", half, blocks[i].expanded())
            if (line := rows.information[i, j]) is not None:
                information[i, j] = information[j, i] = line
        slopes = rows.slopes
        if not one_case:
            slopes, information = (problem.weighted(each, span) for each in (slopes, information))
        room = np.eye(count) - information.T @ spread.T
        left = np.linalg.det(room)
        room[alone := ~(left > _NO_ROOM)] = np.eye(count)
        pull = np.linalg.solve(room, slopes.T[:, :, None])[:, :, 0].T
        shift = np.einsum("in,ijn,jn->n", pull, spread, pull)
        return np.where(alone, [[1.0], [np.nan]], [np.maximum(1 - left, 0), shift])

    width = max(matrix.width for matrix in problem.matrices) + 3 * count**2
    return Influence(*np.hstack(list(sweep(len(problem.y), width, visit))))

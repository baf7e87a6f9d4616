"""Fits one problem to several overlapping sets of its rows, with every pass shared by all."""

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.stats.distributions import NORMAL
from core.stats.glm.problem import Problem
from core.stats.gram import Response, cross_products, solving_order
from core.stats.least_squares import Solution
from core.stats.matrix import Block
from core.stats.sweep import summed
from core.stats.triangular import inverse_root

_MOST_PASSES = 15
_LEAST_NEW = 1e-7  # the share of a column that must be its own, for sums to keep enough digits
_MOST_INFLATION = 1e14  # beyond it, a fold may find a column redundant
_ROW_ERROR = 1e-9  # left in a typical row's linear predictor, relative to the outcome's noise


def fold_coefficients(problem: Problem, whole: Solution, parts: Ints, trains: Mask) -> Floats:
    """A line for each line of `trains`, which names the parts that it uses. NaN where it failed.

    Each keeps the curvature that it has at the fit to the `whole`, so later passes need only
    the scores.
    """
    start, aliased, basis = whole.coefficients, whole.aliased, _steadier_basis(problem, whole)
    products = _products_by_part(problem, start, parts, trains.shape[1], basis)
    places, roots = np.full((len(trains), len(start)), np.nan), {}
    gains, noise = np.zeros(len(trains)), products[:, -1, -1].sum()
    for fold, train in enumerate(trains):
        own = products[train].sum(axis=0)
        squares = own.diagonal()[:-1]
        root = inverse_root(own[:-1, :-1], np.where(aliased, np.inf, _LEAST_NEW * squares))
        inflation = np.einsum("ij,ij->i", root, root) * squares
        if root.diagonal()[~aliased].all() and inflation.max() * _LEAST_NEW < 1:
            effects = np.dot(own[:-1, -1], root)
            root = root if basis is None else np.dot(basis, root)
            places[fold] = start + np.dot(root, effects)
            roots[fold], gains[fold] = root, np.dot(effects, effects)
    active = [] if problem.distribution is NORMAL else list(roots)
    for _ in range(_MOST_PASSES):
        if not active:
            break
        going = []
        scores = _scores(problem, places[active], parts, trains[active])
        for fold, score in zip(active, scores, strict=True):
            effects = np.dot(score, roots[fold])
            gain = float(np.dot(effects, effects))
            places[fold] += np.dot(roots[fold], effects)
            if not gain < gains[fold]:
                places[fold] = np.nan
            elif gain * gain > gains[fold] * noise * _ROW_ERROR**2:  # the next gain, foreseen
                going.append(fold)
            gains[fold] = gain
        active = going
    places[active] = np.nan
    return places


def _steadier_basis(problem: Problem, whole: Solution) -> Floats | None:
    """Orthogonal combinations of nearly collinear columns, whose own sums would lose too much."""
    inflation = (np.einsum("ij,ij->i", whole.root, whole.root) * whole.gram.diagonal()).max()
    helps = 0.01 / _LEAST_NEW < inflation < _MOST_INFLATION
    return whole.root if helps and not len(problem.matrix.sparse_columns) else None


def _products_by_part(
    problem: Problem, start: Floats, parts: Ints, count: int, basis: Floats | None
) -> Floats:
    """Of the columns, or their combinations in `basis`, and the working residuals."""
    matrix = problem.matrix
    if len(matrix.sparse_columns):
        order = np.append(np.argsort(solving_order(matrix)), matrix.width)
        each = (_of_rows(problem, start, np.flatnonzero(parts == part)) for part in range(count))
        return np.array([products[np.ix_(order, order)] for products in each])

    def visit(block: Block) -> tuple[Floats]:
        block.buffer[-1], weights, _ = _working(problem, start, block)
        if basis is not None:
            block.dense[:] = np.dot(basis.T, block.dense)
        if weights is not None:
            block.scale(np.sqrt(weights))
        own = parts[block.span].astype(np.uint8)
        ends = np.cumsum(np.bincount(own, minlength=count))
        members = np.split(np.argsort(own, kind="stable"), ends[:-1])
        pieces = (block.buffer.take(rows, axis=1, mode="clip") for rows in members)
        return (np.array([np.dot(piece, piece.T) for piece in pieces]),)

    return summed(matrix.sweep(visit))[0]


def _of_rows(problem: Problem, start: Floats, rows: Ints) -> Floats:
    part = problem.subset(rows, np.ones(len(rows)))
    return cross_products(part.matrix, lambda block: _working(part, start, block))[0]


def _working(problem: Problem, coefficients: Floats, block: Block) -> Response:
    eta = problem.predictor(block, coefficients)
    if problem.distribution is NORMAL:
        weights = None if problem.weights is None else problem.weights[block.span]
        return Response(problem.y[block.span] - eta, weights)
    return Response(*problem.working(eta, problem.link.mean(eta), block.span))


def _scores(problem: Problem, places: Floats, parts: Ints, trains: Mask) -> Floats:
    shares = trains.astype(np.float64)

    def visit(block: Block) -> tuple[Floats]:
        etas, own = problem.predictor(block, places.T), parts[block.span]
        for eta, share in zip(etas, shares, strict=True):
            if not problem.link.asymptotic and eta.min() <= 0:
                eta[:] = np.nan  # a mean that cannot be
            scores = problem.scores(eta, problem.link.mean(eta), block.span)
            np.multiply(scores, share.take(own), out=eta)
        return (block.cross(etas).T,)

    return summed(problem.matrix.sweep(visit, len(places)))[0]

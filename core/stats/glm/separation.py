"""Separation: rows that some direction of the coefficients predicts ever better, without end.

There is none exactly when positive multiples of the rows at an edge, signed by their edge, and any
multiples of the other rows add up to zero (Stiemke's lemma). The residuals of a least-squares step
are such multiples if they keep the signs of the working residuals. So a fit usually proves its
own innocence, and a linear programme is needed only for the rows that it cannot vouch for.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from core.arrays import Floats, Mask
from core.stats.convergence import NotConverged
from core.stats.glm.problem import Problem, Step, step_from
from core.stats.least_squares import Solution
from core.stats.matrix import Block, Matrix
from core.stats.sweep import summed

_UNSEEN = 1e-13  # a squared Pearson residual so small is lost in the sums, and proves nothing
_CLEAR, _ROUNDING = 1e-7, 1e-9  # margins, among columns of unit size
_NEW_CONSTRAINTS = 200
_NAMING_CELLS, _MOST_NAMED = 60_000, 40


@dataclass(frozen=True, eq=False)
class Separation:
    rows: Mask  # those that are predicted perfectly
    unbounded: Mask  # the coefficients, as reported, that the other rows do not settle
    whole: Solution  # a step in all rows, which tells the columns that are truly redundant
    free: Floats  # in its columns, the directions that leave the other rows as they are

    @property
    def complete(self) -> bool:
        return bool(self.rows.all())


def proved_absent(problem: Problem, step: Step, gain: float | None = None) -> bool:
    """No row's weighted move can exceed the root of the gain, so none changes its sign.

    `gain` is for a move other than the step's own.
    """
    return step.nearest_edge > max(
        4 * (step.gain if gain is None else gain), _UNSEEN * problem.mean_weight
    )


def separated_rows(problem: Problem, step: Step) -> tuple[Mask, Step]:
    """Also the step that the other rows take from the same place."""
    aliased, rest = step.solution.aliased, step
    suspects = np.zeros(len(problem.y), dtype=np.bool_)
    while (more := _unvouched(problem, rest) & ~suspects).any():
        suspects |= more
        others = problem.without(suspects)
        rest = step_from(others, step.origin, rest.solution.aliased)
        if proved_absent(others, rest):
            break
    rows = np.zeros_like(suspects)
    lost = rest.solution.aliased & ~aliased
    if lost.any():
        positions = np.flatnonzero(suspects)
        matrix, signs = problem.matrix.subset(positions), _edge_signs(problem.y[positions])
        guesses = (-step.move[lost], -step.origin[lost])
        rows[positions] = _separable(matrix, signs, _free(rest.solution, aliased), guesses)
    if rows.any() and not np.array_equal(rows, suspects):
        rest = step_from(problem.without(rows), step.origin, aliased)
    return rows, rest


def separation_of(matrix: Matrix, rest: Solution, rows: Mask, whole: Solution) -> Separation:
    free = _free(rest, whole.aliased)
    unbounded = np.count_nonzero(free, axis=1) > 0
    if matrix.intercept:  # it is reported at zero, and not at the matrix's origin
        at_zero = np.append(1.0, -matrix.origin[1:])
        unbounded[0] = (abs(np.dot(at_zero, free)) > 1e-9 * np.dot(abs(at_zero), abs(free))).any()
    return Separation(rows, unbounded, whole, free)


def needed_terms(problem: Problem, separation: Separation) -> list[int]:
    """Terms that separate the rows, with none to spare. Of many rows, a spread is judged."""
    free, spans = separation.free, problem.matrix.spans
    terms = [term for term, span in enumerate(spans) if free[span.start : span.stop].any()]
    if not 1 < len(terms) <= _MOST_NAMED:
        return terms
    positions = np.flatnonzero(separation.rows)
    positions = positions[:: 1 + len(positions) * free.shape[1] // _NAMING_CELLS]
    sides = (problem.matrix.subset(positions).times(free) * _edge_signs(problem.y[positions])).T
    sizes = np.maximum(abs(sides).max(axis=0), 1e-300)
    free, spared = free / sizes, np.zeros((0, len(sizes)))
    for term in terms[::-1]:
        own = free[spans[term].start : spans[term].stop]
        own = own[own.any(axis=1)]
        zeros = np.vstack([spared, own / abs(own).max(axis=1, keepdims=True)])
        if len(terms) > 1 and _all_separable(sides / sizes, zeros):
            terms.remove(term)
            spared = zeros
    return terms


def _edge_signs(y: Floats) -> Floats:
    return np.where(y > 0, 1.0, -1.0)


def _all_separable(sides: Floats, zeros: Floats) -> bool:
    """Is there a direction that is positive on all rows of `sides`, and zero on all of `zeros`?"""
    count, width = sides.shape
    answer = scipy.optimize.linprog(
        np.zeros(width), -sides, -np.ones(count), zeros, np.zeros(len(zeros)), bounds=(None, None)
    )
    return bool(answer.success)


def _free(rest: Solution, aliased: Mask) -> Floats:
    lost = rest.aliased & ~aliased
    free = rest.dependencies[:, lost[rest.aliased]]
    free[np.flatnonzero(lost), np.arange(free.shape[1])] = -1.0
    return free


def _unvouched(problem: Problem, step: Step) -> Mask:
    def visit(block: Block) -> Mask:
        eta = problem.predictor(block, step.origin)
        residuals, weights = problem.working(eta, problem.link.mean(eta), block.span)
        unseen = weights * residuals**2 < _UNSEEN * problem.mean_weight
        return unseen | (block.times(step.move) / residuals > 0.25)

    found: Mask = np.concatenate(list(problem.matrix.sweep(visit)))
    return found & problem.at_edge


def _separable(matrix: Matrix, signs: Floats, free: Floats, guesses: tuple[Floats, ...]) -> Mask:
    """The most rows that a combination of `free` moves towards their edge, moving none away."""
    parts = matrix.sweep(lambda block: ((block.times(free) ** 2).sum(axis=1),), free.shape[1])
    sizes = np.sqrt(summed(parts)[0] / len(signs))
    free = free / sizes
    for guess in (guess * sizes for guess in guesses):
        if (signs * matrix.times(np.dot(free, guess)) > _CLEAR * abs(guess).max()).all():
            return np.ones(len(signs), dtype=np.bool_)
    # Rows that one direction separates need not bind the next: enough of the first outweighs it.
    found = np.zeros(len(signs), dtype=np.bool_)
    while not found.all():
        if not (more := _widest_margins(matrix, signs * ~found, free) > _CLEAR).any():
            break
        found |= more
    return found


def _widest_margins(matrix: Matrix, signs: Floats, free: Floats) -> Floats:
    """A linear programme that takes in rows only as its answers break them."""
    total = np.dot(matrix.cross(signs), free)
    sides, taken = np.zeros((0, len(total))), np.zeros(len(signs), dtype=np.bool_)
    while True:
        answer = scipy.optimize.linprog(
            -total,
            A_ub=-sides,
            b_ub=np.zeros(len(sides)),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": 1e-10},
        )
        if answer.x is None:
            raise NotConverged
        margins = signs * matrix.times(np.dot(free, answer.x))
        broken = np.flatnonzero((margins < -_ROUNDING) & ~taken)
        if not len(broken):
            return margins
        worst = broken[np.argsort(margins[broken])[:_NEW_CONSTRAINTS]]
        taken[worst] = True
        sides = np.vstack([sides, (matrix.subset(worst).times(free) * signs[worst]).T])

"""What is to be fitted, and the weighted least-squares step that every method takes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.cache import remembered
from core.stats.distributions import Distribution
from core.stats.gram import Response
from core.stats.least_squares import Solution, least_squares
from core.stats.links import Link
from core.stats.matrix import Block, Matrix
from core.stats.sampling import drawn


@dataclass(frozen=True, eq=False)
class Problem:
    matrix: Matrix
    y: Floats
    weights: Floats | None  # may hold zeros
    offset: Floats | None
    link: Link
    distribution: Distribution

    @cached_property
    def mean_weight(self) -> float:
        return 1.0 if self.weights is None else float(self.weights.mean())

    @cached_property
    def at_edge(self) -> Mask:
        """The rows whose outcome is as low or as high as a mean can be."""
        edge: Mask = (self.y == 0) | (self.y == self.distribution.ceiling)
        return edge if self.weights is None else edge & (self.weights > 0)

    def without(self, rows: Mask) -> Problem:
        return replace(
            self, weights=np.where(rows, 0.0, 1.0 if self.weights is None else self.weights)
        )

    def subset(self, positions: Ints, factors: Floats) -> Problem:
        """These rows, with their weights multiplied."""
        return replace(
            self,
            matrix=self.matrix.subset(positions).held(),
            y=self.y[positions],
            weights=factors if self.weights is None else factors * self.weights[positions],
            offset=None if self.offset is None else self.offset[positions],
        )

    def predictor(self, block: Block, coefficients: Floats) -> Floats:
        eta = block.times(coefficients)
        if self.offset is not None:
            eta += self.offset[block.span]
        return eta

    def weighted(self, values: Floats, span: slice) -> Floats:
        return values if self.weights is None else values * self.weights[span]

    def working(self, eta: Floats, mean: Floats, span: slice) -> tuple[Floats, Floats]:
        """The working residuals and weights."""
        weights = slope = self.link.slope(eta, mean)
        if self.distribution.canonical != self.link.name:
            weights = slope**2 / self.distribution.variance(mean)
        return (self.y[span] - mean) / slope, self.weighted(weights, span)

    def observed(self, eta: Floats, mean: Floats, span: slice) -> tuple[Floats, Floats]:
        """The same with the observed information, where that is positive."""
        residuals, weights = self.working(eta, mean, span)
        if self.distribution.canonical == self.link.name:
            return residuals, weights
        turn = self.link.bend(eta, mean) - self.widening(eta, mean)
        factors = np.maximum(1 - residuals * turn, 1e-3)
        return residuals / factors, weights * factors

    def scores(self, eta: Floats, mean: Floats, span: slice) -> Floats:
        """Each row's slope of the log-likelihood in its linear predictor."""
        if self.distribution.canonical == self.link.name:
            return self.weighted(self.y[span] - mean, span)
        residuals, weights = self.working(eta, mean, span)
        return residuals * weights

    def widening(self, eta: Floats, mean: Floats) -> Floats:
        """The slope of the variance's logarithm in the linear predictor."""
        change = self.distribution.variance_slope(mean) / self.distribution.variance(mean)
        return change * self.link.slope(eta, mean)

    def deviance(self, mean: Floats, span: slice) -> Floats:
        """One for each row of `mean`, if it has several."""
        each = self.distribution.unit_deviance(self.y[span], mean)
        total: Floats = each.sum(-1) if self.weights is None else np.dot(each, self.weights[span])
        return total

    def deviance_at(self, coefficients: Floats) -> float:
        def visit(block: Block) -> float:
            mean = self.link.mean(self.predictor(block, coefficients))
            return float(self.deviance(mean, block.span))

        return sum(self.matrix.sweep(visit))


class Step(NamedTuple):
    """Newton's move from some coefficients, with the expected information."""

    origin: Floats
    solution: Solution  # its coefficients are the move, and its loss the deviance before it
    nearest_edge: float  # the least squared Pearson residual among the rows at an edge

    @property
    def move(self) -> Floats:
        return self.solution.coefficients

    @property
    def gain(self) -> float:
        """The fall in deviance that the move promises."""
        return float(np.dot(self.move, self.solution.score))

    def taken(self, matrix: Matrix) -> Solution:
        """The fit at the end of the move. Its loss is the deviance."""
        deviance = max(self.solution.loss - self.gain, 0.0)
        return placed(self.solution, self.origin + self.move, deviance, matrix)


def placed(solution: Solution, coefficients: Floats, deviance: float, matrix: Matrix) -> Solution:
    uncentred = matrix.at_zero(coefficients)
    return replace(solution, coefficients=coefficients, uncentred=uncentred, loss=deviance)


def step_from(problem: Problem, coefficients: Floats, held: Mask | None) -> Step:
    """Columns that are `held` keep their coefficients, and count as aliased."""
    at_edge, nearest = problem.at_edge, []

    def target(block: Block) -> Response:
        eta = problem.predictor(block, coefficients)
        mean = problem.link.mean(eta)
        residuals, weights = problem.working(eta, mean, block.span)
        nearest.append(np.fmin.reduce(weights * residuals**2 / at_edge[block.span], initial=np.inf))
        return Response(residuals, weights, float(problem.deviance(mean, block.span)))

    solution = least_squares(problem.matrix, target, aliased=held)
    return Step(coefficients, solution, min(nearest))


def observed_move(problem: Problem, step: Step) -> Floats:
    """Newton's move with the observed information, where that is positive."""

    def target(block: Block) -> Response:
        eta = problem.predictor(block, step.origin)
        return Response(*problem.observed(eta, problem.link.mean(eta), block.span))

    return least_squares(problem.matrix, target, aliased=step.solution.aliased).coefficients


def from_outcome(problem: Problem, held: Mask | None) -> Solution:
    """First coefficients, from means that are close to the outcome itself."""

    def target(block: Block) -> Response:
        span = block.span
        prior = 1.0 if problem.weights is None else problem.weights[span]
        mean = problem.distribution.start(problem.y[span], prior)
        eta = problem.link.of_mean(mean)
        residuals, weights = problem.working(eta, mean, span)
        offset = 0.0 if problem.offset is None else problem.offset[span]
        return Response(eta - offset + residuals, weights)

    return least_squares(problem.matrix, target, aliased=held)


@remembered
def miniature(problem: Problem) -> Problem | None:
    def outcomes(span: slice) -> Ints:
        y = problem.y[span]
        classes: Ints = np.add(y > 0, y >= problem.distribution.ceiling, dtype=np.intp)
        return classes

    chosen = drawn([problem.matrix], outcomes)
    return chosen and problem.subset(*chosen)

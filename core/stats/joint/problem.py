"""A likelihood with several linear predictors, and its sums over the rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement, pairwise
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from core.arrays import Floats, Ints
from core.cache import remembered
from core.stats.matrix import Block, Matrix
from core.stats.sampling import drawn
from core.stats.sweep import summed, sweep

Result = TypeVar("Result")


class Pairs(Protocol):
    """An array of (parts, parts, rows), or what works out its lines when they are asked for."""

    def __getitem__(self, pair: tuple[int, int], /) -> Floats | None:
        """None may stand for zeros."""


class Rowwise(NamedTuple):
    """Each row's log-likelihood, and its derivatives in the linear predictors."""

    log_likelihoods: Floats
    slopes: Floats  # (parts, rows)
    information: Pairs  # minus the second derivatives; only read on and above the diagonal


Likelihood = Callable[[Floats, Floats], Rowwise]
"""From linear predictors, a line for each part, and the outcome."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Its coefficients are one vector: those of each matrix in turn."""

    matrices: tuple[Matrix, ...]  # one may serve several parts
    offsets: tuple[Floats | None, ...]
    y: Floats
    weights: Floats | None  # may hold zeros
    likelihood: Likelihood
    concave: bool = True  # if not, moves are kept short

    @cached_property
    def spans(self) -> list[slice]:
        ends = np.cumsum([0, *(matrix.width for matrix in self.matrices)]).tolist()
        return [slice(*pair) for pair in pairwise(ends)]

    @property
    def width(self) -> int:
        return int(self.spans[-1].stop)

    @cached_property
    def mean_weight(self) -> float:
        return 1.0 if self.weights is None else float(self.weights.mean())

    @cached_property
    def gram(self) -> Floats:
        """X'WX of each part along the diagonal, with the weights as they were given."""

        def visit(blocks: list[Block]) -> tuple[Floats, ...]:
            weights = self.weighted(np.ones(blocks[0].dense.shape[1]), blocks[0].span)
            return tuple(crossed(block, weights, block) for block in blocks)

        gram = np.zeros((self.width, self.width))
        for span, products in zip(self.spans, summed(self.sweep(visit)), strict=True):
            gram[span, span] = products
        return gram

    def strata(self, y: Floats) -> Ints:
        """Classes of outcome, each of which a sample of the rows must have enough of."""
        return (y > 0).astype(np.intp)

    def subset(self, positions: Ints, factors: Floats) -> Problem:
        """These rows, with their weights multiplied."""
        held = {matrix: matrix.subset(positions).held() for matrix in set(self.matrices)}
        return replace(
            self,
            matrices=tuple(held[matrix] for matrix in self.matrices),
            offsets=tuple(None if each is None else each[positions] for each in self.offsets),
            y=self.y[positions],
            weights=factors if self.weights is None else factors * self.weights[positions],
        )

    def sweep(self, visit: Callable[[list[Block]], Result]) -> Iterator[Result]:
        """`visit` gets a block for each part, and must not overwrite them."""
        distinct = set(self.matrices)

        def visit_span(span: slice) -> Result:
            blocks = {matrix: matrix.block(span) for matrix in distinct}
            return visit([blocks[matrix] for matrix in self.matrices])

        width = sum(len(matrix.dense_columns) for matrix in distinct) + len(self.matrices)
        return sweep(len(self.y), 4 * width, visit_span)

    def predictors(self, blocks: list[Block], coefficients: Floats) -> Floats:
        linear = np.empty((len(blocks), blocks[0].dense.shape[1]))
        for line, block, span, offset in zip(linear, blocks, self.spans, self.offsets, strict=True):
            line[:] = block.times(coefficients[span])
            if offset is not None:
                line += offset[block.span]
        return linear

    def slopes(self, coefficients: Floats) -> Floats:
        """(parts, rows): times a part's row of the design, each gives that row's score."""

        def visit(blocks: list[Block]) -> Floats:
            span, linear = blocks[0].span, self.predictors(blocks, coefficients)
            return self.weighted(self.likelihood(linear, self.y[span]).slopes, span)

        return np.hstack(list(self.sweep(visit)))

    def weighted(self, values: Floats, span: slice) -> Floats:
        """A row without weight counts for nothing, even if its values are not finite."""
        if self.weights is None:
            return values
        return np.where(self.weights[span] > 0, values * self.weights[span], 0.0)

    def sums(self, coefficients: Floats) -> tuple[float, Floats, Floats]:
        """The log-likelihood, the score and the observed information."""

        def visit(blocks: list[Block]) -> tuple[float, Floats, Floats]:
            value, score, information = self.block_sums(blocks, coefficients)
            return value, score, information()

        value, score, upper = summed(self.sweep(visit))
        return value, score, np.triu(upper) + np.triu(upper, 1).T

    def scores(self, places: Floats) -> tuple[Floats, Floats]:
        """The log-likelihood and the score at each row of `places`, in one pass."""

        def visit(blocks: list[Block]) -> tuple[Floats, Floats]:
            values, scores = zip(*(self.block_sums(blocks, at)[:2] for at in places), strict=True)
            return np.array(values), np.array(scores)

        return summed(self.sweep(visit))

    def block_sums(
        self, blocks: list[Block], coefficients: Floats
    ) -> tuple[float, Floats, Callable[[], Floats]]:
        """The information costs most, so it is left to be asked for: on and above its diagonal."""
        span = blocks[0].span
        rows = self.likelihood(self.predictors(blocks, coefficients), self.y[span])

        def information() -> Floats:
            upper = np.zeros((self.width, self.width))
            for i, j in combinations_with_replacement(range(len(blocks)), 2):
                if (line := rows.information[i, j]) is not None:
                    products = crossed(blocks[i], self.weighted(line, span), blocks[j])
                    upper[self.spans[i], self.spans[j]] = products
            return upper

        slopes = self.weighted(rows.slopes, span)
        score = np.concatenate([block.cross(s) for block, s in zip(blocks, slopes, strict=True)])
        return float(self.weighted(rows.log_likelihoods, span).sum()), score, information


def crossed(left: Block, weights: Floats, right: Block) -> Floats:
    """X'WZ, for weights of either sign."""
    if len(left.dense) > len(right.dense):
        return crossed(right, weights, left).T
    result = np.empty((left.matrix.width, right.matrix.width))
    result[left.matrix.dense_columns] = right.cross(left.dense * weights).T
    if left.sparse is not None:
        scaled, lines = left.sparse.multiply(weights[:, None]).T, left.matrix.sparse_columns
        result[np.ix_(lines, right.matrix.dense_columns)] = scaled @ right.dense.T
        if right.sparse is not None:
            result[np.ix_(lines, right.matrix.sparse_columns)] = (scaled @ right.sparse).toarray()
    return result


@remembered
def miniature(problem: Problem) -> Problem | None:
    chosen = drawn(set(problem.matrices), lambda span: problem.strata(problem.y[span]))
    return chosen and problem.subset(*chosen)

"""The AIC or BIC of a subset of terms, and which of many moves are worth working out."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.cache import RecentCache
from core.models.families import Family
from core.models.fit import Fit
from core.models.inference.refits import without
from core.models.linear import likelihood_of_squares, weights_term
from core.models.selection.candidates import Candidates, Chosen
from core.progress import stage
from core.stats.convergence import NotConverged
from core.stats.gram import Response
from core.stats.least_squares import fixed_target
from core.stats.links import Link
from core.stats.matrix import Block
from core.stats.subsets import Subsets

SHORTLIST = 4
_REMEMBERED_CELLS = 12_000_000
_MOST_TERMS_IN_FULL, _MOST_CELLS_IN_FULL = 50, 500_000  # beyond them, a GLM's moves are screened


class Verdict(NamedTuple):
    criterion: float  # infinite for a model that cannot be fitted
    rank: int
    separated: bool = False  # every row is predicted perfectly


class Judge(ABC):
    screens = False  # whether `promising` may, rarely, miss the best move

    def __init__(self, candidates: Candidates, family: Family, price: float) -> None:
        self.candidates, self.price, self._family = candidates, price, family
        self._rows = len(candidates.design.sample)
        self._verdicts: dict[Chosen, Verdict] = {}

    @property
    def unfitted(self) -> int:
        return sum(verdict.criterion == math.inf for verdict in self._verdicts.values())

    def verdict(self, chosen: Chosen, near: Chosen | None = None) -> Verdict:
        """`near` has been judged already, and differs little."""
        if chosen not in self._verdicts:
            with stage(0.0, 0.0):  # the search alone knows how far it is
                self._verdicts[chosen] = self._judged(chosen, near)
        return self._verdicts[chosen]

    def promising(self, chosen: Chosen, moves: list[int], most: float) -> list[int]:
        """The best few terms to add or drop, by least squares about the present fit."""
        candidates, columns = self.candidates, self.candidates.columns(chosen)
        changes = [candidates.changed_columns(chosen, columns, at) for at in moves]
        squares, ranks = np.array(self._about(chosen).neighbours(columns, changes)).T
        if self._family.free_dispersion:
            squares = self._rows * np.log(squares)
        order = np.argsort((squares + self.price * ranks).round(7), kind="stable")
        return [moves[at] for at in sorted(order[ranks[order] <= most][:SHORTLIST])]

    def _criterion(self, log_likelihood: float, rank: int) -> float:
        return self.price * (rank + self._family.extra_parameters) - 2 * log_likelihood

    @abstractmethod
    def _judged(self, chosen: Chosen, near: Chosen | None) -> Verdict: ...

    @abstractmethod
    def _about(self, chosen: Chosen) -> Subsets: ...


class LinearJudge(Judge):
    """Needs one pass over the rows, however many subsets it is asked about."""

    def __init__(self, candidates: Candidates, family: Family, price: float) -> None:
        super().__init__(candidates, family, price)
        design = candidates.design
        y = design.less_offset(design.y)
        with stage(0.0, 0.0):
            self._subsets = Subsets(design.matrix, fixed_target(y, design.weights), y.mean())
        self._constant = weights_term(design)

    def _judged(self, chosen: Chosen, near: Chosen | None) -> Verdict:
        squares, rank = self._subsets.solved(self.candidates.columns(chosen))
        likelihood = self._constant + likelihood_of_squares(squares, self._rows)
        return Verdict(self._criterion(likelihood, rank), rank)

    def _about(self, chosen: Chosen) -> Subsets:
        return self._subsets


class GeneralisedJudge(Judge):
    """Fits each subset, starting from a neighbour's coefficients."""

    def __init__(self, candidates: Candidates, family: Family, price: float, link: Link) -> None:
        super().__init__(candidates, family, price)
        terms, self._link = len(candidates.all), link
        self.screens = terms > _MOST_TERMS_IN_FULL or terms * self._rows > _MOST_CELLS_IN_FULL
        self._fits = RecentCache[Fit](_REMEMBERED_CELLS)

    def promising(self, chosen: Chosen, moves: list[int], most: float) -> list[int]:
        if self.screens and len(moves) > SHORTLIST:
            return super().promising(chosen, moves, most)
        return moves

    def _judged(self, chosen: Chosen, near: Chosen | None) -> Verdict:
        try:
            fit = self._fit(chosen, near)
        except NotConverged:
            return Verdict(math.inf, 0)
        assert self._family.log_likelihood is not None
        likelihood = math.inf if fit.is_perfect else self._family.log_likelihood(fit)
        separated = fit.separation is not None and bool(fit.separation.rows.all())
        return Verdict(self._criterion(likelihood, fit.rank), fit.rank, separated)

    def _fit(self, chosen: Chosen, near: Chosen | None = None) -> Fit:
        if fit := self._fits.get(chosen):
            return fit
        start = self._fits.get(near)
        if near is None or start is None or start.separation:
            start = None
        else:
            guess = self._guess(chosen, near, start)
            start = replace(start, solution=replace(start.solution, coefficients=guess))
        design = self.candidates.narrowed(chosen)
        fit = self._family.estimate(design, self._family, self._link, start)
        return self._fits.put(chosen, fit, max(self._rows, 4 * fit.rank**2, 50_000))

    def _guess(self, chosen: Chosen, near: Chosen, fit: Fit) -> Floats:
        """The columns that stay make up for those that go, so that one pass is often enough."""
        before, after = map(self.candidates.ordered_columns, (near, chosen))
        gone = np.flatnonzero(~np.isin(before, after))
        return self._spread(near, without(fit, gone).start)[after]

    def _spread(self, chosen: Chosen, own: Floats) -> Floats:
        """Its coefficients among the columns of all candidates."""
        coefficients = np.zeros(self.candidates.design.matrix.width)
        coefficients[self.candidates.ordered_columns(chosen)] = own
        return coefficients

    def _about(self, chosen: Chosen) -> Subsets:
        """The working response, which makes a move's gain its score or Wald statistic."""
        fit = self._fit(chosen)
        problem, coefficients = fit.overlap, self._spread(chosen, fit.solution.coefficients)

        def target(block: Block) -> Response:
            own = block.times(coefficients)
            eta = own if problem.offset is None else own + problem.offset[block.span]
            residuals, weights = problem.working(eta, self._link.mean(eta), block.span)
            return Response(np.where(weights > 0, own + residuals, 0.0), np.fmax(weights, 0))

        with stage(0.0, 0.0):
            return Subsets(self.candidates.design.matrix, target)

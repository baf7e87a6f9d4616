"""Several training sets of one problem, which are fitted side by side."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, Mask, Rows
from core.stats.glm.problem import Problem
from core.stats.links import IDENTITY


@dataclass(frozen=True, eq=False)
class Sets:
    """The problem has an intercept and its canonical link. Each row lies in one part."""

    problem: Problem
    parts: Ints
    trains: Mask  # for each set, the parts that it is fitted to
    tests: Mask

    @classmethod
    def whole(cls, problem: Problem) -> Sets:
        everything = np.ones((1, 1), dtype=np.bool_)
        return cls(problem, np.zeros(len(problem.y), dtype=np.intp), everything, ~everything)

    def __len__(self) -> int:
        return len(self.trains)

    @property
    def is_linear(self) -> bool:
        return self.problem.link is IDENTITY

    @cached_property
    def part_weights(self) -> Floats:
        return np.bincount(self.parts, self.problem.weights, self.trains.shape[1]).astype(float)

    @cached_property
    def training_shares(self) -> Floats:
        """What turns sums over the parts into each set's means."""
        return self._shares(self.trains)

    @cached_property
    def test_shares(self) -> Floats:
        return self._shares(self.tests)

    def _shares(self, chosen: Mask) -> Floats:
        shares: Floats = chosen / np.maximum(np.dot(chosen, self.part_weights), 1e-300)[:, None]
        return shares

    def row_shares(self, shares: Floats, rows: Rows) -> Floats:
        weights, found = self.problem.weights, shares.take(self.parts[rows], axis=-1)
        return found if weights is None else found * weights[rows]

"""What a mixed model knows of its groups, and what that adds to a prediction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from msgspec import Struct

from core.arrays import Floats, Ints, Mask
from core.data.dataset import Dataset
from core.formula.syntax import Expr, column_names
from core.models.design.blueprint import Blueprint, categories, parameters
from core.models.design.replay import term_columns
from core.models.predicting.packed import Packed
from core.stats.matrix import Matrix


class Tie(Struct, frozen=True):
    """Between groups and those that enclose them, whose errors largely cancel."""

    outer: int  # the place of the enclosing grouping
    partners: tuple[int, ...]
    doubts: Packed  # for each group, the covariance of its effects with its partner's


class Groups(Struct, frozen=True, omit_defaults=True):
    """One grouping. Each group has an effect for each column of the blueprint."""

    label: str
    by: tuple[Expr, ...]
    names: tuple[tuple[str, ...], ...]  # for each of `by`, the level of every group
    blueprint: Blueprint
    origin: tuple[float, ...]
    spread: Packed  # the covariance of the effects among groups
    effects: Packed  # a line for each group, here and below
    doubts: Packed  # their covariance, were the fixed effects known
    shifts: Packed  # how they move with those: for each effect, a line like one of the root's
    ties: tuple[Tie, ...] = ()

    def __post_init__(self) -> None:
        count, size = self.effects.shape
        counts = {count, self.doubts.shape[0], self.shifts.shape[0], *map(len, self.names)}
        counts |= {n for tie in self.ties for n in (len(tie.partners), tie.doubts.shape[0])}
        sizes = {size, len(self.origin), *self.spread.shape, len(parameters(self.blueprint))}
        unnamed = len(self.by) != len(self.names)
        if len(counts) > 1 or len(sizes) > 1 or unnamed or self.doubts.shape[1] != size**2:
            raise ValueError("a model's groups are not as many as their effects")

    @property
    def columns(self) -> tuple[str, ...]:
        return column_names(*self.by)

    def forgotten(self) -> Groups:
        """Without a trace of any one group, so that every group is new to it."""
        effects, doubts, shifts = (
            Packed.of(each.matrix[:0]) for each in (self.effects, self.doubts, self.shifts)
        )
        return Groups(
            self.label, (), (), self.blueprint, self.origin, self.spread, effects, doubts, shifts
        )


@dataclass(frozen=True, eq=False)
class Members:
    """The rows of a table in the groups of one grouping."""

    groups: Groups
    places: Ints  # -1 for a row whose group is new, or is not given
    matrix: Matrix

    @classmethod
    def of(cls, groups: Groups, data: Dataset) -> Members:
        terms, intercept = term_columns(groups.blueprint, data), groups.blueprint.intercept
        matrix = Matrix(terms, intercept, range(data.row_count), np.array(groups.origin))
        return cls(groups, _places(groups, data), matrix)

    @property
    def new(self) -> Mask:
        return self.places < 0

    def effects(self, span: slice) -> Floats:
        effects = self._of_each_row(self.groups.effects, span)
        return np.asarray(np.einsum("qn,nq->n", self._columns(span), effects))

    def errors(self, span: slice, every: Sequence[Members]) -> tuple[Floats, Floats]:
        """What goes with the error of the fixed effects, and the variance of what does not."""
        columns = self._columns(span)
        size, count = columns.shape
        shifts = self._of_each_row(self.groups.shifts, span).reshape(count, size, -1)
        doubts = self._of_each_row(self.groups.doubts, span).reshape(count, size, size)
        doubts[self.places[span] < 0] = self.groups.spread.matrix
        own = np.einsum("qn,nqs,sn->n", columns, doubts, columns)
        for tie in self.groups.ties:
            outer, partners = every[tie.outer], np.append(tie.partners, -1)[self.places[span]]
            between = self._of_each_row(tie.doubts, span).reshape(count, size, -1)
            between[partners != outer.places[span]] = 0.0
            own += 2 * np.einsum("qn,nqs,sn->n", columns, between, outer._columns(span))
        return np.einsum("qn,nqr->rn", columns, shifts), own

    def _columns(self, span: slice) -> Floats:
        return self.matrix.block(span).expanded()

    def _of_each_row(self, table: Packed, span: slice) -> Floats:
        places = self.places[span]
        lines = np.zeros((len(places), table.shape[1]))
        lines[places >= 0] = table.matrix[places[places >= 0]]
        return lines


def _places(groups: Groups, data: Dataset) -> Ints:
    if not groups.by or any(name not in data for name in groups.columns):
        return np.full(data.row_count, -1)
    known, given = [], []
    for learnt, names in zip(groups.by, groups.names, strict=True):
        levels = pd.Index(names).unique()
        codes = levels.get_indexer(pd.Index(names))
        column = categories(learnt, data)
        known.append(codes)
        given.append(np.append(levels.get_indexer(column.levels), -1)[column.values] + 1)
    index = pd.MultiIndex.from_arrays([codes + 1 for codes in known])
    places: Ints = index.get_indexer(pd.MultiIndex.from_arrays(given))
    return places

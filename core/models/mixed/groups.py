"""The groups of a mixed model, and the columns whose coefficients vary between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Column
from core.formula.evaluate import learn
from core.formula.syntax import Call, Expr, spoken
from core.models.design.blueprint import Blueprint, categories, learn_blueprint, parameters
from core.models.design.building import Design, matrix_of
from core.models.spec import Grouping, Part
from core.stats.matrix import Matrix


@dataclass(frozen=True, eq=False)
class Groups:
    grouping: Grouping
    learnt: tuple[Expr, ...]  # for each variable of `grouping.by`
    columns: tuple[Column, ...]  # their levels, in every row of the table
    codes: Ints  # the group of each row in use
    examples: Ints  # for each group, the place of one of its rows in the table
    blueprint: Blueprint  # of the effects
    matrix: Matrix  # their columns, centred only if that leaves the model as it is

    @property
    def count(self) -> int:
        return len(self.examples)

    @property
    def title(self) -> str:
        return title_of(self.grouping)

    @property
    def effects(self) -> list[str]:
        return [parameter.label for parameter in parameters(self.blueprint)]

    @property
    def spoken_effects(self) -> list[str]:
        """Within a sentence."""
        return [
            "the intercept" if each.term is None else f"the slope of {each.label}"
            for each in parameters(self.blueprint)
        ]

    def slope_at(self, place: int) -> Expr | None:
        """The variable behind an effect; None for the intercept."""
        term = parameters(self.blueprint)[place].term
        return None if term is None else self.grouping.slopes[term]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.codes)

    @cached_property
    def keys(self) -> list[list[str]]:
        """For each variable, its level in each group."""
        return [each.levels[each.values[self.examples]].tolist() for each in self.columns]

    @cached_property
    def names(self) -> list[str]:
        return [" / ".join(levels) for levels in zip(*self.keys, strict=True)]

    @cached_property
    def values(self) -> Floats:
        """A row for each effect."""
        return self.matrix.block(slice(None)).expanded()

    def enclosing(self, other: "Groups") -> Ints | None:
        """The other's group that holds each of these, if none of these spans two."""
        found = np.empty(self.count, dtype=np.intp)
        found[self.codes] = other.codes
        return found if np.array_equal(found[self.codes], other.codes) else None


def title_of(grouping: Grouping) -> str:
    return " within ".join(map(spoken, reversed(grouping.by)))


def groups_of(design: Design, grouping: Grouping) -> Groups:
    data, sample = design.data, design.sample
    learnt = tuple(learn(_bare(expr), data, sample.index) for expr in grouping.by)
    columns = tuple(categories(expr, data) for expr in learnt)
    codes = np.zeros(len(sample), dtype=np.intp)
    for expr, column in zip(grouping.by, columns, strict=True):
        own = column.values[sample.index]
        sample.refuse(own < 0, f"{spoken(expr)} has no value in <rows>.")
        codes = _renumbered(codes * len(column.levels) + own)
    examples = np.empty(codes.max() + 1, dtype=np.intp)
    examples[codes] = sample.positions
    part = Part(tuple((slope,) for slope in grouping.slopes), grouping.intercept)
    blueprint = learn_blueprint(design.spec, data, sample, part)
    matrix = matrix_of(blueprint, data, sample)
    matrix = matrix if grouping.correlated else matrix.uncentred()
    return Groups(grouping, learnt, columns, codes, examples, blueprint, matrix)


def _bare(expr: Expr) -> Expr:
    return expr.arguments[0] if isinstance(expr, Call) and expr.function == "factor" else expr


def _renumbered(codes: Ints) -> Ints:
    """In the same order, without the numbers that no row has."""
    if codes.max() > 20 * len(codes):
        return np.unique_inverse(codes).inverse_indices
    present = np.zeros(codes.max() + 1, dtype=np.bool_)
    present[codes] = True
    found: Ints = (np.cumsum(present) - 1)[codes]
    return found

"""The terms to choose among: their columns, and which of them rest on which."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from msgspec import structs

from core.arrays import Ints
from core.formula.forms import power_base
from core.formula.syntax import Expr, Name, column_names
from core.models.design.blueprint import Factor
from core.models.design.building import Design
from core.models.design.filling import indicator_names
from core.models.spec import Term

Chosen = frozenset[int]
"""Positions among the design's terms. Indicators are not named: they go with their columns."""


class Candidates:
    def __init__(self, design: Design) -> None:
        self.design = design
        terms, fills = design.spec.main.terms, design.blueprint.fills
        places = {name: terms.index((Name(name),)) for name in indicator_names(fills)}
        indicators = {fill.column: places[fill.indicator] for fill in fills if fill.indicator}
        self.all: Chosen = frozenset(range(len(terms))) - set(places.values())
        self._brings = {
            at: {at, *(indicators[n] for n in column_names(*terms[at]) if n in indicators)}
            for at in self.all
        }
        spans = design.matrix.spans
        self.columns_of = {
            at: {column for each in self._brings[at] for column in spans[each]} for at in self.all
        }
        self._holding: dict[Expr, list[int]] = defaultdict(list)
        for at in sorted(self.all):
            for variable in terms[at]:
                self._holding[variable].append(at)
        self.needs = {at: self._margins(at) | self._covers(at) for at in self.all}

    def terms(self, chosen: Chosen) -> tuple[Term, ...]:
        return tuple(self.design.spec.main.terms[at] for at in sorted(chosen))

    def columns(self, chosen: Iterable[int]) -> set[int]:
        """Those of the design, but for the intercept."""
        return set().union(*(self.columns_of[at] for at in chosen))

    def changed_columns(self, chosen: Chosen, columns: set[int], term: int) -> set[int]:
        """Those that come or go with the term. `columns` are those of `chosen`."""
        if term not in chosen:
            return self.columns_of[term] - columns
        if len(self._brings[term]) == 1:
            return self.columns_of[term]
        return columns - self.columns(chosen - {term})

    def ordered_columns(self, chosen: Chosen) -> Ints:
        return np.array([0, *sorted(self.columns(chosen))])

    def addable(self, chosen: Chosen) -> list[int]:
        return [at for at in sorted(self.all - chosen) if self.needs[at] <= chosen]

    def droppable(self, chosen: Chosen) -> list[int]:
        """The last first, so that of two redundant terms it is the later that goes."""
        return sorted(chosen.difference(*(self.needs[at] for at in chosen)), reverse=True)

    def resting_on(self, term: int, among: Chosen) -> Chosen:
        """The term, and all that cannot stay without it."""
        found = {term}
        while more := {at for at in among - found if self.needs[at] & found}:
            found |= more
        return frozenset(found)

    def narrowed(self, chosen: Chosen) -> Design:
        """The design with only these terms, on the same rows."""
        design = self.design
        kept = sorted(set().union(*(self._brings[at] for at in chosen)))
        main = structs.replace(design.spec.main, terms=self.terms(frozenset(kept)))
        coded = tuple(design.blueprint.terms[at] for at in kept)
        matrix = replace(
            design.matrix,
            terms=tuple(design.matrix.terms[at] for at in kept),
            origin=design.matrix.origin[self.ordered_columns(chosen)],
        )
        return replace(
            design,
            spec=structs.replace(design.spec, main=main),
            blueprint=structs.replace(design.blueprint, terms=coded),
            matrix=matrix,
        )

    def _margins(self, at: int) -> Chosen:
        """Main effects and lower interactions, and x beneath its powers."""
        terms = self.design.spec.main.terms
        within = {*terms[at], *map(power_base, terms[at])}
        near = {other for variable in within for other in self._holding[variable]} - {at}
        return frozenset(
            other
            for other in near
            if within.issuperset(terms[other]) and len(terms[other]) <= len(terms[at])
        )

    def _covers(self, at: int) -> Chosen:
        """In a:b + a:c, it is the first that lets c do without a column for its first level."""
        terms, found = self.design.spec.main.terms, set()
        for variable in self.design.blueprint.terms[at]:
            margin = set(terms[at]) - {variable.expr}
            if margin and isinstance(variable, Factor) and variable.contrasted:
                near = self._holding[next(iter(margin))]
                found.add(next(other for other in near if margin.issubset(terms[other])))
        return frozenset(found)

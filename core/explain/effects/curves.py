"""Which curves are wanted, once the choices that no longer apply are set aside."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from msgspec import structs

from core.arrays import Floats
from core.data.dataset import Column
from core.data.values import joined, taken, value_names
from core.errors import UserError
from core.formula.evaluate import as_numbers
from core.formula.syntax import column_names
from core.models.design.cases import level_totals
from core.models.fit import Fit
from core.models.inference.delta import Derived
from core.models.predicting.margins import averaged, bounded, crossed
from core.models.predicting.parts import estimated
from core.models.predicting.predictors import Predictor, predictors
from core.models.predicting.scales import Scale, zero_scale
from core.models.predicting.transformed import model_scale, natural_scale
from core.options import Model

MOST_SERIES = 6
_MOST_DRAWN_LEVELS = 7  # as many as there are colours
_MOST_INTERACTIONS = 6
_MOST_PREDICTORS = 24


@dataclass(frozen=True, eq=False)
class Series:
    """The values of a second predictor at which a first is looked at."""

    predictor: Predictor
    values: Column
    names: list[str]
    places: Sequence[int] = ()  # among the predictor's levels, if it has any


class Strand(NamedTuple):
    """One line of a curve."""

    output: int  # of the scale
    at: int  # the place in the series
    rows: slice  # of `Curve.linear`


@dataclass(frozen=True, eq=False)
class Curve:
    subject: Subject
    predictor: Predictor
    by: Series | None = None

    @property
    def title(self) -> str:
        return self.predictor.name + (f" by {self.by.predictor.name}" if self.by else "")

    @cached_property
    def spans(self) -> Floats | None:
        """Where the series are groups of rows, the lowest and highest value that each has."""
        if self.predictor.levels or not (self.by and self.by.places):
            return None
        return self.predictor.ranges_by(self.by.predictor, self.by.places)

    @cached_property
    def grid(self) -> Column:
        grid = self.predictor.grid
        if self.spans is None:
            return grid
        return self.predictor.at(np.union1d(as_numbers(grid), self.spans))

    @cached_property
    def linear(self) -> Derived:
        """What the scale takes: along the grid, one strand after another."""
        settings = crossed(self.grid, self.by.values) if self.by else [self.grid]
        fit = self.subject.fit
        return bounded(fit, averaged(fit, self.subject.scale, *settings))

    @cached_property
    def heights(self) -> Floats:
        """Lines of estimates, low limits and high limits."""
        subject = self.subject
        found = estimated(subject.fit, self.linear)
        return np.array(subject.scale.with_limits(found, subject.model.level))

    @property
    def series_count(self) -> int:
        return len(self.by.names) if self.by else 1

    @property
    def strands(self) -> list[Strand]:
        size = len(self.grid.values)
        pairs = product(range(self.subject.scale.outputs), range(self.series_count))
        return [Strand(*pair, slice(i * size, (i + 1) * size)) for i, pair in enumerate(pairs)]


@dataclass(frozen=True, eq=False)
class Subject:
    model: Model
    fit: Fit
    fixed_scale: Scale | None = None  # in place of the user's choice

    def choosing(self, **changes: object) -> Model:
        return structs.replace(self.model, effects=structs.replace(self.model.effects, **changes))

    @property
    def has_effects(self) -> bool:
        return bool(self.predictors) and not (self.fit.separation and self.fit.separation.complete)

    @cached_property
    def predictors(self) -> list[Predictor]:
        return [predictors(self.fit)[name] for name in self.fit.spec.predictors]

    @cached_property
    def answers(self) -> dict[str, Scale]:
        """What the model predicts, by its name in the options."""
        whole, zero = natural_scale(self.fit), zero_scale(self.fit)
        each = {level: whole.only(place) for place, level in enumerate(whole.levels)}
        return {"": whole} | each | ({"0": zero} if zero else {})

    @cached_property
    def scale(self) -> Scale:
        options = self.model.effects
        own = model_scale(self.fit) if options.model_scale else None
        return self.fixed_scale or own or self.answers.get(options.answer, self.answers[""])

    @cached_property
    def drawn_outputs(self) -> list[int]:
        """Of many levels of the outcome, the commonest."""
        if self.scale.outputs <= _MOST_DRAWN_LEVELS:
            return list(range(self.scale.outputs))
        sizes = level_totals(self.fit.design)
        return sorted(np.argsort(-sizes, kind="stable")[:_MOST_DRAWN_LEVELS].tolist())

    @cached_property
    def focus(self) -> Predictor | None:
        if len(self.predictors) == 1:
            return self.predictors[0]
        return self._named(self.model.effects.predictor)

    @cached_property
    def curves(self) -> list[Curve]:
        """For one predictor, or else for each interaction and then for each predictor."""
        if focus := self.focus:
            by = self._named(self.model.effects.by)
            series = _series(by, self.model.effects.at) if by and by is not focus else None
            return [Curve(self, focus, series)]
        pairs = self.interactions[:_MOST_INTERACTIONS]
        curves = [Curve(self, predictor, _series(by)) for predictor, by in pairs]
        return curves + [Curve(self, predictor) for predictor in self.predictors[:_MOST_PREDICTORS]]

    @cached_property
    def interactions(self) -> list[tuple[Predictor, Predictor]]:
        """The one with more values comes first, to go along the axis."""
        pairs: dict[frozenset[str], tuple[Predictor, Predictor]] = {}
        for term in (term for part in self.fit.spec.parts for term in part.terms):
            for names in combinations(column_names(*term), 2):
                first, second = sorted(
                    (predictors(self.fit)[name] for name in names),
                    key=lambda each: -len(each.levels.names) if each.levels else -np.inf,
                )
                pairs.setdefault(frozenset(names), (first, second))
        return list(pairs.values())

    def partners(self, predictor: Predictor) -> list[Predictor]:
        pairs = (pair for pair in self.interactions if predictor in pair)
        return [other for pair in pairs for other in pair if other is not predictor]

    def _named(self, name: str | None) -> Predictor | None:
        return next((each for each in self.predictors if each.name == name), None)


def _series(by: Predictor, typed: tuple[str, ...] = ()) -> Series:
    chosen = []
    for text in typed[:MOST_SERIES]:
        with suppress(UserError):
            chosen.append(by.read(text))
    values = joined(chosen) if chosen else None
    if levels := by.levels:
        places = np.argsort(-levels.counts, kind="stable")[:MOST_SERIES]
        if values and len(wanted := np.flatnonzero(np.isin(levels.values.values, values.values))):
            places = wanted
        places.sort()
        names = [levels.names[place] for place in places]
        return Series(by, taken(levels.values, places), names, places.tolist())
    if values is None:
        values = joined([by.typical, by.at(by.bulk)])
    values = taken(values, np.unique(values.values, return_index=True)[1])
    return Series(by, values, value_names(values))

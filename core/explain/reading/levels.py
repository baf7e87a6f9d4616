"""The coefficients of an ordinal or a multinomial model in plain words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest

from core.arrays import Mask
from core.explain.reading import shown_first
from core.explain.reading.outcome import Difference, Wording
from core.explain.reading.terms import term_sentences
from core.models.levels.fit import LevelFit
from core.options import Model
from core.report.blocks import Block
from core.report.formatting import number


@dataclass(frozen=True)
class _LevelWording(Wording):
    comparison: str  # completes "the odds ..."

    @cached_property
    def _subject(self) -> str:
        if self.speaks_of_odds:
            return f"the odds {self.comparison}"
        return f"the {self.fit.link.name} score behind {self.fit.design.outcome_name}"

    def fitted_is(self, linear: float) -> str:
        return f"{self._subject} are {number(math.exp(min(linear, 700)), 3)}"

    def _example(self, difference: Difference, compared: Mask | None) -> str:
        return ""  # the plots of probabilities serve for that


def level_reading(fit: LevelFit, model: Model) -> Iterator[Block]:
    name, (first, *later) = fit.design.outcome_name, fit.levels
    comparisons = [f"that {name} is {level} and not {first}" for level in later]
    if fit.family.ordered:
        comparisons = [f"of a higher level of {name}"]
    wordings = [
        _LevelWording(part, model, x) for part, x in zip(fit.parts, comparisons, strict=False)
    ]
    by_term = zip_longest(*map(term_sentences, wordings))
    sentences = list(dict.fromkeys(filter(None, chain.from_iterable(by_term))))
    yield from shown_first(sentences, wordings[0] if sentences else None)

"""A model's tables in plain words: in the user's names, as association and never as cause."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from core.explain.reading.intercept import intercept_sentence
from core.explain.reading.outcome import Wording
from core.explain.reading.terms import term_sentences
from core.models.fit import Fit
from core.options import Model
from core.report.blocks import Block, Section, Text

_SHOWN = 3


def coefficient_reading(fit: Fit, model: Model) -> Iterator[Block]:
    wording = Wording(fit, model)
    sentences = term_sentences(wording)
    first = list(islice(sentences, 1))  # which can be shown before the rest are worked out
    every = chain(first, sentences, intercept_sentence(wording))
    return shown_first(every, wording if first else None)


def shown_first(sentences: Iterable[str], cautioned: Wording | None) -> Iterator[Block]:
    """The first few, a caution if any is about a term, and the rest folded away."""
    unread = iter(sentences)
    yield from map(Text, islice(unread, _SHOWN))
    if cautioned:
        yield Text(_caution(cautioned), "caption")
    if rest := list(unread):
        yield Section("The rest in plain words", list(map(Text, rest)))


def _caution(wording: Wording) -> str:
    several = len(wording.fit.spec.main.predictors) > 1
    alike = "Each compares rows that are alike in the other predictors. " * several
    odds = " A ratio of odds is not a ratio of probabilities." * wording.speaks_of_odds
    return f"{alike}Association alone does not show cause.{odds}"

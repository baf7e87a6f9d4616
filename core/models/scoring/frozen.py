"""A named version of a model: all that scoring needs, as plain data that holds no row."""

from __future__ import annotations

from msgspec import Struct

from core.data.dataset import Kind
from core.data.source import ImportOptions
from core.data.steps import Learnt
from core.models.predicting.equation import Equation
from core.report.blocks import Format


class Distribution(Struct, frozen=True, omit_defaults=True):
    """How the training rows fell into classes. A quantity has `edges`, and others `levels`."""

    name: str
    counts: tuple[int, ...]  # the last is for what lies above every edge, or is no listed level
    missing: int
    edges: tuple[float, ...] | None = None  # each belongs to the class below it
    levels: tuple[str, ...] = ()
    dates: bool = False

    def __post_init__(self) -> None:
        if len(self.counts) != len(self.edges or self.levels) + 1:
            raise ValueError("a distribution's counts are not as many as its classes")


class Fact(Struct, frozen=True, omit_defaults=True, tag="fact"):
    """One line of a model card."""

    topic: str
    text: str
    shareable: str | None = None  # said instead in a copy without rows; "" leaves the line out


class KeptField(Struct, frozen=True):
    key: str
    heading: str
    format: Format
    cells: tuple[float | str | None, ...]
    absent: str  # why None stands among numbers
    help: str = ""
    shares: tuple[int, ...] = ()  # the cells that cannot exceed 1, where others can


class KeptTable(Struct, frozen=True, tag="table"):
    name: str
    title: str
    fields: tuple[KeptField, ...]
    notes: tuple[str, ...]
    record: bool
    shareable: bool = True


class Chapter(Struct, frozen=True):
    title: str
    items: tuple[Fact | KeptTable, ...]


Card = tuple[Chapter, ...]


class Reading(Struct, frozen=True):
    """How the training file was read, and so how a new one is."""

    options: ImportOptions
    decisions: tuple[str, ...]
    columns: tuple[tuple[str, Kind], ...]  # of the file, that the steps and the model draw on


class Frozen(Struct, frozen=True, cache_hash=True):
    name: str
    reading: Reading
    steps: tuple[Learnt, ...]  # those behind the predictors and the outcome
    equation: Equation
    reversible: bool  # a transformed outcome can be put back into its own units
    threshold: float | None  # for a model of events; above 1 if nobody is flagged
    average_parts: tuple[float, ...]  # of each term of each linear predictor, in training
    predictors: tuple[Distribution, ...]
    score: Distribution
    card: Card = ()
    when: str = ""
    further_scores: tuple[Distribution, ...] = ()  # for the outcome's levels after the first

    @property
    def scores(self) -> tuple[Distribution, ...]:
        return (self.score, *self.further_scores)

"""Everything that the user has decided, and the record of what was done with it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count

from msgspec import Struct, structs

from core.data.source import Source
from core.data.steps import Step
from core.options import Analysis, Model
from core.project.record import Event, Record
from core.report.style import STANDARD, Style


class Entry(Struct, frozen=True, omit_defaults=True):
    """One tab of the window."""

    id: int
    name: str
    analysis: Analysis
    notes: str = ""


class Piece(Struct, frozen=True, omit_defaults=True):
    """One section of the exported report: a tab of an entry, its rows, or a note of the user's."""

    part: str  # a view's name, "rows" or "note"
    entry: int | None = None
    included: bool = True
    text: str = ""  # of a note


class Outline(Struct, frozen=True, omit_defaults=True):
    """What the user has settled about the exported report."""

    pieces: tuple[Piece, ...] = ()  # in order; any others take their usual places
    title: str = ""
    figures: bool = True
    detail: bool = True  # what is folded on screen


_USUAL_OUTLINE = Outline()
NO_RECORD = Record()


@dataclass(frozen=True)
class Recipe:
    """All that decides the prepared data. Filters and exclusions are steps too."""

    source: Source
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Document:
    recipe: Recipe
    entries: tuple[Entry, ...] = ()
    style: Style = STANDARD
    outline: Outline = _USUAL_OUTLINE
    record: Record = NO_RECORD  # all else can be undone

    def entry(self, entry_id: int | None) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == entry_id), None)

    def with_steps(self, *steps: Step) -> Document:
        return replace(self, recipe=replace(self.recipe, steps=steps))

    def with_entry(self, changed: Entry) -> Document:
        entries = tuple(changed if entry.id == changed.id else entry for entry in self.entries)
        return replace(self, entries=entries)

    def with_analysis(self, entry: Entry, analysis: Analysis) -> Document:
        return self.with_entry(structs.replace(entry, analysis=analysis))

    def with_analyses(self, analyses: Mapping[int, Analysis]) -> Document:
        entries = (
            structs.replace(entry, analysis=analyses.get(entry.id, entry.analysis))
            for entry in self.entries
        )
        return replace(self, entries=tuple(entries))

    def without_blank_for(self, analysis: Analysis) -> Document:
        """The empty model that new data starts with gives way to the first that is ready-made."""
        first = self.entries[0] if self.entries else None
        ready = isinstance(analysis, Model) and analysis.spec.outcome is not None
        if ready and first and first == Entry(first.id, "Model 1", Model()):
            return self.without(first.id)
        return self

    def adding(self, analysis: Analysis) -> Document:
        """The new entry comes last, named after its kind: "Model 2"."""
        taken = {entry.name for entry in self.entries}
        names = (f"{type(analysis).__name__} {number}" for number in count(1))
        name = next(name for name in names if name not in taken)
        new_id = max((entry.id for entry in self.entries), default=0) + 1
        return replace(self, entries=(*self.entries, Entry(new_id, name, analysis)))

    def recording(self, event: Event) -> Document:
        return replace(self, record=self.record.adding(event))

    def without(self, entry_id: int) -> Document:
        entries = tuple(entry for entry in self.entries if entry.id != entry_id)
        pieces = tuple(piece for piece in self.outline.pieces if piece.entry != entry_id)
        return replace(self, entries=entries, outline=structs.replace(self.outline, pieces=pieces))

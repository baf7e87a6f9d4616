"""Everything that the user has decided, and no results. Undo is a stack of these."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import count

from msgspec import Struct, structs

from core.data.source import Source
from core.data.steps import Step
from core.options import Analysis


class Entry(Struct, frozen=True, omit_defaults=True):
    """One tab of the window."""

    id: int
    name: str
    analysis: Analysis
    notes: str = ""


@dataclass(frozen=True)
class Recipe:
    """All that decides the prepared data. Filters and exclusions are steps too."""

    source: Source
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Document:
    recipe: Recipe
    entries: tuple[Entry, ...] = ()

    def entry(self, entry_id: int | None) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == entry_id), None)

    def with_steps(self, *steps: Step) -> Document:
        return replace(self, recipe=replace(self.recipe, steps=steps))

    def with_entry(self, changed: Entry) -> Document:
        entries = tuple(changed if entry.id == changed.id else entry for entry in self.entries)
        return replace(self, entries=entries)

    def with_analysis(self, entry: Entry, analysis: Analysis) -> Document:
        return self.with_entry(structs.replace(entry, analysis=analysis))

    def adding(self, analysis: Analysis) -> Document:
        """The new entry comes last, named after its kind: "Model 2"."""
        taken = {entry.name for entry in self.entries}
        names = (f"{type(analysis).__name__} {number}" for number in count(1))
        name = next(name for name in names if name not in taken)
        new_id = max((entry.id for entry in self.entries), default=0) + 1
        return replace(self, entries=(*self.entries, Entry(new_id, name, analysis)))

    def without(self, entry_id: int) -> Document:
        return replace(self, entries=tuple(e for e in self.entries if e.id != entry_id))

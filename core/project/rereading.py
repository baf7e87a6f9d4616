"""Reading the same file in another way, with entries and exclusions staying on their rows."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from core.arrays import Ints
from core.data.reading import read_from, read_table
from core.data.source import ImportOptions, Source
from core.data.steps import (
    AddNumbers,
    CorrectCells,
    ExcludeRows,
    PutAside,
    Records,
    Step,
    origin_of,
)
from core.data.steps.records import Origin
from core.data.steps.row_index import row_index
from core.progress import stage
from core.project.document import Document, Recipe
from core.project.replacing import pinned_steps


@dataclass(frozen=True, eq=False)
class Rereading:
    source: Source
    new_rows: Ints | None  # for each earlier row, or -1; None if this is another part of the file

    def onto(self, document: Document) -> Document:
        """Another reading changes the rows' fingerprints, so the steps are given the new ones."""
        steps, new_rows = pinned_steps(document.recipe), self.new_rows
        if new_rows is not None:
            old, new = origin_of(document.recipe.source.data, steps), Origin(self.source.data)
            steps = _with_records(steps, lambda records: records.carried(old, new, new_rows))
        return replace(document, recipe=Recipe(self.source, steps))


def reread(earlier: Source, options: ImportOptions) -> Rereading | None:
    """None if the file has changed since, for other data must not come in unasked."""
    origin = read_from(earlier)
    with stage(0, 0.5):
        source = read_table(origin, options)
    with stage(0.5, 1):
        again = read_table(origin, earlier.options)
    if not _hold_the_same(earlier, again):
        return None
    if _table_chosen_by(options) != _table_chosen_by(earlier.options):
        return Rereading(source, None)
    row_index(source.data)  # here, and not on the thread that puts the steps onto it
    old, new = again.file_rows, source.file_rows
    assert old is not None and new is not None
    places = np.searchsorted(new[:-1], old)
    return Rereading(source, np.where(new[places] == old, places, -1))


def _hold_the_same(first: Source, second: Source) -> bool:
    one, other = row_index(first.data), row_index(second.data)
    return np.array_equal(one.fingerprints[one.groups], other.fingerprints[other.groups])


def _table_chosen_by(options: ImportOptions) -> tuple[object, ...]:
    """What decides which cells a row of the file stands for."""
    columns = re.sub("[^A-Z]", "", (options.cell_range or "").upper())
    return options.sheet, options.separator, options.plain_quotes, columns


def _with_records(steps: Sequence[Step], change: Callable[[Records], Records]) -> tuple[Step, ...]:
    def changed(step: Step) -> Step:
        if isinstance(step, ExcludeRows | AddNumbers | PutAside) and step.records is not None:
            return structs.replace(step, records=change(step.records))
        if isinstance(step, CorrectCells):
            entries = (structs.replace(c, records=change(c.records)) for c in step.corrections)
            return CorrectCells(tuple(entries))
        return step

    return tuple(map(changed, steps))

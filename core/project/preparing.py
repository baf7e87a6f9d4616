"""Edits to the list of steps. Each raises UserError rather than leave two columns one name."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import count

from core.data.steps import CorrectCells, MissingCodes, Rename, Step
from core.project.document import Document
from core.project.renaming import Placed, namings, restepped


def add_step(document: Document, step: Step) -> Document:
    """Last, except that missing codes go ahead of whatever was worked out from their column."""
    position = len(document.recipe.steps)
    if isinstance(step, MissingCodes):
        position = mending_places(document.recipe.steps, step.column).stop - 1
    return insert_step(document, position, step)


def insert_step(document: Document, position: int, step: Step) -> Document:
    placed = _placed(document)
    placed.insert(position, (None, step))
    return restepped(document, placed)


def replace_step(document: Document, position: int, step: Step) -> Document:
    placed = _placed(document)
    placed[position] = (position, step)
    return restepped(document, placed)


def remove_step(document: Document, position: int) -> Document:
    placed = _placed(document)
    del placed[position]
    return restepped(document, placed)


def move_step(document: Document, position: int, destination: int) -> Document:
    placed = _placed(document)
    placed.insert(destination, placed.pop(position))
    return restepped(document, placed)


def prepared_names(document: Document) -> tuple[str, ...]:
    """The prepared table's columns, found without preparing it."""
    return tuple(namings(document)[-1].columns)


def unused_name(wanted: str, taken: Collection[str]) -> str:
    names = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def mending_places(steps: Sequence[Step], name: str) -> range:
    """Where a column can be mended: once it is as the user sees it, and before it is used."""
    first_use = len(steps)
    for position in reversed(range(len(steps))):
        step = steps[position]
        if isinstance(step, Rename):
            name = step.column if step.to == name else name
        elif isinstance(step, CorrectCells):
            continue
        elif step.new_name == name or name in step.alters:
            return range(position + 1, first_use + 1)
        elif name in step.reads:
            first_use = position
    return range(first_use + 1)


def _placed(document: Document) -> list[Placed]:
    return list(enumerate(document.recipe.steps))

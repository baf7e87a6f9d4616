"""Keeping later steps and analyses on the same columns and levels while their names change."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.data.steps import Cut, DeleteColumn, EditLevels, Rename, Step
from core.errors import UserError
from core.project.document import Document
from core.project.stored_names import Stored, renamed

Identity = str | int  # a column's name in the source, or the place of the step that made it

_UNNAMED = "\0"

Placed = tuple[int | None, Step]
"""A step with the position that it had, whose names it uses. None is a new step, in final names."""


class Naming:
    """What the columns and their levels are called at one point in a list of steps."""

    def __init__(
        self, columns: Mapping[str, Identity], edits: Sequence[tuple[Identity, EditLevels]] = ()
    ) -> None:
        self.columns = dict(columns)
        self.edits = tuple(edits)

    def after(self, step: Step, identity: int) -> Naming:
        if isinstance(step, EditLevels) and step.column in self.columns:
            return Naming(self.columns, (*self.edits, (self.columns[step.column], step)))
        if isinstance(step, DeleteColumn):
            return Naming({n: i for n, i in self.columns.items() if n != step.column}, self.edits)
        if step.new_name is None or step.new_name in self.columns:
            return self
        if isinstance(step, Rename):
            columns = {step.to if n == step.column else n: i for n, i in self.columns.items()}
            return Naming(columns, self.edits)
        named = [(identity, _group_names(step))] if isinstance(step, Cut) else []
        return Naming({**self.columns, step.new_name: identity}, (*self.edits, *named))

    def translated(self, value: Stored, new: Naming) -> Stored:
        """A value that uses this naming, put into the new one."""
        called = {identity: name for name, identity in new.columns.items()}
        names = {n: called[i] for n, i in self.columns.items() if called.get(i, n) != n}
        if not names and self.edits == new.edits:
            return value

        def relevel(column: str, level: str) -> str:
            identity = self.columns.get(column)
            return _followed(level, self._edits_of(identity), new._edits_of(identity))

        return renamed(value, names, relevel)

    def _edits_of(self, identity: Identity | None) -> list[EditLevels]:
        return [step for edited, step in self.edits if edited == identity]


def namings(document: Document) -> list[Naming]:
    """Before each step, and then after the last."""
    found = [Naming({name: name for name in document.recipe.source.data.names})]
    for position, step in enumerate(document.recipe.steps):
        found.append(found[-1].after(step, position))
    return found


def restepped(document: Document, placed: Sequence[Placed]) -> Document:
    """The document with these steps, and with all that names a column or a level following it."""
    old = namings(document)
    naming, steps = old[0], []
    for index, (was, step) in enumerate(placed):
        before = old[-1 if was is None else was]
        step = before.translated(step, naming)
        clashed = was is not None and document.recipe.steps[was].new_name in before.columns
        if step.new_name in naming.columns and not clashed:
            raise UserError(
                f"Two columns would be named “{step.new_name}”. Give one of them another name."
            )
        steps.append(step)
        naming = naming.after(step, len(old) + index if was is None else was)
    entries = tuple(old[-1].translated(entry, naming) for entry in document.entries)
    return replace(document.with_steps(*steps), entries=entries)


def _group_names(cut: Cut) -> EditLevels:
    """A cut names its groups, which stay the same groups for as long as there are as many."""
    names = cut.level_names
    places = (f"{_UNNAMED}{place} of {len(names)}" for place in range(len(names)))
    return EditLevels(cut.name, tuple((n, (p,)) for n, p in zip(names, places, strict=True)))


def _followed(level: str, old: list[EditLevels], new: list[EditLevels]) -> str:
    """Back through the old edits to the source's levels, and forward through the new ones.

    A level that has been split keeps its name, so whatever chose it is refused, not redirected.
    """
    while old and new and old[0].merges == new[0].merges:
        old, new = old[1:], new[1:]
    levels = {level}
    for step in reversed(old):
        members = dict(step.merges)
        levels = {source for name in levels for source in members.get(name, (name,))}
    for step in new:
        new_names = step.new_names
        levels = {new_names.get(name, name) for name in levels}
    followed = levels.pop()
    return level if levels or followed.startswith(_UNNAMED) else followed

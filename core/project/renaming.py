"""Keeping later steps and analyses on the same columns and levels while their names change."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, repeat
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from msgspec import Struct, structs

from core.data.steps import Correction, Cut, DeleteColumn, EditLevels, MissingCodes, Rename, Step
from core.errors import UserError
from core.formula.syntax import Call, Expr, Name, Number, String, written
from core.models.spec import ModelSpec
from core.names import ColumnName
from core.options.results import Hypothesis
from core.project.document import Document

Stored = TypeVar("Stored")
Relevel = Callable[[str, str], str]  # a column's name and one of its levels -> the level's new name
Identity = str | int  # a column's name in the source, or the place of the step that made it

_UNNAMED = "\0"
_DEFAULT_EVENTS = ("1", "true", "True", "TRUE", "yes", "Yes", "YES")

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


def renamed(value: Stored, names: Mapping[str, str], relevel: Relevel, hint: Any = None) -> Stored:
    """Rewrites every field typed ColumnName, however deep, and the levels that go with them."""
    result: Any = value
    if isinstance(value, str):
        result = names.get(value, value) if ColumnName in _alternatives(hint) else value
    elif isinstance(value, tuple):
        items = zip(value, _item_hints(hint), strict=False)
        result = tuple(renamed(item, names, relevel, item_hint) for item, item_hint in items)
    elif isinstance(value, Struct):
        record = _with_levels(value, relevel)
        fields = {
            field: renamed(getattr(record, field), names, relevel, field_hint)
            for field, field_hint in _field_hints(type(value)).items()
        }
        result = structs.replace(record, **fields)
    return value if result == value else result


def named_columns(value: object, hint: Any = None) -> Iterator[str]:
    """Every field typed ColumnName, however deep."""
    if isinstance(value, str) and ColumnName in _alternatives(hint):
        yield value
    elif isinstance(value, tuple):
        for item, item_hint in zip(value, _item_hints(hint), strict=False):
            yield from named_columns(item, item_hint)
    elif isinstance(value, Struct):
        for field, field_hint in _field_hints(type(value)).items():
            yield from named_columns(getattr(value, field), field_hint)


def _with_levels(record: Struct, relevel: Relevel) -> Struct:
    """The records that hold the name of a level, each beside the column that it belongs to."""

    def each(column: str, levels: Sequence[str]) -> tuple[str, ...]:
        new = {level: relevel(column, level) for level in set(levels)}
        return tuple(new[level] for level in levels)

    def literal(column: str, expr: Expr) -> Expr:
        if isinstance(expr, Call) and expr.function == "c":
            return Call("c", tuple(literal(column, member) for member in expr.arguments))
        if not isinstance(expr, String | Number):
            return expr
        level = expr.value if isinstance(expr, String) else written(expr)
        return expr if (new := relevel(column, level)) == level else String(new)

    match record:
        case ModelSpec(outcome=outcome, references=references, event=event):
            if isinstance(outcome, Name):
                event = _followed_event(record, partial(relevel, outcome.name))
            references = tuple((name, relevel(name, level)) for name, level in references)
            return structs.replace(record, references=references, event=event)
        case Call(
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "%in%", (Name(name), _) | (_, Name(name))
        ):
            return Call(record.function, tuple(literal(name, side) for side in record.arguments))
        case Hypothesis(term=term, labels=labels):
            followed = (
                relevel(variable.name, label) if label and isinstance(variable, Name) else label
                for variable, label in zip(term, labels, strict=False)
            )
            return structs.replace(record, labels=tuple(followed))
        case MissingCodes(column=column, codes=codes):
            return structs.replace(record, codes=each(column, codes))
        case Correction(column=column, texts=texts):
            return structs.replace(record, texts=each(column, texts))
        case EditLevels(column=column, merges=merges, order=order):
            made = {new for new, _ in merges}
            return structs.replace(
                record,
                merges=tuple((new, each(column, olds)) for new, olds in merges),
                order=tuple(name if name in made else relevel(column, name) for name in order),
            )
    return record


def _followed_event(spec: ModelSpec, relevel: Callable[[str], str]) -> str | None:
    """An event that went without saying has to be said once it is no longer called "yes"."""
    from core.models.family_choice import family_of  # scipy loads with the first model

    if spec.event is not None:
        return relevel(spec.event)
    if spec.trials or not family_of(spec).takes_event:
        return None
    return next((new for old in _DEFAULT_EVENTS if (new := relevel(old)) != old), None)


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


@cache
def _field_hints(record: type[Struct]) -> dict[str, Any]:
    hints = get_type_hints(record, include_extras=True)
    return {field: hints[field] for field in record.__struct_fields__}


def _alternatives(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _item_hints(hint: Any) -> Iterator[Any]:
    items = next((get_args(one) for one in _alternatives(hint) if get_origin(one) is tuple), ())
    return repeat(items[0]) if items[1:] == (...,) else chain(items, repeat(None))

"""Finding and rewriting the names of columns and levels, anywhere in a stored record."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, repeat
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from msgspec import Struct, structs

from core.data.steps import Correction, EditLevels, MissingCodes
from core.formula.syntax import Call, Expr, Name, Number, String, written
from core.models.spec import ModelSpec
from core.names import ColumnName
from core.options.results import Hypothesis

Stored = TypeVar("Stored")
Relevel = Callable[[str, str], str]  # a column's name and one of its levels -> the level's new name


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
        case ModelSpec(outcome=outcome, references=references, event=event, order=order):
            if isinstance(outcome, Name):
                event = _followed_event(record, partial(relevel, outcome.name))
                order = tuple(dict.fromkeys(each(outcome.name, order)))  # levels may have merged
            references = tuple((name, relevel(name, level)) for name, level in references)
            return structs.replace(record, references=references, event=event, order=order)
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
    from core.models.outcome import EVENT_WORDS

    if spec.event is not None:
        return relevel(spec.event)
    if spec.trials or not family_of(spec).takes_event:
        return None
    spellings = (spell(word) for word in EVENT_WORDS for spell in (str.lower, str.title, str.upper))
    return next((new for old in spellings if (new := relevel(old)) != old), None)


@cache
def _field_hints(record: type[Struct]) -> dict[str, Any]:
    hints = get_type_hints(record, include_extras=True)
    return {field: hints[field] for field in record.__struct_fields__}


def _alternatives(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _item_hints(hint: Any) -> Iterator[Any]:
    items = next((get_args(one) for one in _alternatives(hint) if get_origin(one) is tuple), ())
    return repeat(items[0]) if items[1:] == (...,) else chain(items, repeat(None))

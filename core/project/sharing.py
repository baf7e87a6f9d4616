"""A frozen model as a project without rows, so that it can be shared without its people."""

from itertools import compress
from statistics import median

from msgspec import structs

from core.data.dataset import Column, Dataset, Kind
from core.data.source import Source
from core.data.steps import behind
from core.errors import UserError
from core.models.predicting.columns import group_columns
from core.models.scoring.drift import FEW_ROWS, rounded_up
from core.models.scoring.freezing import columns_read, inputs
from core.models.scoring.frozen import Chapter, Fact, Frozen, KeptTable, Reading
from core.options import Scoring
from core.project.document import Document, Entry, Recipe
from core.project.record import Record

_MANY_LEVELS = 20
_SMALLEST_GROUP = 20


def without_rows(frozen: Frozen) -> Document:
    _refuse_identifiers(frozen)
    ranges = tuple(
        (name, -rounded_up(-low, high - low), rounded_up(high, high - low))
        for name, low, high in frozen.equation.ranges
    )
    card = (Chapter(x.title, tuple(filter(None, map(_shareable, x.items)))) for x in frozen.card)
    equation = structs.replace(frozen.equation, ranges=ranges)
    shared = _without_groups(structs.replace(frozen, equation=equation, card=tuple(card)))
    entry = Entry(1, frozen.name, Scoring(frozen.name))
    return Document(Recipe(empty_source(shared)), (entry,), record=Record((shared,)))


def empty_source(frozen: Frozen) -> Source:
    """The columns that the model draws on, and how their file was read."""
    reading, columns = frozen.reading, []
    for name, kind in reading.columns:
        make = {Kind.NUMERIC: Column.of_numbers, Kind.DATE: Column.of_dates}.get(kind)
        columns.append(make(name, []) if make else Column.of_codes(name, [], [], kind))
    return Source(Dataset(tuple(columns)), frozen.name, "", reading.options, reading.decisions)


def _without_groups(frozen: Frozen) -> Frozen:
    """A group is often a person. Their names go, with the steps and settings that list them."""
    if not frozen.equation.groups:
        return frozen
    groups = tuple(each.forgotten() for each in frozen.equation.groups)
    equation = structs.replace(frozen.equation, groups=groups)
    names = columns_read(equation)
    steps, private = behind(frozen.steps, names), set(group_columns(frozen.equation))
    if exposed := [name for item in steps for name in item.step.alters if name in private]:
        raise UserError(
            f"A step that changes “{exposed[0]}” goes into the model’s predictors, and could name "
            "its groups. Make that change in the data file, and freeze the model again."
        )
    references = tuple(pair for pair in equation.spec.references if pair[0] in names)
    equation = structs.replace(equation, spec=structs.replace(equation.spec, references=references))
    read, (options, decisions, columns) = (
        inputs(frozen.steps, names),
        structs.astuple(frozen.reading),
    )
    reading = Reading(
        options.but(columns=tuple(each for each in options.columns if each.name in read)),
        decisions,
        tuple(pair for pair in columns if pair[0] in read),
    )
    return structs.replace(frozen, equation=equation, steps=steps, reading=reading)


def _refuse_identifiers(frozen: Frozen) -> None:
    kinds = dict(frozen.equation.kinds)
    for each in (each for each in frozen.predictors if len(each.levels) > _MANY_LEVELS):
        if kinds[each.name] is Kind.TEXT or median(each.counts[:-1]) < FEW_ROWS:
            raise UserError(
                f"“{each.name}” has {len(each.levels):,} levels and looks like an identifier. "
                "The model cannot work without their names, which could identify people. "
                "Merge them or take it out, and freeze the model again."
            )


def _shareable(item: Fact | KeptTable) -> Fact | KeptTable | None:
    if isinstance(item, Fact):
        return item if item.shareable is None else _fact(item.topic, item.shareable)
    if not item.shareable:
        return None
    if not item.name.endswith("subgroups"):
        return item
    sizes = next(field.cells for field in item.fields if field.key == "n")
    large = [isinstance(n, float) and n >= _SMALLEST_GROUP for n in sizes]
    if not any(large):
        return None
    fields = tuple(structs.replace(f, cells=tuple(compress(f.cells, large))) for f in item.fields)
    left_out = [f"Groups of under {_SMALLEST_GROUP} rows are left out."] * (not all(large))
    return structs.replace(item, fields=fields, notes=(*item.notes, *left_out))


def _fact(topic: str, text: str) -> Fact | None:
    return Fact(topic, text) if text else None

"""Which words in a report are the user's own, and so not a style's to rewrite."""

from collections.abc import Iterator

from msgspec import Struct, structs

from core.data.dataset import Column, Dataset, Kind
from core.formula.syntax import Call, spoken, written
from core.formula.two_parts import whole_formula
from core.models.spec import ModelSpec
from core.project.document import Recipe
from core.report.restyling import Restyler
from core.report.style import Style


def restyler_for(style: Style, recipe: Recipe, data: Dataset, *choices: object) -> Restyler:
    """`choices` are the stored records that the report is made from."""
    if not (style.labels or style.decimal_comma):
        return Restyler(style, {})
    parts = list(_parts(choices))
    typed = [part for part in parts if isinstance(part, str)]
    chosen = {*typed, *(line.strip() for text in typed for line in text.splitlines())}
    chosen |= {whole_formula(p) for p in parts if isinstance(p, ModelSpec)}
    terms = [write(p) for p in parts if isinstance(p, Call) for write in (written, spoken)]
    columns = [column for column in data.columns if column.name in chosen] or data.columns
    levels = {level for column in columns for level in _worded_levels(column, recipe.source.data)}
    labels = {c.name: c.label for c in columns if style.labels and c.label and c.name not in levels}
    steps = [step.description for step in recipe.steps]
    causes = ["".join(omission.cause.partition("(")[1:]) for omission in data.omissions]
    users_text = [*data.names, *levels, *chosen, *steps, *causes, recipe.source.name]
    return Restyler(style, labels, users_text, terms)


def _worded_levels(column: Column, source: Dataset) -> list[str]:
    """Numbers that serve as categories are still numbers, unlike a code such as “3.10”."""
    if column.kind is not Kind.CATEGORICAL:
        return []
    numbers = column.name in source and source[column.name].kind is Kind.NUMERIC
    return [
        level
        for level in column.level_names
        if not (numbers and level.lstrip("-").replace(".", "", 1).isdecimal())
    ]


def _parts(record: object) -> Iterator[object]:
    yield record
    inner = structs.astuple(record) if isinstance(record, Struct) else record
    for each in inner if isinstance(inner, tuple) else ():
        yield from _parts(each)

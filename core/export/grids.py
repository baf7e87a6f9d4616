"""A table measured for the page, in ems of a Times-like face. A wide one goes on below."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from unicodedata import east_asian_width

from core.errors import UserError
from core.export.figure import TEXT_WIDTH
from core.export.lines import one_line
from core.report.blocks import Field, Format, Table
from core.report.formatting import ABSENT, FieldFormat, field_texts, table_notes

MOST_CELLS = 30_000
FONT_SIZE = 9  # points
PADDING = 0.55  # on each side of a cell
_MOST_ROWS_UNBROKEN = 30
_PAGE = TEXT_WIDTH / FONT_SIZE
_WIDEST_HEADING, _WIDEST_WORD, _NARROWEST_TEXT, _LEAST_TABLE = 10, 12, 9, 24
_NUMBER = re.compile(rf"\s*(?:[<>(\[]? ?[−-]?[\d.,]*\d[\d\s.,;−%*)\]×⁻⁰¹²³⁴-⁹]*|{ABSENT})?")
_WIDTHS = {
    **dict.fromkeys(" \N{NBSP}.,", 0.25),
    **dict.fromkeys("ijlt:;'’", 0.28),
    **dict.fromkeys("frI()[]-⁻⁰¹²³⁴⁵⁶⁷⁸⁹", 0.34),
    **dict.fromkeys("−<>=×+", 0.6),
    **dict.fromkeys("%mwMW@&", 0.83),
}


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Sequence[str]
    indents: Sequence[float] | None  # of numbers, from the right, which puts their points in line
    width: float  # with its padding
    least: float  # once its heading and any text have wrapped
    heading_indent: float = 0.0


@dataclass(frozen=True)
class Grid:
    number: int
    title: str
    columns: Sequence[Column]
    note: str
    continued: bool = False
    footer_from: int | None = None

    @property
    def label(self) -> str:
        return f"Table {self.number}{' (continued)' * self.continued}"

    @property
    def row_count(self) -> int:
        return len(self.columns[0].cells)

    @property
    def is_short(self) -> bool:
        """Enough to be kept on one page."""
        return self.row_count <= _MOST_ROWS_UNBROKEN

    def is_ruled_below(self, row: int | None) -> bool:
        """As the headings are, and the last row before a footer."""
        return row is None or row + 1 == self.footer_from

    def row(self, row: int | None) -> list[tuple[str, float | None]]:
        """Each cell's text and indent. Row None is the headings."""
        if row is None:
            return [
                (c.heading, None if c.indents is None else c.heading_indent) for c in self.columns
            ]
        return [(c.cells[row], None if c.indents is None else c.indents[row]) for c in self.columns]


def grids(table: Table, number: int) -> Iterator[Grid]:
    if table.row_count * len(table.shown_fields) > MOST_CELLS:
        raise UserError(
            f"“{table.title}” has over {MOST_CELLS:,} cells, too many for pages. "
            "Leave it out, or export as an Excel workbook or CSV."
        )
    columns = _record(table) if table.record else list(map(_column, table.shown_fields))
    parts, note = list(_panels(columns)), one_line(" ".join(table_notes(table)))
    for done, part in enumerate(parts, start=1):
        title = one_line(table.title)
        below = note * (done == len(parts))
        yield Grid(number, title, _fitted(part), below, done > 1, table.footer_from)


def ems(text: str) -> float:
    return sum(map(_em, text))


@cache
def _em(character: str) -> float:
    if east_asian_width(character) in "WF":
        return 1.0
    return _WIDTHS.get(character, 0.7 if character.isupper() or character > "\u0500" else 0.5)


def _column(field: Field) -> Column:
    cells = [one_line(text) for text in field_texts(field)]
    has_points = any(mark in text for text in cells for mark in ".,")
    if field.format is Format.TEXT and not (has_points and all(map(_NUMBER.fullmatch, cells))):
        return _measured(field.heading, cells, None)
    return _numeric(field.heading, cells, FieldFormat.of(field))


def _record(table: Table) -> list[Column]:
    fields = [field for field in table.shown_fields if field.cells[0] is not None]
    cells = [one_line(field_texts(field)[0]) for field in fields]
    return [
        _measured("Measure", [one_line(field.heading) for field in fields], None),
        _numeric("Value", cells, FieldFormat.of(table.fields[0])),
    ]


def _numeric(heading: str, cells: Sequence[str], format: FieldFormat) -> Column:
    cells = [text.strip() for text in cells]
    tails = [_tail(text, format) for text in cells]
    centred = any(text.startswith("[") for text in cells)
    longest = max(filter(None, [*tails, centred * ems(heading) / 2]), default=0.0)
    indents = [0.0 if tail is None else round(longest - tail, 2) for tail in tails]
    above = centred * round(longest - ems(heading) / 2, 2)
    return replace(_measured(heading, cells, indents), heading_indent=above)


def _tail(text: str, format: FieldFormat) -> float | None:
    """What stands right of the line through the decimal points. An interval is centred on it."""
    if text.startswith("["):
        return ems(text) / 2
    return ems(text) - ems(format.whole_part(text)) if _NUMBER.fullmatch(text) else None


def _measured(heading: str, cells: Sequence[str], indents: Sequence[float] | None) -> Column:
    heading = one_line(heading)
    word = min(max(map(ems, heading.split()), default=0), _WIDEST_WORD)
    needed = (ems(text) + (indents[row] if indents else 0) for row, text in enumerate(cells))
    body = max([word, *needed])
    width, least = (
        min(1.06 * size + 0.2, _PAGE / 2) + 2 * PADDING
        for size in (max(body, min(ems(heading), _WIDEST_HEADING)), body)
    )
    return Column(heading, cells, indents, width, least if indents else min(least, _NARROWEST_TEXT))


def _panels(columns: Sequence[Column]) -> Iterator[list[Column]]:
    """Each begins with the one or two columns that say what a row is."""
    stub = list(columns[: 1 + all(column.indents is None for column in columns[:2])])
    panel = list(stub)
    for column in columns[len(stub) :]:
        if len(panel) > len(stub) and sum(each.least for each in [*panel, column]) > _PAGE:
            yield panel
            panel = list(stub)
        panel.append(column)
    yield panel


def _fitted(columns: Sequence[Column]) -> list[Column]:
    """Text wraps where room is short, and a narrow table is given air."""
    natural, least = sum(c.width for c in columns), sum(c.least for c in columns)
    if natural <= _PAGE or least >= _PAGE:
        total = _PAGE if natural > 0.6 * _PAGE else max(1.2 * natural, _LEAST_TABLE)
        return [replace(c, width=c.width * total / natural) for c in columns]
    share = (_PAGE - least) / (natural - least)
    return [replace(c, width=c.least + share * (c.width - c.least)) for c in columns]

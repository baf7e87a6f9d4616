"""A report: ordered tables, figures, text and notices. Full precision, and never any markup."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import compress
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from core.report.controls import Action, Button, Controls
from core.report.figures import Figure
from core.report.glossary import meaning
from core.report.style import STANDARD, Style

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Absent:
    """Stands where a number does not exist."""

    reason: str


class Share(float):
    """A number that cannot exceed 1, in a column where others can."""


Cell = float | int | str | Absent | None
"""None is a cell that does not apply, and stays blank."""


class Format(Enum):
    TEXT = auto()
    COUNT = auto()
    NUMBER = auto()  # in the data's own units, so shown to significant digits
    RATIO = auto()  # a number that must not be rounded to 1
    STATISTIC = auto()  # t, F, AIC and the like: two decimals
    PROPORTION = auto()  # R², r, AUC and the like: three decimals
    PERCENT = auto()  # a share from 0 to 1
    P_VALUE = auto()


@dataclass(frozen=True, eq=False)
class Field:
    """One column of a table."""

    key: str  # its name in JSON
    heading: str
    cells: Sequence[Cell] | NDArray[Any]
    format: Format = Format.NUMBER
    help: str = ""
    absent: str = ""  # why a NaN or infinite cell has no value
    shown: bool = True  # False keeps it for programs (JSON) and out of what people read
    style: Style | None = None  # by default the one in force when it is written out
    like: str = ""  # the key of a field in its table whose decimals it takes
    decimals_of: Field | None = None  # that field, which the table fills in

    @property
    def explanation(self) -> str:
        return self.help or ("" if self.format is Format.TEXT else meaning(self.heading))


@dataclass(frozen=True, eq=False)
class Table:
    name: str  # its name in JSON
    title: str
    fields: Sequence[Field]
    notes: Sequence[str] = ()
    record: bool = False  # a single row, laid out as headings with their values
    clicked: Callable[[int, str], Action | None] | None = None  # given a row and a field's key
    footer_from: int | None = None  # the row above which a printed table is ruled off

    def __post_init__(self) -> None:
        object.__setattr__(self, "fields", list(_sharing_decimals(self.fields)))

    @property
    def row_count(self) -> int:
        return len(self.fields[0].cells)

    @property
    def shown_fields(self) -> list[Field]:
        return [field for field in self.fields if field.shown]

    def only(self, rows: Collection[Any]) -> Table:
        """With the rows that are marked true."""
        fields = [replace(each, cells=list(compress(each.cells, rows))) for each in self.fields]
        return replace(self, fields=fields)

    def __getitem__(self, key: str) -> Sequence[Cell] | NDArray[Any]:
        return {field.key: field.cells for field in self.fields}[key]


def _sharing_decimals(fields: Sequence[Field]) -> Iterator[Field]:
    """Unless told otherwise, an error or an interval is like the last estimate before it."""
    by_key = {field.key: field for field in fields}
    estimates: dict[Format, Field] = {}
    for field in fields:
        leader = by_key.get(field.like)
        if field.key == "std_error" or field.key.rpartition("_")[2] in ("low", "high"):
            leader = leader or estimates.get(field.format)
        else:
            estimates[field.format] = leader or field
        yield replace(field, decimals_of=leader) if leader else field


@dataclass(frozen=True, eq=False)
class Text:
    text: str
    style: Literal["body", "equation", "caption", "chapter", "heading", "subheading", "passage"] = (
        "body"
    )
    """A chapter stands above headings. A passage is meant for pasting into a paper."""
    topical: bool = False  # the words up to its first colon name its topic, and may stand out


@dataclass(frozen=True, eq=False)
class Notice:
    code: str
    message: str
    severity: Literal["good", "info", "warning", "error"] = "warning"
    remedies: Sequence[Button] = ()
    title: str = ""  # a few words that lead the message in bold


@dataclass(frozen=True, eq=False)
class Section:
    """Detail that stays folded on screen until it is asked for."""

    title: str
    blocks: Sequence[Block]


Block = Table | Figure | Text | Notice | Section | Controls
Wanted = TypeVar("Wanted", bound=Block)


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    blocks: Sequence[Block]
    status: str = ""  # "1,420 of 1,500 rows used · 80 missing"
    complete: bool = True  # False while slower blocks are still to come
    style: Style = STANDARD

    def find(self, kind: type[Wanted]) -> list[Wanted]:
        return [block for block in flattened(self.blocks) if isinstance(block, kind)]

    def table(self, name: str) -> Table:
        return {table.name: table for table in self.find(Table)}[name]


def flattened(blocks: Sequence[Block]) -> Iterator[Block]:
    """Every block in reading order, each section followed by what it holds."""
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from flattened(block.blocks)

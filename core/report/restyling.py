"""The parts of a style that are applied to finished blocks: columns, labels, the decimal mark."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from core.report.blocks import Block, Field, Format, Notice, Section, Table, Text
from core.report.figures import Axis, Bars, Figure, Mark, Tiles
from core.report.formatting import with_decimal_comma
from core.report.stars import STAR_LEGEND
from core.report.style import Style

_ERRORS = {"std_error"}
_INTERVALS = {"conf_low", "conf_high", "ratio_low", "ratio_high"}
_NUMBER = r"(?<![\w.])(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?!\.?\d)"
_COMMA_IN_A_PAIR = r"(?<=\d), (?=[−\d.,]+[\])])"
_LEGEND = re.compile(rf" ?{re.escape(STAR_LEGEND)}[^.]*\.?")
_HAS_MARK = re.compile(r"[.,] ?\d")
# A column with such a name gets its label only where it cannot be a word of the sentence.
_OUR_WORDS = re.compile(
    r".{1,2}|(?:case|chance|change|count|data|difference|error|estimate|event|factor|fit|group"
    r"|level|limit|line|mean|model|number|odds|order|other|outcome|rate|ratio|residual|row|share"
    r"|size|slope|spread|term|test|time|total|trial|unit|value|variance|weight)s?",
    re.IGNORECASE,
)


class Restyler:
    def __init__(self, style: Style, labels: Mapping[str, str], users_text: Iterable[str]) -> None:
        """`users_text` is names and levels, whose points and commas are not ours to change."""
        self._style, self._labels = style, labels
        kept = [text for text in users_text if _HAS_MARK.search(text) and not _is_number(text)]
        plain = [name for name in labels if not _OUR_WORDS.fullmatch(name)]
        numbers = f"{_NUMBER}|{_COMMA_IN_A_PAIR}" if style.decimal_comma else "(?!)"
        rest = f"|{_any_of(kept)}|(?P<number>{numbers})"
        self._in_names = re.compile(f"(?P<name>{_any_of(labels)}){rest}")
        self._in_prose = re.compile(f"(?P<name>{_any_of(plain)}|(?<=“){_any_of(labels)}){rest}")

    def block(self, block: Block) -> Block:
        match block:
            case Table():
                return self._table(block)
            case Figure():
                x, y, marks = self._axis(block.x), self._axis(block.y), map(self._mark, block.marks)
                return replace(block, title=self.prose(block.title), x=x, y=y, marks=list(marks))
            case Text():
                return replace(block, text=self.prose(block.text))
            case Notice():
                return replace(block, message=self.prose(block.message))
            case Section():
                return replace(block, blocks=[self.block(inner) for inner in block.blocks])
        return block

    def prose(self, text: str) -> str:
        if not self._style.leading_zero:
            text = re.sub(r"(?<=\bp < )0(?=\.)", "", text)
        return self._in_prose.sub(self._rewritten, text)

    def _names(self, text: str) -> str:
        return self._in_names.sub(self._rewritten, text)

    def _rewritten(self, found: re.Match[str]) -> str:
        if found["name"]:
            return self._labels[found[0]]
        if found["number"]:
            return "; " if found[0] == ", " else with_decimal_comma(found[0])
        return found[0]

    def _table(self, table: Table) -> Table:
        keys = {field.key for field in table.shown_fields}
        hidden: set[str] = set()
        if keys & _ERRORS and keys & _INTERVALS:
            hidden = {"errors": _INTERVALS, "intervals": _ERRORS}.get(
                self._style.uncertainty, hidden
            )
        notes = list(table.notes)
        if self._style.stars == "all" and any(
            field.format is Format.P_VALUE for field in table.shown_fields
        ):
            notes.append(f"{STAR_LEGEND}.")
        fields = [self._field(field, field.key in hidden) for field in table.fields]
        if self._style.stars == "none" and any(STAR_LEGEND in note for note in notes):
            notes = [_LEGEND.sub("", note) for note in notes]
            fields[1:] = map(_without_stars, fields[1:])
        return replace(
            table,
            title=self.prose(table.title),
            fields=fields,
            notes=[self.prose(note) for note in notes],
        )

    def _field(self, field: Field, hidden: bool) -> Field:
        cells = field.cells
        if isinstance(cells, list | tuple) and (self._labels or self._style.decimal_comma):
            cells = [self._names(cell) if isinstance(cell, str) else cell for cell in cells]
        heading, shown = self.prose(field.heading), field.shown and not hidden
        return replace(field, heading=heading, cells=cells, shown=shown, style=self._style)

    def _axis(self, axis: Axis) -> Axis:
        label = self._labels.get(axis.label) or self.prose(axis.label)
        return replace(axis, label=label, categories=list(map(self._names, axis.categories)))

    def _mark(self, mark: Mark) -> Mark:
        if isinstance(mark, Bars):
            return replace(mark, texts=list(map(self.prose, mark.texts)))
        if isinstance(mark, Tiles):
            return replace(mark, texts=[list(map(self.prose, row)) for row in mark.texts])
        return mark


def _without_stars(field: Field) -> Field:
    return replace(field, cells=[c.rstrip("*") if isinstance(c, str) else c for c in field.cells])


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(f"[-−]?{_NUMBER}", text))


def _any_of(texts: Iterable[str]) -> str:
    choices = "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))
    return rf"(?<![\w.])(?:{choices})(?![\w]|\.\w)" if choices else "(?!)"

"""The parts of a style that are applied to finished blocks: columns, labels, the decimal mark."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from msgspec import structs

from core.report.blocks import Block, Cell, Field, Format, Notice, Section, Table, Text
from core.report.figures import Axis, Bars, Figure, Groups, Mark, Points, Rule, Tiles
from core.report.formatting import with_decimal_comma
from core.report.network import Network
from core.report.numerals import Numeral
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
    r".{1,2}|(?:accuracy|average|baseline|case|chance|change|confidence|contrast|count|curve|data"
    r"|difference|effect|error|estimate|event|factor|fit|gap|group|influence|intercept|interval"
    r"|level|limit|line|loss|mean|median|method|model|number|odds|order|other|outcome|part|path"
    r"|penalty|plot|point|precision|prediction|probability|rate|ratio|residual|row|sample|scale"
    r"|sensitivity|set|shape|share|size|slope|source|spread|step|term|test|threshold|time|total"
    r"|training|trial|type|unit|value|variance|weight|zero)s?",
    re.IGNORECASE,
)
# Nor is any word a column's name after these, as in "the risk" or "Cook's distance".
_NOT_OURS = "".join(
    rf"(?<!\b{before} )"
    for before in (
        *("[Tt]he", "[Aa]", "[Aa]n", "[Ii]ts", "[Oo]ne", "[Ee]ach", r"\w{4}['’]s", "row['’]s"),
        *("Brier", "[Rr]anked", "[Ll]og", "probability", "overall", "binomial", "test"),
    )
)


class Restyler:
    def __init__(
        self,
        style: Style,
        labels: Mapping[str, str],
        users_text: Iterable[str] = (),
        terms: Iterable[str] = (),
    ) -> None:
        """`users_text` stays as it is. `terms`, such as "poly(x, 3)", take only the labels."""
        self._style = style
        has_name = re.compile(_any_of(labels)).search
        kept = [t for t in users_text if t not in labels and (_HAS_MARK.search(t) or has_name(t))]
        # Of texts that begin alike the longest is found, so "age group" is not taken for "age".
        names = re.compile(_any_of([*labels, *kept]))
        labelled = {t: names.sub(lambda found: labels.get(found[0], found[0]), t) for t in terms}
        self._labels = {**labelled, **labels}
        plain = [name for name in self._labels if not _OUR_WORDS.fullmatch(name)]
        numbers = f"{_NUMBER}|{_COMMA_IN_A_PAIR}" if style.decimal_comma else "(?!)"

        def finding(bare: Iterable[str]) -> re.Pattern[str]:
            quoted, named = f"(?<=“){_any_of(labels)}(?=”)", _any_of([*bare, *kept])
            return re.compile(f"(?P<name>{quoted}|{_NOT_OURS}{named}|{_any_of(kept)})|{numbers}")

        self._in_names, self._in_prose = finding(self._labels), finding(plain)

    def block(self, block: Block) -> Block:
        match block:
            case Table():
                return self._table(block)
            case Network():
                nodes = {
                    id: replace(n, text=self._labels.get(n.text, n.text))
                    for id, n in block.nodes.items()
                }
                return replace(block, nodes=nodes)
            case Figure():
                x, y, marks = self._axis(block.x), self._axis(block.y), map(self._mark, block.marks)
                return replace(block, title=self.prose(block.title), x=x, y=y, marks=list(marks))
            case Text():
                return replace(block, text=self.prose(block.text))
            case Notice():
                return replace(
                    block, title=self.prose(block.title), message=self.prose(block.message)
                )
            case Section():
                blocks = list(map(self.block, block.blocks))
                return replace(block, title=self.prose(block.title), blocks=blocks)
        return block

    def prose(self, text: str) -> str:
        if not self._style.leading_zero:
            text = re.sub(r"(?<=\bp < )0(?=\.)", "", text)
        return self._in_prose.sub(self._rewritten, text)

    def _names(self, text: str) -> str:
        return self._in_names.sub(self._rewritten, text)

    def _rewritten(self, found: re.Match[str]) -> str:
        if found["name"]:
            return self._labels.get(found[0], found[0])
        return "; " if found[0] == ", " else with_decimal_comma(found[0])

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
        if not (self._style.leading_zero or table.record) and any(map(_exceeds_one, fields)):
            style = structs.replace(self._style, leading_zero=True)
            fields = [
                replace(f, style=style) if f.format is Format.PROPORTION else f for f in fields
            ]
        if self._style.stars == "none":
            notes = [_LEGEND.sub("", note) for note in notes]
        return replace(
            table,
            title=self.prose(table.title),
            fields=fields,
            notes=[self.prose(note) for note in notes],
        )

    def _field(self, field: Field, hidden: bool) -> Field:
        cells = field.cells
        if isinstance(cells, list | tuple):
            cells = list(map(self._cell, cells))
        heading, shown = self.prose(field.heading), field.shown and not hidden
        return replace(field, heading=heading, cells=cells, shown=shown, style=self._style)

    def _cell(self, cell: Cell) -> Cell:
        if isinstance(cell, Numeral):
            return cell.styled(self._style)
        return self._names(cell) if isinstance(cell, str) else cell

    def _axis(self, axis: Axis) -> Axis:
        return replace(
            axis,
            label=self._labels.get(axis.label) or self.prose(axis.label),
            categories=list(map(self._names, axis.categories)),
            decimal_comma=self._style.decimal_comma,
        )

    def _mark(self, mark: Mark) -> Mark:
        match mark:
            case Tiles():
                return replace(mark, texts=[list(map(self.prose, row)) for row in mark.texts])
            case Rule():
                return replace(mark, label=self.prose(mark.label))
            case Bars():
                mark = replace(mark, texts=list(map(self.prose, mark.texts)))
            case Points():
                groups = mark.groups and self._groups(mark.groups)
                mark = replace(mark, groups=groups, decimal_comma=self._style.decimal_comma)
        return replace(mark, name=self.prose(mark.name))

    def _groups(self, groups: Groups) -> Groups:
        names = list(map(self._names, groups.names))
        return replace(groups, title=self._names(groups.title), names=names)


def _exceeds_one(field: Field) -> bool:
    """As standardised coefficients can, which then all keep the zero before the point."""
    cells = field.cells if field.format is Format.PROPORTION else ()
    return any(isinstance(cell, float) and 1.001 < abs(cell) < math.inf for cell in cells)


def _any_of(texts: Iterable[str]) -> str:
    choices = "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))
    return rf"(?<![\w.])(?:{choices})(?![\w]|\.\w)" if choices else "(?!)"

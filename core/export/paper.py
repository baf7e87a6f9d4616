"""A report as pages have it: headings, paragraphs, and numbered tables and figures."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby

from core.export.cells import notice_text
from core.export.figure import TEXT_WIDTH, Picture, Size, natural_size, panels
from core.export.grids import Grid, grids
from core.export.lines import one_line
from core.progress import checkpoint
from core.report.blocks import Block, Notice, Report, Section, Table, Text
from core.report.figures import Figure

_RTL_LETTER = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"([{_RTL_LETTER}]+(?:[ _\\d]+[{_RTL_LETTER}]+)*)")
_SYMBOLS = "(?:[ptzFrbnNR]|S[ED]|df)"
_SYMBOL = re.compile(
    rf"((?:^|(?<=[ (])){_SYMBOLS}(?=²?(?:\([\d,; ]+\))? [=<>] |²$)|^{_SYMBOLS}(?=$|\([\d,; ]+\)$))"
)
_HALF_FIGURE_WIDTH = 0.7 * TEXT_WIDTH
_LEVELS = {"chapter": 1, "heading": 2, "subheading": 3}
_LEADS = {"warning": "Caution", "error": "Problem"}


@dataclass(frozen=True)
class Heading:
    level: int  # from 1 to 3
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # in bold


@dataclass(frozen=True)
class Plate:
    number: int
    title: str
    picture: Picture
    size: Size


Item = Heading | Paragraph | Grid | Plate


def with_symbols(text: str, plain: Callable[[str], str], italic: Callable[[str], str]) -> str:
    """Journals set the symbols of statistics in italics, as the p of "p = .03"."""
    parts = _SYMBOL.split(text)
    parts[2::2] = [
        re.sub(" ([=<>]) ", "\N{NBSP}\\1\N{NBSP}", part, count=1) for part in parts[2::2]
    ]
    return "".join((italic if at % 2 else plain)(part) for at, part in enumerate(parts))


def laid_out(report: Report, *, figures: bool = True) -> Iterator[Item]:
    """No text in them has a line break or a control character."""
    items = list(_Layout(report, figures).items(report.blocks))
    for position, item in enumerate(items):
        checkpoint(position / len(items))
        yield item


class _Layout:
    def __init__(self, report: Report, figures: bool) -> None:
        self._figures = figures
        self._raised = not any(text.style == "chapter" for text in report.find(Text))
        self._table_numbers, self._figure_numbers = count(1), count(1)

    def items(self, blocks: Sequence[Block]) -> Iterator[Item]:
        for is_figure, run in groupby(blocks, lambda block: isinstance(block, Figure)):
            for part in [list(run)] if is_figure else run:
                yield from self._plates(part) if isinstance(part, list) else self._items(part)

    def _items(self, block: Block) -> Iterator[Item]:
        match block:
            case Table() if block.shown_fields and block.row_count:
                yield from grids(block, next(self._table_numbers))
            case Text() if block.style in _LEVELS:
                yield Heading(_LEVELS[block.style] - self._raised, one_line(block.text))
            case Text():
                yield from (Paragraph(one_line(line)) for line in block.text.splitlines() if line)
            case Notice():
                lead = notice_text(block).removesuffix(block.message).strip()
                if warning := _LEADS.get(block.severity):
                    lead = f"{warning}: {lead}".strip()
                yield Paragraph(one_line(block.message), one_line(lead))
            case Section():
                inner = list(self.items(block.blocks))
                if inner and isinstance(inner[0], Paragraph):  # a caption heads the others
                    yield Heading(3 - self._raised, one_line(block.title))
                yield from inner

    def _plates(self, blocks: Sequence[Block]) -> Iterator[Item]:
        figures = [block for block in blocks if isinstance(block, Figure) and self._figures]
        for picture in panels(figures):
            if not isinstance(picture, Figure):
                title, size = "Scatter plots of the pairs", natural_size(picture)
            elif picture.absent:
                continue
            else:
                width = None if picture.size == "full" else _HALF_FIGURE_WIDTH
                title, size = _caption(picture), natural_size(picture, width)
            yield Plate(next(self._figure_numbers), title, picture, size)


def _caption(figure: Figure) -> str:
    """A title that only names the predictor would say too little away from its neighbours."""
    title, x, y = figure.title, figure.x.label, figure.y.label
    bare = x and y and (title == x or title.startswith(f"{x} by "))
    return one_line(f"{y} against {title}" if bare else title)

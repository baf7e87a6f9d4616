"""Markdown with pipe tables, as GitHub and Pandoc read it."""

import re
from typing import BinaryIO

from core.export.grids import Grid
from core.export.lines import display_width, one_line
from core.export.paper import Heading, Item, Paragraph, Plate, laid_out
from core.report.blocks import Report

_MARKUP = re.compile(r"[\\`*\[\]>|&~$#^@{}]|<(?! )|(?<![^\W_])_|_(?![^\W_])")
_STARTS_A_BLOCK = re.compile(r"^(\d*)([-+=.):])(?=\s|$|[-=])")


def write(report: Report, stream: BinaryIO, figure_files: str = "") -> None:
    """`figure_files` is where the figures are, with {} for the number."""
    parts = [f"# {_text(one_line(report.title))}", _text(report.status)]
    parts += [markup(item, figure_files) for item in laid_out(report, figures=bool(figure_files))]
    stream.write(("\n\n".join(filter(None, parts)) + "\n").encode())


def fragment(report: Report) -> str:
    return "\n\n".join(map(markup, laid_out(report, figures=False))) + "\n"


def markup(item: Item, figure_files: str = "") -> str:
    match item:
        case Heading():
            return f"{'#' * (item.level + 1)} {_text(item.text)}"
        case Paragraph():
            lead = f"**{_text(item.lead)}** " if item.lead else ""
            return lead + _STARTS_A_BLOCK.sub(r"\1\\\2", _text(item.text.strip()))
        case Grid():
            note = f"\n\n*Note.* {_text(item.note)}" if item.note else ""
            return f"**{item.label}.** {_text(item.title)}\n\n{_table(item)}{note}"
        case Plate():
            title, path = _text(item.title), figure_files.format(item.number)
            return f"**Figure {item.number}.** {title}\n\n![{title}]({path})"


def _table(grid: Grid) -> str:
    columns = []
    for column in grid.columns:
        texts = list(map(_text, [column.heading, *column.cells]))
        width = max(3, *map(display_width, texts))
        gaps = [" " * (width - display_width(text)) for text in texts]
        pairs, rule = zip(texts, gaps, strict=True), "-" * (width - 1)
        left = column.indents is None
        heading, *cells = (text + gap if left else gap + text for text, gap in pairs)
        columns.append([heading, f":{rule}" if left else f"{rule}:", *cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)

"""A report for a terminal: tables ruled as in a journal, with their decimal points in line."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from core.export.cells import notice_text, row_slices
from core.export.lines import display_width, one_line
from core.report.blocks import Block, Field, Format, Notice, Report, Section, Table, Text
from core.report.formatting import FieldFormat, table_notes
from core.report.style import current_style

WIDTH = 100
_LEAST_PROSE = 30
_GAP = "  "
_LEADS = {"good": "OK: ", "info": "Note: ", "warning": "Warning: ", "error": "Problem: "}
_UNDERLINES = {"chapter": "═", "heading": "━", "subheading": "╌"}
_FRACTION = re.compile(r"\.\d+[%*]*$")


def write(report: Report, stream: BinaryIO) -> None:
    for line in _report_lines(report):
        stream.write(f"{line.rstrip()}\n".encode())


def _report_lines(report: Report) -> Iterator[str]:
    yield from _heading(report.title, "═")
    yield from _wrapped(report.status)
    yield from _block_lines(report.blocks)


def _block_lines(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Table() if block.shown_fields and block.row_count:
                yield from ("", *_wrapped(block.title))
                yield from _record_lines(block) if block.record else _table_lines(block)
                for note in table_notes(block):
                    yield from _wrapped(note)
            case Text() if block.style in _UNDERLINES:
                yield from ("", *_heading(block.text, _UNDERLINES[block.style]))
            case Text():
                yield from ("", *_wrapped(block.text))
            case Notice():
                yield from ("", *_wrapped(_LEADS[block.severity] + notice_text(block), "  "))
            case Section():
                yield from _section_lines(block)


def _section_lines(section: Section) -> Iterator[str]:
    lines = _block_lines(section.blocks)
    if next(lines, None) is None:  # it holds only figures
        return
    if not any(isinstance(each, Table) and each.title == section.title for each in section.blocks):
        yield from ("", *_heading(section.title, "╌"))
    yield ""
    yield from lines


def _record_lines(table: Table) -> Iterator[str]:
    fields = [field for field in table.shown_fields if field.cells[0] is not None]
    headings = _left([one_line(field.heading) for field in fields])
    texts = [one_line(FieldFormat.of(field).text(field.cells[0])) for field in fields]
    numbers = [row for row, field in enumerate(fields) if not isinstance(field.cells[0], str)]
    for row, text in zip(numbers, _right(_pointed([texts[row] for row in numbers])), strict=True):
        texts[row] = text
    lines = [heading + _GAP + text for heading, text in zip(headings, texts, strict=True)]
    rule = "─" * min(WIDTH, max(map(display_width, lines), default=0))
    yield from (rule, *lines, rule)


def _table_lines(table: Table) -> Iterator[str]:
    columns = [_column(table, field) for field in table.shown_fields]
    columns = _with_prose_wrapped(columns, table.shown_fields)
    for count, panel in enumerate(_panels(columns)):
        lines = map(_GAP.join, zip(*panel, strict=True))
        heading = next(lines)
        rule = "─" * display_width(heading)
        yield from (heading, rule) if count else (rule, heading, rule)
        yield from lines
        yield rule


def _column(table: Table, field: Field) -> list[str]:
    """The heading and the cells, padded to one width."""
    text = FieldFormat.of(field).text
    cells = [one_line(text(cell)) for rows in row_slices(table) for cell in field.cells[rows]]
    if field.format is Format.TEXT:
        return _left([one_line(field.heading), *cells])
    return _right([one_line(field.heading), *_pointed(cells)])


def _with_prose_wrapped(columns: list[list[str]], fields: list[Field]) -> list[list[str]]:
    """Wraps the widest column if it is text, and if that lets the table fit the page."""
    widths = [display_width(column[0]) for column in columns]
    widest = widths.index(max(widths))
    room = WIDTH - (sum(widths) - widths[widest]) - len(_GAP) * (len(columns) - 1)
    if fields[widest].format is not Format.TEXT or not _LEAST_PROSE <= room < widths[widest]:
        return columns
    heading, *cells = columns[widest]
    folded = [[heading.rstrip()], *(textwrap.wrap(cell, room) or [""] for cell in cells)]
    spread = [
        [
            line
            for cell, lines in zip(column, folded, strict=True)
            for line in (cell, *[" " * width] * (len(lines) - 1))
        ]
        for column, width in zip(columns, widths, strict=True)
    ]
    spread[widest] = _left([line for lines in folded for line in lines])
    return spread


def _panels(columns: list[list[str]]) -> Iterator[list[list[str]]]:
    """A table too wide for the page goes on below, with its first column repeated."""
    panel = columns[:1]
    for column in columns[1:]:
        if (
            len(panel) > 1
            and display_width(_GAP.join(each[0] for each in [*panel, column])) > WIDTH
        ):
            yield panel
            panel = columns[:1]
        panel.append(column)
    yield panel


def _pointed(texts: list[str]) -> list[str]:
    """Padded on the right, so that right alignment puts the decimal points in line."""
    tails = [
        len(found[0]) if (found := _FRACTION.search(_with_point(text))) else None for text in texts
    ]
    longest = max(filter(None, tails), default=0)
    whole = [text[-1:].isdecimal() for text in texts]
    return [
        text + " " * (longest - (tail or 0)) if tail or is_whole else text
        for text, tail, is_whole in zip(texts, tails, whole, strict=True)
    ]


def _with_point(text: str) -> str:
    return text.replace(",", ".") if current_style().decimal_comma else text


def _left(texts: list[str]) -> list[str]:
    return [text + padding for text, padding in zip(texts, _paddings(texts), strict=True)]


def _right(texts: list[str]) -> list[str]:
    return [padding + text for text, padding in zip(texts, _paddings(texts), strict=True)]


def _paddings(texts: list[str]) -> Iterator[str]:
    widths = [display_width(text) for text in texts]
    widest = max(widths, default=0)
    return (" " * (widest - width) for width in widths)


def _heading(text: str, underline: str) -> list[str]:
    lines = _wrapped(text)
    return [*lines, underline * max(map(display_width, lines), default=0)]


def _wrapped(text: str, indent: str = "") -> list[str]:
    return [
        line
        for paragraph in text.splitlines()
        for line in textwrap.wrap(
            one_line(paragraph),
            WIDTH,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
    ]

"""Draws sheets with XlsxWriter from a stream of plain pieces, so that it can run in a child."""

import math
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.json import Decoder
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from core.errors import UserError
from core.export.cells import Value
from core.export.lines import display_width
from core.export.spreadsheets import display_code, part_code
from core.report.blocks import Format
from core.report.formatting import FieldFormat
from core.report.numerals import Part

LONGEST_TEXT = 32_767
_HEADING_ROW = 3
_WIDEST_COLUMN = 60
_LEAST_PAGE_WIDTH = 80
_PORTRAIT_WIDTH = 95
_LINE_HEIGHT = 15
_TALLEST_ROW = 409
_MUTED = "#595959"


class Column(Struct):
    heading: str
    style: FieldFormat
    width: int  # of its cells, in characters


class Sheet(Struct, tag=True):
    name: str
    title: str
    origin: str
    notes: list[str]
    columns: list[Column] = []
    row_count: int = 0
    record: bool = False


class Rows(Struct, tag=True):
    """The next rows of the latest sheet, column by column."""

    columns: list[Sequence[Value | Part]]


class _Exact(float):
    """XlsxWriter writes 16 digits, and a double needs up to 17 to come back the same."""

    def __format__(self, spec: str) -> str:
        return repr(self)


def fill_workbook(path: Path, pieces: Iterable[Sheet | Rows]) -> None:
    options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    try:
        with Workbook(path, options) as book:
            for piece in pieces:
                if isinstance(piece, Sheet):
                    page = _Page(book, piece)
                else:
                    page.add(piece)
    except (OSError, FileCreateError) as error:
        raise UserError(
            f"The workbook could not be put together in the temporary folder ({error}). "
            "Free some space on that disk, or export as CSV."
        ) from error


class _Page:
    """Writes one sheet from the top down, as XlsxWriter's constant memory mode needs."""

    def __init__(self, book: Any, sheet: Sheet) -> None:
        self._sheet = sheet
        self._cells = book.add_worksheet(sheet.name)
        self._format = cache(lambda **properties: book.add_format({"valign": "top", **properties}))
        self._widths = _widths(sheet)
        self._set_up_page()
        self._text(0, 0, sheet.title, self._format(bold=True, font_size=13))
        self._paragraph(1, sheet.origin, _MUTED)
        self._row = _HEADING_ROW
        self._end = self._row + (len(sheet.columns) if sheet.record else sheet.row_count + 1)
        if not sheet.row_count:
            self._add_notes("black")
        elif not sheet.record:
            self._add_headings()

    def add(self, rows: Rows) -> None:
        columns = self._sheet.columns
        if self._sheet.record:
            label = FieldFormat(Format.TEXT, 0)
            for column, (value,) in zip(columns, rows.columns, strict=True):
                self._add_row([column.heading, value], [label, column.style])
        else:
            styles = [column.style for column in columns]
            for row in zip(*rows.columns, strict=True):
                self._add_row(row, styles)
        if self._row == self._end:
            self._add_notes(_MUTED)

    def _set_up_page(self) -> None:
        for position, width in enumerate(self._widths):
            self._cells.set_column(position, position, width)
        self._cells.hide_gridlines(2)
        self._cells.fit_to_pages(1, 0)
        if sum(self._widths) > _PORTRAIT_WIDTH:
            self._cells.set_landscape()

    def _add_headings(self) -> None:
        columns = self._sheet.columns
        for position, column in enumerate(columns):
            look = self._text_look(position, column.style, bold=True, top=2, bottom=1)
            self._text(self._row, position, column.heading, look)
        self._cells.repeat_rows(self._row)
        self._end_row(max(map(_line_count, (column.heading for column in columns), self._widths)))
        self._cells.freeze_panes(self._row, 0)

    def _add_row(self, row: Iterable[Value | Part], styles: list[FieldFormat]) -> None:
        top, bottom = 2 * (self._row == _HEADING_ROW), 2 * (self._row == self._end - 1)
        lines = 1
        for position, (value, style) in enumerate(zip(row, styles, strict=True)):
            if value is None or isinstance(value, str):
                look = self._text_look(position, style, num_format="@", top=top, bottom=bottom)
                self._text(self._row, position, value or "", look)
                lines = max(lines, _line_count(value or "", self._widths[position]))
            else:
                code = part_code(value) if isinstance(value, Part) else display_code(style, value)
                value = value.value if isinstance(value, Part) else value
                look = self._format(num_format=code, top=top, bottom=bottom)
                self._cells.write_number(self._row, position, _Exact(value), look)
        self._end_row(lines)

    def _text_look(self, position: int, style: FieldFormat, **more: object) -> Any:
        if style.format is not Format.TEXT or (self._sheet.record and position):
            return self._format(align="right", text_wrap=True, **more)
        return self._format(align="left", indent=int(position > 0), text_wrap=True, **more)

    def _end_row(self, lines: int) -> None:
        if lines > 1:
            self._cells.set_row(self._row, _height(lines))
        self._row += 1

    def _add_notes(self, colour: str) -> None:
        for row, note in enumerate(self._sheet.notes, start=self._row):
            self._paragraph(row, note, colour)

    def _paragraph(self, row: int, text: str, colour: str) -> None:
        """Across the table's width."""
        look = self._format(font_color=colour, text_wrap=True)
        self._cells.set_row(row, _height(_line_count(text, sum(self._widths))))
        self._cells.merge_range(row, 0, row, len(self._widths) - 1, "", look)
        self._text(row, 0, text, look)

    def _text(self, row: int, column: int, text: str, look: Any) -> None:
        if len(text) > LONGEST_TEXT:
            raise UserError(
                f"A text in “{self._sheet.title}” is longer than the {LONGEST_TEXT:,} characters "
                "that Excel holds in a cell. Export as CSV."
            )
        if not text:
            self._cells.write_blank(row, column, None, look)
        elif text.startswith("<r>"):  # which XlsxWriter would pass on as its own markup
            self._cells.write_rich_string(row, column, "<", "r", text[2:], look)
        else:
            self._cells.write_string(row, column, text, look)


def _line_count(text: str, width: int) -> int:
    return sum(max(1, math.ceil(display_width(line) / (width - 2))) for line in text.splitlines())


def _height(lines: int) -> int:
    return min(_TALLEST_ROW, _LINE_HEIGHT * lines + 4)


def _widths(sheet: Sheet) -> list[int]:
    headings = [display_width(column.heading) for column in sheet.columns]
    cells = [column.width for column in sheet.columns]
    if not sheet.columns:
        return [_LEAST_PAGE_WIDTH // 2] * 2  # LibreOffice prints a lone column past the margin
    needed = [max(headings), max(cells)] if sheet.record else map(max, headings, cells)
    widths = [min(_WIDEST_COLUMN, max(width, 6) + 3) for width in needed]
    spare = _LEAST_PAGE_WIDTH - sum(widths)
    return [*widths, spare] if spare > 0 else widths  # an empty column gives the notes room


if __name__ == "__main__":  # as a child, with one piece on each line of standard input
    try:
        fill_workbook(Path(sys.argv[1]), map(Decoder(Sheet | Rows).decode, sys.stdin.buffer))
    except UserError as error:
        sys.stderr.buffer.write(error.message.encode())
        sys.exit(1)

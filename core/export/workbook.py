"""Draws sheets with XlsxWriter from a stream of plain pieces, so that it can run in a child."""

import math
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.json import Decoder
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from core.errors import UserError
from core.export.cells import Value
from core.export.spreadsheets import display_code
from core.export.text import display_width
from core.report.blocks import Format
from core.report.formatting import FieldFormat

LONGEST_TEXT = 32_767
_HEADING_ROW = 3
_WIDEST_COLUMN = 60
_LEAST_PAGE_WIDTH = 70
_PORTRAIT_WIDTH = 95
_LINE_HEIGHT = 15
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

    columns: list[list[Value]]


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


def serve(path: str) -> None:
    """The child's side: one piece on each line of standard input."""
    try:
        fill_workbook(Path(path), map(Decoder(Sheet | Rows).decode, sys.stdin.buffer))
    except UserError as error:
        sys.stderr.buffer.write(error.message.encode())
        sys.exit(1)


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
        for position, column in enumerate(self._sheet.columns):
            side = "left" if column.style.format is Format.TEXT else "right"
            look = self._format(bold=True, top=2, bottom=1, align=side, text_wrap=True)
            self._text(self._row, position, column.heading, look)
        self._cells.repeat_rows(self._row)
        self._row += 1
        self._cells.freeze_panes(self._row, 0)

    def _add_row(self, row: Iterable[Value], styles: list[FieldFormat]) -> None:
        top, bottom = 2 * (self._row == _HEADING_ROW), 2 * (self._row == self._end - 1)
        for position, (value, style) in enumerate(zip(row, styles, strict=True)):
            if value is None or isinstance(value, str):
                left = style.format is Format.TEXT and not (self._sheet.record and position)
                side = "left" if left else "right"
                look = self._format(
                    num_format="@", align=side, text_wrap=True, top=top, bottom=bottom
                )
                self._text(self._row, position, value or "", look)
            else:
                look = self._format(num_format=display_code(style, value), top=top, bottom=bottom)
                self._cells.write_number(self._row, position, _Exact(value), look)
        self._row += 1

    def _add_notes(self, colour: str) -> None:
        for row, note in enumerate(self._sheet.notes, start=self._row):
            self._paragraph(row, note, colour)

    def _paragraph(self, row: int, text: str, colour: str) -> None:
        """Across the table's width. Excel does not fit a merged row's height by itself."""
        look = self._format(font_color=colour, text_wrap=True)
        room = 0.95 * sum(self._widths)
        lines = sum(math.ceil(display_width(line) / room) for line in text.splitlines())
        self._cells.set_row(row, min(400, _LINE_HEIGHT * lines + 4))
        if len(self._widths) > 1:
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


def _widths(sheet: Sheet) -> list[int]:
    headings = [display_width(column.heading) for column in sheet.columns]
    cells = [column.width for column in sheet.columns]
    if not sheet.columns:
        return [_PORTRAIT_WIDTH]
    needed = [max(headings), max(cells)] if sheet.record else map(max, headings, cells)
    widths = [min(_WIDEST_COLUMN, max(width, 6) + 3) for width in needed]
    spare = _LEAST_PAGE_WIDTH - sum(widths)
    return [*widths, spare] if spare > 0 else widths  # an empty column gives the notes room

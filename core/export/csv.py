"""Tables at full precision. One alone is a plain rectangle; several are stacked under titles."""

import csv
from collections.abc import Iterable, Iterator
from io import StringIO
from typing import BinaryIO

from core.data.guarding import inert
from core.errors import UserError
from core.export.cells import Value, notice_text, readable_tables, row_slices, sheet_values
from core.export.spreadsheets import sheet_fields
from core.report.blocks import Notice, Report, Table
from core.report.formatting import table_notes
from core.report.numerals import Part

Rows = Iterable[Iterable[Value | Part]]


def write(report: Report, stream: BinaryIO) -> None:
    tables = readable_tables(report)
    if not tables:
        raise UserError(f"“{report.title}” has no table to put in a CSV file.")
    if stream.seekable():  # a file and not a pipe: Excel reads UTF-8 only after this mark
        stream.write("\ufeff".encode())
    for rows in _table_rows(tables[0]) if len(tables) == 1 else _stacked(report, tables):
        text = StringIO()
        csv.writer(text).writerows(map(_cell, row) for row in rows)
        stream.write(text.getvalue().encode())


def _cell(cell: Value | Part) -> Value:
    value = cell.value if isinstance(cell, Part) else cell
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)  # or an account's number would end in ".0", and match no other table's
    return inert(value) if isinstance(value, str) else value


def _stacked(report: Report, tables: list[Table]) -> Iterator[Rows]:
    yield ([line] for line in (report.title, report.status) if line)
    for table in tables:
        yield [[], [table.title]]
        yield from _table_rows(table)
        yield ([note] for note in table_notes(table))
    if notices := report.find(Notice):
        yield [[], ["Notices"], *([notice_text(notice)] for notice in notices)]


def _table_rows(table: Table) -> Iterator[Rows]:
    fields = sheet_fields(table)
    yield [[field.heading for field in fields]]
    for rows in row_slices(table):
        yield zip(*(sheet_values(field, rows) for field in fields), strict=True)

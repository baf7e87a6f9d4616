"""An Excel workbook: a sheet for each table, and one for the readings and notices."""

import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from msgspec.json import encode

from core.child import ChildFailed, run_child
from core.errors import UserError
from core.export.cells import notice_text, readable_tables, row_slices, sheet_values
from core.export.lines import display_width, one_line
from core.export.spreadsheets import sheet_fields
from core.export.workbook import Column, Rows, Sheet, fill_workbook
from core.progress import stage
from core.report.blocks import Field, Notice, Report, Table, Text, flattened
from core.report.formatting import ABSENT, FieldFormat, table_notes

ROWS_ON_A_SHEET = 1_000_000  # Excel has 1,048,576, which leaves room for the title and notes
MOST_COLUMNS = 16_384
MOST_CELLS_IN_PROCESS = 20_000
_LONGEST_NAME = 31
_HEADINGS = ("chapter", "heading", "subheading")


def write(report: Report, stream: BinaryIO) -> None:
    tables = [part for table in readable_tables(report) for part in _within_limits(table)]
    large = sum(map(_cell_count, tables)) > MOST_CELLS_IN_PROCESS
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "workbook.xlsx")
        (_fill_in_child if large else fill_workbook)(path, _pieces(report, tables))
        with path.open("rb") as workbook:
            shutil.copyfileobj(workbook, stream)


def _fill_in_child(path: Path, pieces: Iterable[Sheet | Rows]) -> None:
    """A Python loop over millions of cells would keep the window's thread waiting for the GIL."""
    try:
        run_child("core.export.workbook", path, fed=(encode(piece) + b"\n" for piece in pieces))
    except ChildFailed as cause:
        raise UserError(str(cause) or "Writing the workbook was stopped by the system.") from cause


def _cell_count(table: Table) -> int:
    return table.row_count * len(table.shown_fields)


def _within_limits(table: Table) -> Iterator[Table]:
    if len(columns := sheet_fields(table)) > MOST_COLUMNS:
        raise UserError(
            f"“{table.title}” has more than Excel's {MOST_COLUMNS:,} columns. Export it as CSV."
        )
    starts = range(0, table.row_count, ROWS_ON_A_SHEET)
    for number, start in enumerate(starts, start=1):
        rows = slice(start, start + ROWS_ON_A_SHEET)
        title = f"{table.title} ({number} of {len(starts)})" if len(starts) > 1 else table.title
        fields = [replace(field, cells=field.cells[rows]) for field in columns]
        yield replace(table, title=title, fields=fields)


def _pieces(report: Report, tables: list[Table]) -> Iterator[Sheet | Rows]:
    names = {"history"}  # Excel keeps this one for itself
    origin = " · ".join(filter(None, [report.title, report.status]))
    done, total = 0, sum(map(_cell_count, tables)) * 1.1  # compressing takes the rest
    for table in tables:
        name = _sheet_name(table.title or table.name, names)
        fields = [f for f in table.fields if not table.record or f.cells[0] is not None]
        columns = [_column(field) for field in fields]
        notes = table_notes(table)
        yield Sheet(name, table.title, origin, notes, columns, table.row_count, table.record)
        with stage(done / total, (done := done + _cell_count(table)) / total):
            for rows in row_slices(table):
                yield Rows([sheet_values(field, rows, ABSENT) for field in fields])
    remarks = [
        notice_text(block) if isinstance(block, Notice) else block.text
        for block in flattened(report.blocks)
        if isinstance(block, Notice) or (isinstance(block, Text) and block.style not in _HEADINGS)
    ]
    if remarks or not tables:
        yield Sheet(_sheet_name("Notes", names), "Notes", origin, remarks)


def _column(field: Field) -> Column:
    style, length = FieldFormat.of(field), len(field.cells)
    sample = [*field.cells[:: max(1, length // 500)], field.cells[length - 1]]
    return Column(field.heading, style, max(display_width(style.text(cell)) for cell in sample))


def _sheet_name(title: str, taken: set[str]) -> str:
    legal = " ".join(re.sub(r"[\[\]:*?/\\]|[^\0-\ufffd]", " ", one_line(title)).split())
    endings = ("" if number == 1 else f" {number}" for number in count(1))
    names = ((legal[: _LONGEST_NAME - len(end)].strip("' ") or "Table") + end for end in endings)
    name = next(name for name in names if name.lower() not in taken)
    taken.add(name.lower())
    return name

"""Comma-separated values: UTF-8, every digit, dates year first, and nothing for missing."""

from collections.abc import Callable
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from core.data.dataset import Column, Dataset, Kind
from core.data.guarding import inert
from core.export.data.arrow import as_bytes, date_texts, date_unit, joined, row_blocks, values_of
from core.report.formatting import quoted


def write(data: Dataset, stream: BinaryIO, suffix: str) -> list[str]:
    stream.write("\ufeff".encode())  # Excel reads UTF-8 only after this mark
    write_unmarked(data, stream)
    guarded = [
        column.name
        for column in data.columns
        if any(inert(text) != text for text in (column.name, *column.level_names))
    ]
    note = (
        f"In {quoted(guarded)}, text that starts with =, +, - or @ has an apostrophe before it, so "
        "that no spreadsheet runs it as a formula. Fitbench takes it off again on reading."
    )
    return [note] if guarded else []


def write_unmarked(data: Dataset, stream: BinaryIO) -> None:
    stream.write((",".join(map(_quoted, data.names)) + "\n").encode())
    spellers = [_speller(column) for column in data.columns]
    missing = '""' if len(spellers) == 1 else ""  # a blank line would be skipped
    for rows in row_blocks(data):
        cells = (pc.fill_null(spell(rows), missing) for spell in spellers)
        stream.write(as_bytes(joined(joined(*cells, between=","), "\n")))


def _quoted(text: str) -> str:
    return '"' + inert(text).replace('"', '""') + '"'


def _speller(column: Column) -> Callable[[slice], Any]:
    if column.has_levels:
        levels = pa.array(map(_quoted, column.level_names), pa.string())
        return lambda rows: levels.take(values_of(column, rows))
    if column.kind is Kind.DATE:
        unit = date_unit(column)
        return lambda rows: date_texts(values_of(column, rows), unit)
    return lambda rows: values_of(column, rows).cast(pa.string())

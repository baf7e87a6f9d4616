"""One plain sheet. XlsxWriter makes the empty workbook, and Arrow spells the cells.

XlsxWriter's own cells pass through Python one by one, which takes minutes for a million rows.
"""

import io
import zipfile
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter import Workbook

from core.data.dataset import Column, Dataset, Kind
from core.days import DAY, SPREADSHEET_EPOCH
from core.export.data import arrow
from core.export.data.arrow import as_bytes, joined, values_of
from core.export.lines import display_width
from core.report.formatting import quoted

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_575, 16_384, 32_767
_CELL_BYTES, _ESCAPE_BYTES = 100, 7  # at most: for a cell's markup, and for a byte of its text
_SHEET = "xl/worksheets/sheet1.xml"
_FIRST_DATE = np.datetime64("1900-03-01")  # before it, Excel's calendar is wrong or absent
_LOOKS: dict[str, dict[str, Any]] = {
    "heading": {"bold": True, "num_format": "@"},
    "text": {"num_format": "@"},  # so that it stays text when it is edited
    "D": {"num_format": "yyyy-mm-dd"},
    "s": {"num_format": "yyyy-mm-dd hh:mm:ss"},
    "us": {"num_format": "yyyy-mm-dd hh:mm:ss.000"},
}
_CONTROLS = [chr(code) for code in (*range(9), *range(11, 32), 0xFFFE, 0xFFFF)]


def write(data: Dataset, stream: BinaryIO, suffix: str) -> list[str]:
    arrow.check_size(data.row_count, _MOST_ROWS, "rows", "Excel")
    arrow.check_size(len(data.columns), _MOST_COLUMNS, "columns", "Excel")
    arrow.check_numbers(data, "Excel")
    empty, styles = _empty_workbook(data)
    with ZipFile(empty) as parts, ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name in parts.namelist():
            if name != _SHEET:
                book.writestr(name, parts.read(name))
        before, _, after = parts.read(_SHEET).partition(b"<sheetData/>")
        with book.open(_SHEET, "w", force_zip64=_may_be_huge(data)) as sheet:
            sheet.write(before.replace(b'<dimension ref="A1"/>', b"") + b"<sheetData>")
            sheet.writelines(_rows(data, styles))
            sheet.write(b"</sheetData>" + after)
    early = [column.name for column in data.columns if _is_early(column)]
    return [f"Excel has no dates before March 1900, so {quoted(early)} is text."] if early else []


def _may_be_huge(data: Dataset) -> bool:
    """Such a part needs ZIP64 from its first byte, and older programs cannot read that."""
    size = (len(data.columns) + 1) * data.row_count * _CELL_BYTES
    for column in (column for column in data.columns if column.has_levels):
        lengths = np.asarray(pc.binary_length(arrow.levels_of(column)))
        size += _ESCAPE_BYTES * int(np.dot(lengths, column.level_counts()))
    return size > zipfile.ZIP64_LIMIT


def _empty_workbook(data: Dataset) -> tuple[io.BytesIO, dict[str, int]]:
    empty = io.BytesIO()
    with Workbook(empty, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Data")
        sheet.freeze_panes(1, 0)
        for at, column in enumerate(data.columns):
            texts = (column.name, *column.level_names[:100])
            least = 20 if column.kind is Kind.DATE else 9
            sheet.set_column(at, at, min(max(least, *map(display_width, texts)) + 2, 50))
        styles = {name: book.add_format(look)._get_xf_index() for name, look in _LOOKS.items()}
    return empty, styles


def _rows(data: Dataset, styles: dict[str, int]) -> Iterator[Any]:
    headings = _text_cells(pa.array(data.names), styles["heading"], "a name")
    yield from (b"<row>", as_bytes(headings), b"</row>")
    spellers = [_speller(column, styles) for column in data.columns]
    for rows in arrow.row_blocks(data):
        cells = (pc.fill_null(spell(rows), "<c/>") for spell in spellers)
        yield as_bytes(joined("<row>", *cells, "</row>"))


def _speller(column: Column, styles: dict[str, int]) -> Callable[[slice], Any]:
    def numbers(values: Any, style: int = 0) -> Any:
        start = f'<c s="{style}"><v>' if style else "<c><v>"
        return joined(start, values.cast(pa.string()), "</v></c>")

    def texts(values: Any) -> Any:
        return _text_cells(values, styles["text"], f"a cell, as in “{column.name}”")

    if column.has_levels:
        levels = texts(arrow.levels_of(column))
        return lambda rows: levels.take(values_of(column, rows))
    if column.kind is Kind.NUMERIC:
        return lambda rows: numbers(values_of(column, rows))
    unit = arrow.date_unit(column)
    if _is_early(column):
        return lambda rows: texts(arrow.date_texts(values_of(column, rows), unit))
    days = pa.array((column.values - SPREADSHEET_EPOCH) / DAY, from_pandas=True)
    return lambda rows: numbers(days[rows], styles[unit])


def _is_early(column: Column) -> bool:
    return column.kind is Kind.DATE and bool((column.values < _FIRST_DATE).any())


def _text_cells(texts: Any, style: int, place: str) -> Any:
    longest = pc.max(pc.utf8_length(texts)).as_py() or 0
    arrow.check_size(longest, _LONGEST_TEXT, f"characters in {place}", "Excel")
    texts = pc.replace_substring_regex(texts, "_(x[0-9A-Fa-f]{4})", r"_x005F_\1")
    escapes = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
    if pc.any(pc.match_substring_regex(texts, f"[{''.join(_CONTROLS)}]")).as_py():
        escapes |= {control: f"_x{ord(control):04X}_" for control in _CONTROLS}
    for character, escape in escapes.items():
        texts = pc.replace_substring(texts, character, escape)
    start = f'<c s="{style}" t="inlineStr"><is><t xml:space="preserve">'
    return joined(start, texts, "</t></is></c>")

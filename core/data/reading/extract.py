"""A script that takes the cells out of a workbook or a statistics package's file.

It runs in an interpreter of its own, because both libraries hold the GIL for seconds, cannot be
cancelled, and may abort on a damaged file. To start quickly it imports nothing from Fitbench.
It writes one line of JSON, then for each column its numbers and its texts, sized as that line says.
"""

import json
import math
import re
import sys
from array import array
from collections.abc import Iterable, Sequence
from datetime import time
from functools import partial
from pathlib import Path
from typing import Any
from xml.parsers import expat
from zipfile import ZipFile, is_zipfile

Extract = tuple[dict[str, Any], Iterable[Sequence[Any]]]
Range = tuple[tuple[int, int], tuple[int, int]]

_NOTES = re.compile(
    r"read ?me|notes?|info\w*|about|contents?|cover|meta\w*|codebook|legend|instructions"
    r"|hinweise?|inhalt|notas?|lisez.moi",
    re.IGNORECASE,
)
_RUN = 2048
_SECONDS_A_DAY = 86_400
_ODS_CELLS = "content.xml"
_MERGED = re.compile(rb"mergeCell\b")
_SPANNED = re.compile(rb"""number-rows-spanned=["'](?!1["'])""")


def workbook(path: str, wanted: str) -> Extract:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with Path(path).open("rb") as file:  # so that the content, not the name, gives the format
        book = CalamineWorkbook.from_filelike(file)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted and wanted not in names:
        return {"sheets": names, "sheet": None}, []
    sheets.sort(
        key=lambda s: (s.visible != SheetVisibleEnum.Visible, bool(_NOTES.fullmatch(s.name)))
    )
    parts = _parts(path)
    is_ods = _ODS_CELLS in parts
    sheet_parts = [part for part in parts if re.search(r"worksheets/[^/]*\.xml$", part)]
    # Listing merged cells means parsing the sheet twice, and most workbooks have none.
    merges = not is_ods and (not sheet_parts or _mentions(path, sheet_parts, _MERGED))
    seen = []
    for name in [wanted] if wanted else [sheet.name for sheet in sheets]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        seen.append(sheet)
        if _holds_table(sheet.to_python(nrows=100)):
            break
    else:
        sheet = max(seen, key=lambda sheet: (sheet.width > 1, sheet.height * sheet.width))
    rows = sheet.to_python(skip_empty_area=False, empty_as_none=True)
    ranges = sheet.merged_cell_ranges if merges else []
    if is_ods and _mentions(path, [_ODS_CELLS], _SPANNED):
        ranges = _ods_merges(path, sheet.name)
    for (top, column), (bottom, right) in ranges:
        if column == right < len(rows[0] if rows else []):  # it stands for each row that it spans
            for row in rows[top + 1 : bottom + 1]:
                row[column] = rows[top][column]
    return {"sheets": names, "sheet": sheet.name}, zip(*rows, strict=True)


def _parts(path: str) -> list[str]:
    if not is_zipfile(path):
        return []
    with ZipFile(path) as archive:
        return archive.namelist()


def _mentions(path: str, parts: list[str], pattern: re.Pattern[bytes]) -> bool:
    with ZipFile(path) as archive:
        for name in parts:
            with archive.open(name) as part:
                text = b""
                while piece := part.read(1 << 18):
                    text = text[-32:] + piece
                    if pattern.search(text):
                        return True
    return False


def _ods_merges(path: str, sheet: str) -> list[Range]:
    """The library lists merged cells for every format but this one."""
    ranges: list[Range] = []
    wanted, row, next_row, column = False, 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal wanted, row, next_row, column
        if tag == "table:table":
            wanted, next_row = attributes.get("table:name") == sheet, 0
        elif wanted and tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif wanted and tag in ("table:table-cell", "table:covered-table-cell"):
            if (down := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                across = int(attributes.get("table:number-columns-spanned", 1))
                ranges.append(((row, column), (row + down - 1, column + across - 1)))
            column += int(attributes.get("table:number-columns-repeated", 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with ZipFile(path) as archive, archive.open(_ODS_CELLS) as content:
        parser.ParseFile(content)
    return ranges


def _holds_table(rows: list[list[Any]]) -> bool:
    """Notes are a column of sentences, or a few rows of words such as a list of contents."""
    filled = [[cell for cell in row if cell != ""] for row in rows]
    numbered = sum(any(isinstance(cell, int | float) for cell in row) for row in filled)
    wide, paired = (sum(len(row) >= least for row in filled) for least in (3, 2))
    return min(wide, numbered) >= 2 or paired > 15 or numbered >= max(2, sum(map(bool, filled)) / 2)


def labelled(path: str, kind: str) -> Extract:
    import pyreadstat

    catalogue = Path(path).with_suffix(".sas7bcat")
    read = partial(getattr(pyreadstat, f"read_{kind}"), path, output_format="dict")
    columns, meta = read()
    if kind != "dta" and (times := [name for name in columns if _holds_times(columns[name])]):
        # The library wraps a length of time round the clock, so that 30 hours become 06:00.
        for name, seconds in read(usecols=times, disable_datetime_conversion=True)[0].items():
            if any(each and (each < 0 or each >= _SECONDS_A_DAY) for each in seconds):
                columns[name] = seconds
    labels = meta.variable_value_labels
    if kind == "sas7bdat" and catalogue.exists():
        formats = pyreadstat.read_sas7bcat(str(catalogue), output_format="dict")[1].value_labels
        labels = {name: formats.get(key, {}) for name, key in meta.variable_to_label.items()}
    described = [
        {
            "name": name,
            "label": meta.column_names_to_labels.get(name) or "",
            "value_labels": list(labels.get(name, {}).items()),
            "ordered": meta.variable_measure.get(name) == "ordinal",
        }
        for name in columns
    ]
    return {"columns": described}, columns.values()


def _holds_times(cells: Sequence[Any]) -> bool:
    return isinstance(next((c for c in cells if c is not None and c == c), None), time)


def packed(cells: Sequence[Any]) -> tuple[bytes, bytes]:
    """The stored numbers with NaN between them, and the other cells as text, each ended by NUL."""
    numbers, texts = array("d"), []
    any_number = False
    for start in range(0, len(cells), _RUN):
        run = cells[start : start + _RUN]
        types = set(map(type, run))
        any_number |= float in types or int in types
        if types <= {float, int}:
            numbers.fromlist(list(run))
            texts.append("\0" * len(run))
        else:
            numbers.fromlist([cell if type(cell) in (float, int) else math.nan for cell in run])
            texts.append("\0".join(map(_text, run)) + "\0")
    return numbers.tobytes() if any_number else b"", "".join(texts).encode(errors="replace")


def _text(cell: Any) -> str:
    if cell is None or type(cell) in (float, int):
        return ""
    return str(cell).upper() if isinstance(cell, bool) else str(cell).replace("\0", "")


def main(kind: str, path: str, sheet: str) -> None:
    try:
        facts, columns = workbook(path, sheet) if kind == "workbook" else labelled(path, kind)
        parts = [part for cells in columns for part in packed(cells)]
    except Exception as error:
        facts, parts = {"error": f"{type(error).__name__}: {error}"}, []
    facts["sizes"] = [len(part) for part in parts]
    sys.stdout.buffer.writelines([json.dumps(facts).encode(), b"\n", *parts])
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    import gc
    import os

    gc.disable()  # millions of cells, and no cycles among them
    main(*sys.argv[1:])
    os._exit(0)

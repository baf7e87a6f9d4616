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
from pathlib import Path
from typing import Any

Extract = tuple[dict[str, Any], Iterable[Sequence[Any]]]

_NOTES = re.compile(
    r"read ?me|notes?|info\w*|about|contents?|cover|meta\w*|codebook|legend|instructions"
    r"|hinweise?|inhalt|notas?|lisez.moi",
    re.IGNORECASE,
)
_RUN = 2048
_MOST_MERGED_BYTES = 10_000_000  # finding merged cells means reading the sheet twice


def workbook(path: str, wanted: str) -> Extract:
    from python_calamine import (
        CalamineWorkbook,
        MergedCellsNotSupported,
        SheetTypeEnum,
        SheetVisibleEnum,
    )

    with Path(path).open("rb") as file:  # so that the content, not the name, gives the format
        book = CalamineWorkbook.from_filelike(file)
    merges = Path(path).stat().st_size < _MOST_MERGED_BYTES
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted and wanted not in names:
        return {"sheets": names, "sheet": None}, []
    sheets.sort(
        key=lambda s: (s.visible != SheetVisibleEnum.Visible, bool(_NOTES.fullmatch(s.name)))
    )
    seen = []
    for name in [wanted] if wanted else [sheet.name for sheet in sheets]:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        except MergedCellsNotSupported:
            sheet, merges = book.get_sheet_by_name(name, load_merged_cells=False), False
        seen.append(sheet)
        if _holds_table(sheet.to_python(nrows=100)):
            break
    else:
        sheet = max(seen, key=lambda sheet: (sheet.width > 1, sheet.height * sheet.width))
    rows = sheet.to_python(skip_empty_area=False, empty_as_none=True)
    for (top, column), (bottom, right) in sheet.merged_cell_ranges if merges else []:
        if column == right < len(rows[0] if rows else []):  # it stands for each row that it spans
            for row in rows[top + 1 : bottom + 1]:
                row[column] = rows[top][column]
    return {"sheets": names, "sheet": sheet.name}, zip(*rows, strict=True)


def _holds_table(rows: list[list[Any]]) -> bool:
    """Notes are a column of sentences, or a few rows of words such as a list of contents."""
    filled = [[cell for cell in row if cell != ""] for row in rows]
    numbered = sum(any(isinstance(cell, int | float) for cell in row) for row in filled)
    wide, paired = (sum(len(row) >= least for row in filled) for least in (3, 2))
    return min(wide, numbered) >= 2 or paired > 15 or numbered >= max(2, sum(map(bool, filled)) / 2)


def labelled(path: str, kind: str) -> Extract:
    import pyreadstat

    catalogue = Path(path).with_suffix(".sas7bcat")
    columns, meta = getattr(pyreadstat, f"read_{kind}")(path, output_format="dict")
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

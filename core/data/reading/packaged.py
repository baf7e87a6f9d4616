"""Files that store typed cells: workbooks, SPSS, Stata, SAS and Parquet."""

import json
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.child import ChildFailed, run_child
from core.data.reading.cancelling import cancellable, cancellable_map
from core.data.reading.cells import PADDING, Cells, Grid, spelled, texts_of
from core.data.reading.limits import (
    MAX_BYTES,
    Unopenable,
    Unreadable,
    check_limit,
    check_shape,
)
from core.data.source import ImportOptions
from core.report.controls import Button

_DAMAGED = (
    "is damaged or incomplete. Fetch it again, or save it anew from the program that made it."
)


def read_workbook(path: Path, options: ImportOptions) -> Grid:
    facts, columns = _sheet(path, options.sheet or "", _stamp(path))
    sheets = facts["sheets"]
    if facts["sheet"] is None:
        raise Unreadable(
            f"has no sheet named “{options.sheet}”. Its sheets are {', '.join(sheets)}.",
            remedies=tuple(Button(f"Open {name}", options.but(sheet=name)) for name in sheets[:4]),
        )
    named = (f"sheet “{facts['sheet']}” of {len(sheets)}",) if len(sheets) > 1 else ()
    return Grid(columns, decisions=named, uncalculated=_is_uncalculated(path))


def _is_uncalculated(path: Path) -> bool:
    """Libraries that write formulas leave nothing or 0 for a result, and ask for a calculation."""
    with suppress(zipfile.BadZipFile, KeyError, zlib.error), zipfile.ZipFile(path) as archive:

        def start(name: str) -> bytes:
            with archive.open(name) as part:
                return part.read(1 << 18)

        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/sheet"))
        return b'fullCalcOnLoad="1"' in start("xl/workbook.xml") and any(
            b"</f>" in start(name) for name in sheets
        )
    return False


def sheet_names(path: Path) -> list[str]:
    return list(_extracted("workbook", path, "?")[0]["sheets"])  # no sheet may have that name


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


@lru_cache(maxsize=1)  # so that a preview or a remedy does not unpack the same sheet again
def _sheet(path: Path, name: str, stamp: tuple[int, ...]) -> tuple[dict[str, Any], list[Cells]]:
    if zipfile.is_zipfile(path):
        try:
            with zipfile.ZipFile(path) as archive:
                members = archive.infolist()
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise Unopenable(_DAMAGED) from error
        check_limit(sum(member.file_size for member in members), MAX_BYTES, "bytes when unpacked")
        parts = ("xl/", "content.xml", "theme/")
        if not any(member.filename.lstrip("/").lower().startswith(parts) for member in members):
            raise Unopenable("is an archive or a document, not a workbook. Unpack the table first.")
    return _extracted("workbook", path, name)


def read_labelled(path: Path, kind: str) -> Grid:
    facts, columns = _extracted(kind, path, "")
    described = facts["columns"]
    labelled = [_labelled(cells, own) for cells, own in zip(columns, described, strict=True)]
    return Grid(labelled, tuple(own["name"] for own in described))


def _labelled(cells: Cells, described: dict[str, Any]) -> Cells:
    """Categories only where labels cover most values, not just the ends of a scale or a code."""
    cells = replace(cells, label=described["label"])
    labels = {value: str(label).strip(PADDING) for value, label in described["value_labels"]}
    if not labels:
        return cells
    stored = cells.texts.to_pandas() if cells.numbers is None else cells.numbers
    codes, values = pd.factorize(stored, sort=True)
    covered = sum(value in labels for value in values)
    if cells.numbers is not None and 2 * covered <= len(values):
        return cells
    plain: list[str] = (
        list(map(str, values)) if cells.numbers is None else spelled(np.asarray(values)).to_pylist()
    )
    names = [labels.get(value) or text for value, text in zip(values, plain, strict=True)]
    repeated = pd.Index(names).duplicated(keep=False)
    names = [f"{n} ({t})" if r else n for n, t, r in zip(names, plain, repeated, strict=True)]
    texts = texts_of(names).take(pa.array(codes, mask=codes < 0))
    return replace(cells, texts=texts, levels=tuple(names), ordered=described["ordered"])


def _extracted(kind: str, path: Path, sheet: str) -> tuple[dict[str, Any], list[Cells]]:
    try:
        output = run_child(Path(__file__).with_name("extract.py"), kind, path.absolute(), sheet)
    except ChildFailed as cause:
        raise Unopenable(_DAMAGED) from cause
    start = output.index(b"\n") + 1
    facts = json.loads(output[:start])
    if error := facts.get("error"):
        if "Cell limit" in error:
            raise Unreadable(
                "has cells spread over too large an area. Delete any stray cells far from the "
                "table, or save it as CSV."
            )
        if error.startswith("OverflowError"):
            raise Unreadable(
                "has a date outside the years 1 to 9999. Make it missing in the program that made "
                "the file, or save the file as CSV."
            )
        locked = "password" in error.lower() or _is_encrypted(path)
        raise Unopenable(
            "is protected by a password. Save a copy without one." if locked else _DAMAGED
        )
    parts = np.split(np.frombuffer(output, np.uint8, offset=start), np.cumsum(facts["sizes"]))
    check_shape(0, len(parts) // 2)
    return facts, cancellable_map(_unpacked, list(zip(parts[:-1:2], parts[1::2], strict=True)))


def _is_encrypted(path: Path) -> bool:
    return "EncryptedPackage".encode("utf-16-le") in path.read_bytes()


def _unpacked(parts: tuple[Any, Any]) -> Cells:
    numbers, letters = parts
    ends = np.flatnonzero(letters == 0)
    offsets = np.append(0, ends - np.arange(len(ends))).astype(np.int32)
    lengths = np.diff(offsets)
    buffers = [np.packbits(lengths > 0, bitorder="little"), offsets, letters[letters != 0]]
    texts = pa.Array.from_buffers(pa.string(), len(ends), [pa.py_buffer(b) for b in buffers])
    return Cells(texts, numbers.copy().view(np.float64) if len(numbers) else None)


def read_parquet(path: Path) -> Grid:
    from pyarrow import parquet

    try:
        # In nanoseconds, Spark's 9999-12-31 would wrap round to 1816.
        with parquet.ParquetFile(path, coerce_int96_timestamp_unit="us") as file:
            check_shape(file.metadata.num_rows, file.metadata.num_columns)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            unpacked = sum(group.total_byte_size for group in groups)
            check_limit(unpacked, MAX_BYTES, "bytes when unpacked")
            table = cancellable(file.read)
        table.validate(full=True)
        flat = [at for at, field in enumerate(table.schema) if _is_flat(field.type)]
        columns = cancellable_map(_arrow_cells, table.select(flat).columns)
        labels = [(table.field(at).metadata or {}).get(b"label", b"").decode() for at in flat]
        columns = [replace(c, label=label) for c, label in zip(columns, labels, strict=True)]
        names = table.column_names
    except (pa.ArrowException, OSError, ValueError) as error:
        raise Unopenable(_DAMAGED) from error
    nested = [
        f"“{name}” skipped: not plain values" for at, name in enumerate(names) if at not in flat
    ]
    return Grid(columns, tuple(names[at] for at in flat), decisions=tuple(nested))


def _is_flat(kind: Any) -> bool:
    stored = kind.value_type if pa.types.is_dictionary(kind) else kind
    opaque = "binary" in str(stored)  # of any length, layout or fixed size
    return not (pa.types.is_nested(kind) or opaque or isinstance(kind, pa.BaseExtensionType))


def _arrow_cells(values: Any) -> Cells:
    kind = values.type
    if pa.types.is_dictionary(kind):
        levels = values.combine_chunks().dictionary.cast(pa.string()).to_pylist()
        texts = values.cast(kind.value_type).cast(pa.string())
        tidy = dict.fromkeys(level.strip(PADDING) for level in levels if level)
        return Cells(texts, levels=tuple(tidy), ordered=kind.ordered)
    if pa.types.is_timestamp(kind) and kind.tz:
        values = pc.local_timestamp(values)
    if pa.types.is_duration(kind):
        values = pa.array(values.to_numpy() / np.timedelta64(1, "s"))
    elif pa.types.is_decimal(kind) and kind.scale:
        values = values.cast(pa.string())  # the direct cast is not correctly rounded
    elif not pa.types.is_floating(kind) and not pa.types.is_integer(kind):
        return Cells(values.cast(pa.string()))
    numbers = np.asarray(values.cast(pa.float64(), safe=False))
    if pa.types.is_integer(kind) and (np.abs(numbers) >= 1e15).any():
        return Cells(values.cast(pa.string()))
    return Cells(pa.nulls(len(values), pa.string()), numbers)

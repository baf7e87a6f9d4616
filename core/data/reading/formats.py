"""Telling a file's format by its content, and handing it to the right reader."""

from dataclasses import replace
from pathlib import Path

from core.data.reading import TEXT_SUFFIXES, WORKBOOK_SUFFIXES, Origin, packaged
from core.data.reading.cancelling import cancellable_map
from core.data.reading.cells import Grid, pooled
from core.data.reading.delimited import read_delimited
from core.data.reading.limits import EMPTY, MAX_BYTES, Unopenable, Unreadable, check_limit
from core.data.reading.streamed import bytes_of, read_streamed
from core.data.source import ImportOptions
from core.errors import UserError

_READ_BYTES = 1 << 24
_SIGNATURES = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1\x15": "parquet",
    b"$FL2": "sav",
    b"$FL3": "sav",
    b"<stata_dta>": "dta",
    bytes(12) + b"\xc2\xea\x81\x60": "sas7bdat",
    b"HEADER RECORD*******": "xport",
}
_UNSIGNED = {
    ".dta": "dta",
    ".por": "por",
    ".sav": "sav",
    ".sas7bdat": "sas7bdat",
    ".parquet": "parquet",
}
_FOREIGN = {
    b"%pdf": "a PDF document",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"<table": "a web page",
    b"<?xml": "an XML document",
    b"{\\rtf": "a text document",
    b"\x1f\x8b": "a compressed archive",
    b'{"': "JSON",
    b"[{": "JSON",
}


def format_of(path: Path) -> str:
    if path.exists() and not path.is_file():
        raise Unreadable("is a folder or a device, not a file.")
    with path.open("rb") as file:
        start = file.read(64)
    if not start:
        raise Unopenable(EMPTY)
    check_limit(path.stat().st_size, MAX_BYTES, "bytes")
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            return kind
    for signature, what in _FOREIGN.items():
        if b"".join(start.removeprefix(b"\xef\xbb\xbf").lower().split()).startswith(signature):
            raise Unopenable(f"is {what}, not a table. Save its table as xlsx or CSV.")
    return _UNSIGNED.get(path.suffix.lower(), "text")


def read_grid(origin: Origin, options: ImportOptions) -> Grid:
    if isinstance(origin, str):
        return read_delimited(
            memoryview(origin.encode(errors="replace")), options.but(encoding="utf-8")
        )
    try:
        return _read_file(origin, options)
    except FileNotFoundError as error:
        raise Unreadable(f"is not in {origin.absolute().parent}. Was it moved?") from error
    except PermissionError as error:
        raise Unreadable(
            "is locked, or you may not read it. Close it in other programs and try again."
        ) from error
    except OSError as error:
        raise Unreadable(f"could not be read: {error.strerror}.") from error


def _content(path: Path) -> memoryview:
    content = pooled(path.stat().st_size)

    starts = range(0, len(content), _READ_BYTES)
    cancellable_map(
        lambda start: bytes_of(path, start, content[start : start + _READ_BYTES]), starts
    )
    return content


def _read_file(path: Path, options: ImportOptions) -> Grid:
    kind, suffix = format_of(path), path.suffix.lower()
    if kind == "workbook":
        grid, misnamed = packaged.read_workbook(path, options), suffix in TEXT_SUFFIXES
    elif kind == "text":
        grid = read_streamed(path, options) or read_delimited(_content(path), options)
        misnamed = suffix in WORKBOOK_SUFFIXES
        if misnamed and len(grid.columns) < 2:
            raise Unopenable("is not a workbook, whatever its name says, or it is damaged.")
    else:
        grid = (
            packaged.read_parquet(path) if kind == "parquet" else packaged.read_labelled(path, kind)
        )
        misnamed = False
    if misnamed:
        what = "text" if kind == "text" else "a workbook"
        return replace(grid, decisions=(f"{path.name} is really {what}", *grid.decisions))
    return grid


def offered(origin: Origin) -> tuple[str, list[str]]:
    """The format and the sheets, which decide what the import options can be."""
    try:
        if isinstance(origin, str) or (kind := format_of(origin)) == "text":
            return "text", []
        return kind, packaged.sheet_names(origin) if kind == "workbook" else []
    except (UserError, OSError):  # reading it will say what is wrong
        return "", []

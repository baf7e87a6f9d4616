"""Text files: their encoding, their separator, and their cells."""

import codecs
import csv
import io
import locale
import re
from collections import Counter
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from core.data.reading.cells import Cells, Grid
from core.data.reading.limits import MAX_CELL_BYTES, Unreadable, check_limit, check_shape
from core.data.reading.parallel import cancellable, in_parallel
from core.data.source import SEPARATORS, ImportOptions
from core.progress import checkpoint
from core.report.controls import Button

_PIECE = 1 << 22
_HEAD_BYTES = 1 << 18
_HEAD_ROWS = 200
_COMMA_NUMBER = re.compile(r"[-+−]?\D{0,3}\d[\d. ]*(,\d+)+(\.\d+)?\W{0,3}")


def read_delimited(data: bytes, options: ImportOptions) -> Grid:
    data, encoding = _as_utf8(data, options.encoding)
    head = data[:_HEAD_BYTES].decode(errors="ignore")
    if not head.strip():
        raise Unreadable("is empty.")
    if re.search("[\x00-\x08]", head.rstrip("\0")):
        raise Unreadable(
            "is not a kind of file that Fitbench reads, or it is damaged. If it is text, "
            "choose its encoding in the import options."
        )
    declared = re.match(r'"?sep=(.)"?[,;\t]*(\r\n?|\n)', head, re.IGNORECASE)
    if declared:  # a spreadsheet does not show this line, so it is not counted as a row
        data, head = data[len(declared[0].encode()) :], head[declared.end() :]
    separator = options.separator or (declared[1] if declared else _separator(head))
    if len(separator.encode()) != 1 or separator in '"\r\n\0':
        raise Unreadable(f"cannot be split at “{separator}”. Choose one plain character.")
    decisions = [] if encoding.startswith("utf") else [f"{encoding.title()} encoding"]
    if separator not in ",\x1f":
        decisions.append(f"{SEPARATORS.get(separator, f'“{separator}”')}-separated")
    if separator == " ":
        data = _single_spaced(data)
        head = data[:_HEAD_BYTES].decode(errors="ignore")
    width = _usual_width(head, separator)[0]
    columns = [Cells(texts) for texts in _columns(data, separator, width, options)]
    short_header = [len(row) for row in _head_rows(head, separator)[:1]] == [width - 1]
    return Grid(columns, (), separator, tuple(decisions), short_header)


def _as_utf8(data: bytes, chosen: str | None) -> tuple[bytes, str]:
    """A large file is judged by its first piece that is not ASCII, to keep the window alive."""
    starts = range(0, len(data), _PIECE)
    letters = np.frombuffer(data, np.uint8)
    encoding = chosen or "utf-8"
    at = next((at for at in starts if letters[at : at + _PIECE].max() > 127), None)
    if at is not None and not chosen:
        from bs4 import UnicodeDammit

        piece = data[at : at + _PIECE + 4]
        if len(piece) > _PIECE:
            piece = piece.rstrip(bytes(range(128, 256))) if b"\0" not in piece else piece
        guesses = ["utf-8", locale.getencoding(), "windows-1252"]
        encoding = UnicodeDammit(piece, user_encodings=guesses).original_encoding or encoding
    try:
        if codecs.lookup(encoding).name != "utf-8":
            "".encode(encoding)  # refuses codecs that are not for text
            pieces = codecs.iterdecode((data[at : at + _PIECE] for at in starts), encoding)
            data = b"".join([_utf8_piece(piece) for piece in pieces])
    except (LookupError, UnicodeError) as error:
        raise _wrong_encoding(encoding) from error
    return data.removeprefix(codecs.BOM_UTF8), encoding.lower()


def _utf8_piece(text: str) -> bytes:
    checkpoint()
    return text.encode()


def _wrong_encoding(encoding: str) -> Unreadable:
    return Unreadable(f"is not {encoding} text. Choose its encoding in the import options.")


def _head_rows(head: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(head[: csv.field_size_limit()], newline="")
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [row for row in islice(rows, _HEAD_ROWS) if row]


def _usual_width(head: str, separator: str) -> tuple[int, int]:
    """The commonest number of cells in a row that is split at all, and how many rows have it."""
    widths = Counter(len(row) for row in _head_rows(head, separator) if len(row) > 1)
    return max(widths.items(), key=lambda item: (item[1], item[0]), default=(1, 0))


def _separator(head: str) -> str:
    """The one that gives most rows of equal width. A single column gets one that never occurs."""
    lines = [line.strip() for line in head.splitlines()[:_HEAD_ROWS] if line.strip()]

    def merit(separator: str) -> float:
        rows = _head_rows(head, separator)
        width, count = _usual_width(head, separator)
        split = sum(len(row) > 1 for row in rows)
        if separator == ",":  # commas between digits may be decimal, and a header has none of those
            return count if re.search(r"\D,|,\D|,$", "¶".join(lines)) else count / 2
        return (split if split > 0.7 * len(rows) else count) + (width > 1) / 2

    best = max("\t;,|", key=merit)
    if best == "," and "," not in lines[0]:
        with_commas = [line for line in lines if "," in line]
        if with_commas and all(_COMMA_NUMBER.fullmatch(line) for line in with_commas):
            return "\x1f"
    if sum(len(row) > 1 for row in _head_rows(head, best)) >= max(len(lines) / 5, 1):
        if best != "," or not _is_spaced(lines) or "," in lines[0]:
            return best
    return " " if _is_spaced(lines) else best if _usual_width(head, best)[1] > 1 else ","


def _is_spaced(lines: list[str]) -> bool:
    """Names and sentences hold spaces too, so only an even table with numbers counts."""
    rows = _head_rows("\n".join(lines), " ")
    widths = {len(row) for row in rows[1:]}
    if len(widths) != 1 or len(rows[0]) < 2 or widths.pop() - len(rows[0]) not in (0, 1):
        return False
    return any(re.fullmatch(r"-?[\d.,]+", cell) for cell in rows[-1]) and not any(
        cell.startswith(("(", "[")) for cell in rows[0]
    )


def _whole(data: bytes) -> Any:
    ends = pa.py_buffer(np.array([0, len(data)], np.int64))
    return pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, pa.py_buffer(data)])


def _replaced(data: bytes, pattern: str, replacement: str) -> bytes:
    found = cancellable(lambda: pc.replace_substring_regex(_whole(data), pattern, replacement))
    return bytes(found[0].as_py())


def _single_spaced(data: bytes) -> bytes:
    return _replaced(_replaced(data, r'("[^"\n]*")|( ) *', r"\1\2"), r"(?m)^ | (\r?)$", r"\1")


def _columns(data: bytes, separator: str, width: int, options: ImportOptions) -> list[Any]:
    check_shape(1, width)
    quoted = not options.plain_quotes and b'"' in data
    if quoted and f'{separator} "'.encode() in data[:_HEAD_BYTES]:
        gap = rf"\x{ord(separator):02x}"  # a, "b, c": the quote counts although a space leads it
        data = _replaced(data, rf'({gap}) +("[^"]*")|("[^"]*")', r"\1\2\3")
    if not data.endswith((b"\n", b"\r")) and len(data) < _PIECE:
        data += b"\n"
    try:
        columns = cancellable(lambda: _parsed(data, separator, width, quoted))
    except pa.ArrowInvalid as error:
        if quoted:
            _check_quotes(data, separator, options)
        if "UTF8" in str(error):
            raise _wrong_encoding("UTF-8") from error
        raise Unreadable(f"has a row longer than {_PIECE:,} bytes, so it is no table.") from error
    check_shape(len(columns[0]), len(columns))
    if quoted and _has_open_lines(data, len(columns[0])):
        _check_quotes(data, separator, options)
    longest = in_parallel(lambda texts: pc.max(pc.binary_length(texts)).as_py() or 0, columns)
    check_limit(max(longest), MAX_CELL_BYTES, "bytes in one cell")
    return columns


def _parsed(data: bytes, separator: str, width: int, quoted: bool) -> list[Any]:
    def parse(text: bytes, width: int, ragged: list[Any] | None = None) -> Any:
        def set_aside(row: Any) -> str:
            assert ragged is not None
            ragged.append(row)
            return "skip"

        names = [str(position) for position in range(width)]
        return arrow_csv.read_csv(
            pa.BufferReader(text),
            # Only a single thread knows the numbers of the rows that it sets aside.
            arrow_csv.ReadOptions(
                column_names=names, block_size=_PIECE, use_threads=ragged is None
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                quote_char='"' if quoted else False,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=None if ragged is None else set_aside,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )

    try:
        return list(parse(data, width).columns)
    except pa.ArrowInvalid:
        _whole(data).cast(pa.large_string())  # fails if the fault lies in the encoding
    ragged: list[Any] = []
    even = parse(data, width, ragged)
    widest = max([width, *(row.actual_columns for row in ragged)])
    check_shape(len(even) + len(ragged), widest)
    padded = "".join(f"{row.text}{separator * (widest - row.actual_columns)}\n" for row in ragged)
    table = pa.concat_tables([even, parse(padded.encode(), widest)], promote_options="default")
    places = np.array([row.number - 1 for row in ragged]) - np.arange(len(ragged))
    order = np.insert(np.arange(len(even)), places, np.arange(len(even), len(table)))
    return list(table.take(order).columns)


def _has_open_lines(data: bytes, row_count: int) -> bool:
    """Whether some line ends inside quotes, as it does in a long note or after a lost quote."""
    letters = np.frombuffer(data, np.uint8)
    pieces = (letters[at : at + _PIECE] for at in range(0, len(data), _PIECE))
    ends = sum(np.count_nonzero(piece == ord("\n")) for piece in pieces)
    last_line = data[-_HEAD_BYTES:].rstrip().rpartition(b"\n")[2]
    return ends + (not data.endswith(b"\n")) != row_count or last_line.count(b'"') % 2 == 1


def _check_quotes(data: bytes, separator: str, options: ImportOptions) -> None:
    """Arrow would take all the rows after an unclosed quote for one cell, and say nothing."""
    ends = rf"\x{ord(separator):02x}\r\n"
    cell = rf'"(?:[^"]|"")*" *|"(?:[^"\r\n]|"")*"[^"{ends}][^{ends}]*|[^"{ends}][^{ends}]*|'
    rest = _replaced(data + b"\n", rf"\A(?:(?:{cell})[{ends}])*", "")
    if rest:
        before = data[: len(data) + 1 - len(rest)]
        line = max(before.count(b"\n"), before.count(b"\r")) + 1
        raise Unreadable(
            f"has a quotation mark in line {line:,} that is never closed. "
            "Close or remove it, or read quotation marks as plain characters.",
            remedies=(Button("Read quotes as plain characters", options.but(plain_quotes=True)),),
        )

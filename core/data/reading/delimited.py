"""Text files: from their bytes to their cells."""

import codecs
import locale
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from core.data.reading.cancelling import cancellable, cancellable_map
from core.data.reading.cells import Cells, Grid
from core.data.reading.limits import EMPTY, Unreadable, check_shape
from core.data.reading.separators import NUMBER, head_rows, likeliest_separator, usual_width
from core.data.source import SEPARATORS, ImportOptions
from core.progress import checkpoint
from core.report.controls import Button

_PIECE = 1 << 22
_HEAD_BYTES = 1 << 18
_COMMENTS = re.compile(rb"(?:#(?![^\s#]*[,;|\t]|\w*\d)[^\r\n]*(?:\r?\n)+)+")


class Cast(NamedTuple):
    """The columns that are parsed straight to numbers."""

    positions: tuple[int, ...] = ()
    decimal: str = "."


NO_CAST = Cast()


def read_delimited(data: memoryview, options: ImportOptions) -> Grid:
    data, encoding = _as_utf8(data, options.encoding)
    head = _head(data)
    if len(re.findall("[\x00-\x08]", head.rstrip("\0"))) > max(len(head) / 50, 1):
        wide = options.but(encoding="utf-16-be" if head[0] == "\0" else "utf-16-le")
        raise Unreadable(
            "is not a kind of file that Fitbench reads, or it is damaged. If it is text, "
            "choose its encoding in the import options.",
            remedies=(Button("Read as UTF-16", wide),) if head.count("\0") > len(head) / 4 else (),
        )
    declared = re.match(r'"?sep=(.)"?[,;\t]*(\r\n?|\n)', head, re.IGNORECASE)
    if declared:  # a spreadsheet does not show this line, so it is not counted as a row
        data, head = data[len(declared[0].encode()) :], head[declared.end() :]
    if not head.strip():
        raise Unreadable(EMPTY)
    comments, data = _without_comments(data)
    head = _head(data)
    separator = options.separator or (declared[1] if declared else likeliest_separator(head))
    if len(separator.encode()) != 1 or separator in '"\r\n\0':
        raise Unreadable(f"cannot be split at “{separator}”. Choose one plain character.")
    decisions = [] if encoding.startswith("utf") else [f"{encoding.title()} encoding"]
    if separator not in ",\x1f":
        decisions.append(f"{SEPARATORS.get(separator, f'“{separator}”')}-separated")
    if separator == " ":
        data = _single_spaced(data)
        head = _head(data)
    width = usual_width(head, separator)[0]
    short_header = [len(row) for row in head_rows(head, separator)[:1]] == [width - 1]
    if comments:
        numbers_next = any(map(NUMBER.fullmatch, head_rows(head, separator)[0]))
        rows = _comment_rows(comments, separator, width, numbers_next, options)
        data = np.append(np.frombuffer("".join(rows).encode(), np.uint8), data).data
    columns = [Cells(texts) for texts in _columns(data, separator, width, options)]
    grid = Grid(columns, (), separator, tuple(decisions), short_header, max(len(comments) - 1, 0))
    unusual = separator == " " or f'{separator} "' in head or short_header or len(columns) > width
    return replace(grid, even_width=encoding == "utf-8" and not unusual)


def further_rows(
    data: memoryview, lines: int, above: Grid, options: ImportOptions, cast: Cast = NO_CAST
) -> list[Any] | None:
    """The columns of a later piece of the file, if each of its lines is a row like those above."""
    quoted = not options.plain_quotes and _has_quote(data)
    try:
        columns = _parsed(data, above.separator, len(above.columns), quoted, cast)
    except pa.ArrowInvalid:
        return None
    alike = (len(columns), len(columns[0])) == (len(above.columns), lines)
    return columns if alike and not (quoted and _ends_in_quotes(data)) else None


def _without_comments(data: memoryview) -> tuple[list[str], memoryview]:
    """Sets aside the lines that start the file with a #, whose words would pass for cells."""
    found = _COMMENTS.match(data[:_PIECE])
    if not found or not _head(rest := data[found.end() :]).strip():
        return [], data
    return [line.decode(errors="replace") for line in found[0].splitlines()], rest


def _comment_rows(
    lines: list[str], separator: str, width: int, numbers_next: bool, options: ImportOptions
) -> Iterator[str]:
    """Each is one cell, unless it holds the names, as in "# year month rain"."""
    for number, line in enumerate(lines, start=1):
        names = " ".join(line.lstrip("#").split()) if separator == " " else line
        last = number == len(lines) and numbers_next
        if number == options.header_row or (last and usual_width(names, separator)[0] == width > 1):
            yield f"{names}\n"
        else:
            cell = line.replace(separator, "\xa0").replace('"', "”")  # only ever quoted as a note
            yield f"{cell}{separator * (width - 1)}\n"


def _head(data: memoryview) -> str:
    return str(data[:_HEAD_BYTES], "utf-8", "ignore")


def _pieces(data: memoryview) -> list[memoryview]:
    return [data[at : at + _PIECE] for at in range(0, len(data), _PIECE)]


def _ended(data: memoryview) -> memoryview:
    return data if bytes(data[-1:]) == b"\n" else np.append(data, np.uint8(ord("\n"))).data


def _as_utf8(data: memoryview, chosen: str | None) -> tuple[memoryview, str]:
    """A large file is judged by its first piece that is not ASCII, to keep the window alive."""
    encoding = chosen or "utf-8"
    pieces = _pieces(data)
    telling = next(
        compress(pieces, cancellable_map(lambda piece: np.max(piece) > 127, pieces)), None
    )
    if telling is not None and not chosen:
        from bs4 import UnicodeDammit

        logging.getLogger("bs4.dammit").disabled = True  # we say ourselves what is wrong
        piece = bytes(telling)
        if len(piece) == _PIECE and b"\0" not in piece:  # it may end in the middle of a letter
            piece = piece.rstrip(bytes(range(128, 256)))
        guesses = ["utf-8", locale.getencoding(), "windows-1252"]
        encoding = UnicodeDammit(piece, user_encodings=guesses).original_encoding or encoding
    try:
        if codecs.lookup(encoding).name != "utf-8":
            "".encode(encoding)  # refuses codecs that are not for text
            texts = codecs.iterdecode(map(bytes, pieces), encoding)
            data = memoryview(b"".join([_utf8_piece(text) for text in texts]))
    except (LookupError, UnicodeError) as error:
        raise _wrong_encoding(encoding) from error
    return data[3:] if bytes(data[:3]) == codecs.BOM_UTF8 else data, encoding.lower()


def _utf8_piece(text: str) -> bytes:
    checkpoint()
    return text.encode()


def _wrong_encoding(encoding: str) -> Unreadable:
    return Unreadable(f"is not {encoding} text. Choose its encoding in the import options.")


def _whole(data: memoryview) -> Any:
    ends = pa.py_buffer(np.array([0, len(data)], np.int64))
    return pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, pa.py_buffer(data)])


def _replaced(data: memoryview, pattern: str, replacement: str) -> memoryview:
    found = cancellable(lambda: pc.replace_substring_regex(_whole(data), pattern, replacement))
    return memoryview(found[0].as_buffer()).cast("B")


def _single_spaced(data: memoryview) -> memoryview:
    return _replaced(_replaced(data, r'("[^"\n]*")|( ) *', r"\1\2"), r"(?m)^ | (\r?)$", r"\1")


def _has_quote(piece: memoryview) -> bool:
    return bool((np.asarray(piece) == ord('"')).any())


def _columns(data: memoryview, separator: str, width: int, options: ImportOptions) -> list[Any]:
    check_shape(1, width)
    quoted = not options.plain_quotes and any(cancellable_map(_has_quote, _pieces(data)))
    if quoted and f'{separator} "' in _head(data):
        gap = rf"\x{ord(separator):02x}"  # a, "b, c": the quote counts although a space leads it
        data = _replaced(data, rf'({gap}) +("[^"]*")|("[^"]*")', r"\1\2\3")
    if len(data) < _PIECE:  # Arrow finds no rows in a lone line without an end
        data = _ended(data)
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
    return columns


def _parsed(
    data: memoryview, separator: str, width: int, quoted: bool, cast: Cast = NO_CAST
) -> list[Any]:
    def parse(text: bytes | memoryview, width: int, ragged: list[Any] | None = None) -> Any:
        def set_aside(row: Any) -> str:
            assert ragged is not None
            ragged.append(row)
            return "skip"

        names = [str(position) for position in range(width)]
        return arrow_csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)),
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
                column_types=dict.fromkeys(names, pa.string())
                | {str(position): pa.float64() for position in cast.positions},
                decimal_point=cast.decimal,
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


def _has_open_lines(data: memoryview, row_count: int) -> bool:
    """Whether some line ends inside quotes, as it does in a long note or after a lost quote."""
    ends = sum(np.count_nonzero(np.asarray(piece) == ord("\n")) for piece in _pieces(data))
    return ends + (data[-1] != ord("\n")) != row_count or _ends_in_quotes(data)


def _ends_in_quotes(data: memoryview) -> bool:
    return bytes(data[-_HEAD_BYTES:]).rstrip().rpartition(b"\n")[2].count(b'"') % 2 == 1


def _check_quotes(data: memoryview, separator: str, options: ImportOptions) -> None:
    """Arrow would take all the rows after an unclosed quote for one cell, and say nothing."""
    ends = rf"\x{ord(separator):02x}\r\n"
    cell = rf'"(?:[^"]|"")*" *|"(?:[^"\r\n]|"")*"[^"{ends}][^{ends}]*|[^"{ends}][^{ends}]*|'
    data = _ended(data)
    rest = _replaced(data, rf"\A(?:(?:{cell})[{ends}])*", "")
    if rest:
        before = bytes(data[: -len(rest)])
        line = max(before.count(b"\n"), before.count(b"\r")) + 1
        raise Unreadable(
            f"has a quotation mark in line {line:,} that is never closed. "
            "Close or remove it, or read quotation marks as plain characters.",
            remedies=(Button("Read quotes as plain characters", options.but(plain_quotes=True)),),
        )

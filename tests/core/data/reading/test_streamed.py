"""A file that is read in pieces gives the table that it gives when it is read whole."""

import numpy as np
import pytest

from core.data.reading import formats, streamed
from core.data.source import ColumnOptions, ImportOptions
from core.errors import UserError
from tests.core.data.reading.samples import read, shown

ROWS = 1200
AMOUNTS = np.random.default_rng(1).normal(50, 20, ROWS).round(2)


def lines(header="id,amount,gappy,arm"):
    rows = (
        f"{at + 1},{amount:.2f},{'NA' if at % 3 else at / 8},{'ab'[at % 2]}"
        for at, amount in enumerate(AMOUNTS)
    )
    return [header, *rows]


def with_line(line, at=600, **names):
    every = lines(**names)
    return "\n".join([*every[:at], line, *every[at:]]).encode()


PLAIN = "\n".join(lines()).encode()
IN_PIECES = {
    "plain": PLAIN,
    "Windows": b"\xef\xbb\xbf" + PLAIN.replace(b"\n", b"\r\n") + b"\r\n",
    "decimal commas": PLAIN.translate(bytes.maketrans(b",.", b";,")),
    "notes": b"# A comment\nA title\n\n" + PLAIN + b"\n\nSource: simulated\n",
    "a blank line": with_line(""),
    "a short line": with_line("7,1.5"),
    "a row of marks": with_line(",,NA,"),
    "a row of nan": with_line(",nan,,"),
    "a stray": with_line("7,about 3,2.5,a"),
    "a stray at the top": with_line("7,about 3,2.5,a", at=2),
    "a stray at the end": with_line("7,about 3,2.5,a", at=ROWS),
    "a code": with_line("007,1.5,2.5,a"),
    "a fraction": with_line("1.234,1.5,2.5,a"),
    "quotes": with_line('"7","1.5",2.5,"a, é"'),
    "a second header": with_line(lines()[0]),
    "a second header of years": with_line("id,2019,2020,arm", header="id,2019,2020,arm"),
    "a total": PLAIN + f"\nTotal,{AMOUNTS.sum():.2f},,".encode(),
}
WHOLE = {
    "a cell of many lines": with_line('7,1.5,2.5,"a' + "\n8,1.5,2.5,b" * 400 + '"'),
    "an open quote": with_line('7,1.5,2.5,"a'),
    "a long line": with_line("7,1.5,2.5,a,more"),
    "a late accent": with_line("7,1.5,2.5,é").decode().encode("windows-1252"),
    "UTF-16": PLAIN.decode().encode("utf-16"),
    "row names": "\n".join(lines("amount,gappy,arm")).encode(),
}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(streamed, "PIECE_BYTES", 3000)
    return tmp_path / "table.csv"


def outcome(path, **options):
    try:
        source = read(path, **options)
    except UserError as error:
        return error.message
    columns = [(column.kind, column.stray) for column in source.data.columns]
    notices = [notice.message for notice in source.notices]
    return shown(source), columns, source.decisions, notices, source.file_rows.tolist()


@pytest.mark.parametrize("case", IN_PIECES | WHOLE)
def test_pieces_change_nothing(case, path, monkeypatch):
    path.write_bytes((IN_PIECES | WHOLE)[case])
    assert (streamed.read_streamed(path, ImportOptions()) is None) == (case in WHOLE)
    in_pieces = outcome(path)
    monkeypatch.setattr(formats, "read_streamed", lambda *_: None)
    assert in_pieces == outcome(path)


def test_numbers_keep_their_rows_and_text_keeps_its_spelling(path):
    path.write_bytes(PLAIN)
    assert (read(path).data["amount"].values == AMOUNTS).all()
    as_text = read(path, columns=(ColumnOptions("amount", "text"),))
    assert shown(as_text)["amount"] == [f"{amount:.2f}" for amount in AMOUNTS]

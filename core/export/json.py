"""Every table and notice at full precision, for programs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from msgspec.json import Encoder

from core.export.cells import row_slices, values
from core.report.blocks import Notice, Report, Table

_encode = Encoder(enc_hook=float).encode  # for a Share


def write(report: Report, stream: BinaryIO) -> None:
    tables: dict[str, list[Table]] = defaultdict(list)  # tables that share a name run on as one
    for table in report.find(Table):
        tables[table.name].append(table)
    stream.write(b'{"tables":{')
    for position, (name, parts) in enumerate(tables.items()):
        stream.write(b"%s\n%s:[" % (b"," if position else b"", _encode(name)))
        for count, rows in enumerate(_encoded_rows(parts)):
            stream.write(b"," + rows if count else rows)
        stream.write(b"]")
    notices = [
        {"code": each.code, "severity": each.severity, "title": each.title, "message": each.message}
        for each in report.find(Notice)
    ]
    stream.write(b'},\n"notices":%s}\n' % _encode(notices))


def _encoded_rows(tables: Iterable[Table]) -> Iterator[bytes]:
    for table in tables:
        keys = [field.key for field in table.fields]
        for rows in row_slices(table):
            columns = [values(field, rows) for field in table.fields]
            records = [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)]
            yield _encode(records)[1:-1]

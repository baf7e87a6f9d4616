"""A format, as it would be added to core/export/."""

from core.report.blocks import Table


def write(report, stream):
    stream.write("".join(f"{table.title}\n" for table in report.find(Table)).encode())

"""One file for each format that a report can leave in."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from core.errors import UserError
from core.files import replacing

if TYPE_CHECKING:
    from core.report.blocks import Report


@dataclass(frozen=True)
class Exporter:
    """A format. The module of its name in this package has `write(report, stream)`."""

    name: str
    suffix: str
    label: str
    printable: bool = True  # False for what makes no sense on standard output

    def write(self, report: Report, stream: BinaryIO) -> None:
        import_module(f"{__name__}.{self.name}").write(report, stream)


EXPORTERS = (
    Exporter("xlsx", ".xlsx", "Excel workbook", printable=False),
    Exporter("csv", ".csv", "Comma-separated values"),
    Exporter("text", ".txt", "Plain text"),
    Exporter("json", ".json", "JSON"),
)


def exporter_for(path: Path) -> Exporter:
    for exporter in EXPORTERS:
        if exporter.suffix == path.suffix.lower():
            return exporter
    suffixes = ", ".join(exporter.suffix for exporter in EXPORTERS)
    raise UserError(f"The ending of “{path.name}” picks the format. Use one of {suffixes}.")


def export(report: Report, path: Path) -> None:
    exporter = exporter_for(path)
    with replacing(path) as stream:
        exporter.write(report, stream)

"""One file for each format that a report can leave in."""

from __future__ import annotations

import re
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO
from zlib import crc32

from core.export.endings import by_ending
from core.files import replacing
from core.progress import stage

if TYPE_CHECKING:
    from core.report.blocks import Report


@dataclass(frozen=True)
class Exporter:
    """A format. The module of its name in this package has `write(report, stream)`."""

    name: str
    suffix: str
    label: str
    printable: bool = True  # False for what makes no sense on standard output
    figures: bool = False
    beside: str = ""  # the format of its figures, if they are files of their own
    for_programs: bool = False  # it takes every table, and no table style
    markup: bool = False  # printable, but read as pages and not as the text that it is
    about: str = ""  # beside it in the Export dialog

    def write(self, report: Report, stream: BinaryIO, *figure_files: str) -> None:
        from core.report.style import styling

        with styling(report.style):
            import_module(f"{__name__}.{self.name}").write(report, stream, *figure_files)


EXPORTERS = (
    Exporter("word", ".docx", "Word document", printable=False, figures=True),
    Exporter(
        "xlsx",
        ".xlsx",
        "Excel workbook",
        printable=False,
        about="Each table gets a sheet, with its numbers at full precision.",
    ),
    Exporter("pdf", ".pdf", "PDF document", printable=False, figures=True),
    Exporter("html", ".html", "Web page", figures=True, markup=True),
    Exporter("latex", ".tex", "LaTeX", figures=True, beside="pdf"),
    Exporter("markdown", ".md", "Markdown", figures=True, beside="png"),
    Exporter(
        "csv",
        ".csv",
        "Comma-separated values",
        about="Numbers are at full precision, with a decimal point.",
    ),
    Exporter("text", ".txt", "Plain text"),
    Exporter(
        "json",
        ".json",
        "JSON",
        for_programs=True,
        about="For programs: full precision, whatever the style.",
    ),
)


def exporter_for(path: Path) -> Exporter:
    return by_ending(path, EXPORTERS)


def export(report: Report, path: Path) -> None:
    """No file takes the place of an earlier one until all are complete."""
    exporter = exporter_for(path)
    with ExitStack() as files:
        stream = files.enter_context(replacing(path))
        if not exporter.beside:
            exporter.write(report, stream)
            return
        from core.export.figure import render
        from core.export.paper import Plate, laid_out

        names = f"{_plain_name(path.stem)}-figure-{{}}.{exporter.beside}"
        with stage(0, 0.1):
            exporter.write(report, stream, names)
        with stage(0.1, 1):
            for item in laid_out(report):
                if isinstance(item, Plate):
                    target = files.enter_context(replacing(path.parent / names.format(item.number)))
                    target.write(render(item.picture, exporter.beside, item.size, titled=False))


def _plain_name(stem: str) -> str:
    """One that LaTeX and Markdown take as it is, and that no other report's figures have."""
    plain = re.sub(r"[^A-Za-z0-9_-]+", "-", stem).strip("-")
    return plain if plain == stem else f"{plain or 'report'}-{crc32(stem.encode()) % 16**4:04x}"

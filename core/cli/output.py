"""Where a subcommand's report goes."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.cli.table_style import add_style_arguments
from core.errors import UserError
from core.export import EXPORTERS, export, exporter_for
from core.files import same_file

if TYPE_CHECKING:
    from core.publishing.composing import Audience
    from core.report.blocks import Report

_PRINTABLE = {exporter.name: exporter for exporter in EXPORTERS if exporter.printable}
_TARGETS = ("output", "save")


def add_output_arguments(parser: ArgumentParser) -> None:
    suffixes = ", ".join(exporter.suffix for exporter in EXPORTERS)
    group = parser.add_argument_group("output")
    group.add_argument(
        "--format", choices=_PRINTABLE, help="of standard output (default: text; none with -o)"
    )
    group.add_argument(
        "-o", "--output", type=_exportable, metavar="FILE", help=f"write a file: {suffixes}"
    )
    group.add_argument("--no-figures", action="store_true", help="leave the figures out")
    add_style_arguments(parser)


def audience(arguments: Namespace) -> Audience:
    from core.publishing.composing import Audience

    filed = [exporter_for(arguments.output)] if arguments.output else []
    printed = [_PRINTABLE[arguments.format]] if arguments.format else []
    figures = any(e.figures for e in filed) or any(e.figures and not e.beside for e in printed)
    return replace(Audience.of(filed + printed), figures=figures and not arguments.no_figures)


def check_targets(arguments: Namespace) -> None:
    """Every other path among the arguments is read, and so must not be written."""
    paths = {key: value for key, value in vars(arguments).items() if isinstance(value, Path)}
    targets = [paths.pop(key) for key in _TARGETS if key in paths]
    for target in targets:
        if any(same_file(target, source) for source in paths.values()):
            raise UserError(
                f"“{target.name}” is read by this command, and would be lost. "
                "Choose another name for the output."
            )


def deliver(report: Report, arguments: Namespace) -> None:
    if arguments.output:
        export(report, arguments.output)
    if arguments.format or not arguments.output:
        try:
            _PRINTABLE[arguments.format or "text"].write(report, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise UserError(f"The output could not be written: {error.strerror}.") from error


def _exportable(text: str) -> Path:
    try:
        exporter_for(Path(text))
    except UserError as error:
        raise ArgumentTypeError(error.message) from error
    return Path(text)

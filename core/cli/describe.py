"""`fitbench describe`: what each column holds, overall or by group."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from core.cli.common import add_data_arguments, add_save_argument, analyse, open_document

if TYPE_CHECKING:
    from core.report.blocks import Report


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("columns", nargs="*", metavar="COLUMN", help="by default, every column")
    parser.add_argument("--by", metavar="COLUMN", help="describe each group of this column")
    add_save_argument(parser)


def run(arguments: Namespace) -> Report:
    from core.options import Description

    description = Description(tuple(dict.fromkeys(arguments.columns)), arguments.by)
    return analyse(arguments, open_document(arguments), description)

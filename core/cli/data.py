"""`fitbench data`: the prepared data of a project, or a data file, in another format."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from core.cli.common import open_document
from core.cli.import_options import add_import_options
from core.errors import UserError
from core.export.data import FORMATS, export_data, format_for
from core.files import PROJECT_SUFFIX, same_file

if TYPE_CHECKING:
    from core.project.document import Document
    from core.report.blocks import Report


def add_arguments(parser: ArgumentParser) -> None:
    suffixes = ", ".join(format.suffix for format in FORMATS)
    parser.add_argument("data", type=Path, metavar="PROJECT", help="a project or a data file")
    parser.add_argument("target", type=Path, metavar="FILE", help=f"the file to write: {suffixes}")
    parser.add_argument(
        "--all-rows",
        action="store_true",
        help="keep the rows that are not in use too, marked in a column",
    )
    add_import_options(parser)
    parser.set_defaults(categorical=[])


def run(arguments: Namespace) -> Report:
    from core.engine import Engine
    from core.project.storage import load_project
    from core.publishing.composing import data_notices
    from core.report.blocks import Notice, Report, Text

    format_for(arguments.target)
    is_project = arguments.data.suffix.lower() == PROJECT_SUFFIX
    document = load_project(arguments.data) if is_project else open_document(arguments)
    spare_the_source(document, arguments.target)
    engine = Engine()
    data = engine.prepared(document.recipe).data
    written, *changes = export_data(data, arguments.target, all_rows=arguments.all_rows)
    notices = [Notice("export_changed", change, "info") for change in changes]
    return Report(
        document.recipe.source.name,
        [Text(written), *notices, *data_notices(engine, document.recipe)],
    )


def spare_the_source(document: Document, *targets: Path) -> None:
    for target in targets:
        if same_file(target, Path(document.recipe.source.path)):
            raise UserError(
                f"“{target.name}” is the file that the data came from, and would be lost. "
                "Choose another name."
            )

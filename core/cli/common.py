"""What the subcommands share: reading the data, running an analysis and saving the project."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.cli.import_options import add_import_options, import_options
from core.cli.output import audience
from core.cli.table_style import chosen_style
from core.errors import UserError
from core.files import PROJECT_SUFFIX

if TYPE_CHECKING:
    from core.engine import Engine
    from core.options import Analysis
    from core.project.document import Document
    from core.report.blocks import Report


def add_data_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="the data file")
    parser.add_argument(
        "--categorical",
        action="append",
        default=[],
        metavar="COLUMN",
        help="treat this column as categories; may be repeated",
    )
    add_import_options(parser)


def add_save_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--save",
        type=_project_path,
        metavar="PROJECT.fitbench",
        help="save the data and the analysis as a project",
    )


def add_level_argument(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--level", type=_level, default=0.95, help="of the confidence intervals (default: 0.95)"
    )


def whole_number(least: int) -> Callable[[str], int]:
    def parsed(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"“{text}” is not a whole number of {least} or more")
        return int(text)

    return parsed


def open_document(arguments: Namespace) -> Document:
    from core.data.dataset import Kind
    from core.data.reading import read_table
    from core.data.steps import ChangeKind
    from core.project.document import Document, Recipe

    source = read_table(arguments.data, import_options(arguments))
    steps = tuple(
        ChangeKind(name, Kind.CATEGORICAL)
        for name in dict.fromkeys(arguments.categorical)
        if source.data[name].kind is not Kind.CATEGORICAL
    )
    return Document(Recipe(source, steps))


def analyse(
    arguments: Namespace, document: Document, analysis: Analysis, engine: Engine | None = None
) -> Report:
    """All the views of one analysis as one report. Saves the project if that was asked for."""
    from core.engine import Engine
    from core.publishing.composing import compose
    from core.publishing.outline import pieces_of

    engine = engine or Engine()
    prepared = engine.prepared(document.recipe)
    if prepared.skipped:
        raise UserError(prepared.problems[min(prepared.skipped)])
    document = document.adding(analysis)
    document = replace(document, style=chosen_style(arguments, document.style))
    pieces = [piece for piece in pieces_of(document) if piece.entry == document.entries[-1].id]
    report = compose(engine, document, pieces, replace(audience(arguments), strict=True))
    if getattr(arguments, "save", None):
        from core.project.storage import save_project

        save_project(document, arguments.save)
    return report


def _level(text: str) -> float:
    try:
        if 0 < float(text) < 1:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"“{text}” is not between 0 and 1; write 95% as 0.95")


def _project_path(text: str) -> Path:
    if Path(text).suffix.lower() != PROJECT_SUFFIX:
        raise ArgumentTypeError("a project's name ends in .fitbench")
    return Path(text)

"""`fitbench report`: every analysis of a saved project, on its own data or on newer."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.cli.output import audience
from core.cli.table_style import chosen_style

if TYPE_CHECKING:
    from core.report.blocks import Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .fitbench file")
    parser.add_argument(
        "--data",
        type=Path,
        metavar="NEWER_FILE",
        help="run the steps and analyses on this file instead; the project is not changed",
    )


def run(arguments: Namespace) -> Report:
    from core.engine import Engine
    from core.project.replacing import differences, read_like, with_source
    from core.project.storage import load_project
    from core.publishing.composing import compose
    from core.publishing.outline import pieces_of
    from core.report.blocks import Notice

    document = load_project(arguments.project)
    document = replace(document, style=chosen_style(arguments, document.style))
    earlier = document.recipe.source
    if arguments.data:
        document = with_source(document, read_like(earlier, arguments.data))
    changes = [Notice("data_changed", why) for why in differences(earlier, document.recipe.source)]
    report = compose(Engine(), document, pieces_of(document), audience(arguments))
    title = document.outline.title.strip() or f"{arguments.project.stem}: {report.title}"
    return replace(report, title=title, blocks=[*changes, *report.blocks])

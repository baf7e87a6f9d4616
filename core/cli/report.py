"""`fitbench report`: every analysis of a saved project, on its own data or on newer."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.cli.common import data_notices, entry_blocks
from core.errors import UserError

if TYPE_CHECKING:
    from core.report.blocks import Block, Report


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
    from core.project.notes import with_notes
    from core.project.replacing import differences, read_like, with_source
    from core.project.storage import load_project
    from core.report.blocks import Notice, Report, Text

    document, engine = load_project(arguments.project), Engine()
    earlier = document.recipe.source
    if arguments.data:
        document = with_source(document, read_like(earlier, arguments.data))
    blocks: list[Block] = [
        *(Notice("data_changed", why) for why in differences(earlier, document.recipe.source)),
        *data_notices(engine, document.recipe),
    ]
    failures = []
    for entry in document.entries:
        own: Sequence[Block]
        try:
            own = entry_blocks(engine, document, entry)
        except UserError as error:
            if error.severity == "error":
                failures.append(f"{entry.name}: {error.message}")
            own = [Notice("not_run", error.message, error.severity)]
        own = with_notes(Report(entry.name, own), entry).blocks
        if len(document.entries) > 1:
            own = [Text(entry.name, "heading"), *(_named(block, entry.name) for block in own)]
        blocks.extend(own)
    if failures:  # a batch job must not take half a report for a whole one
        raise UserError("\n".join(failures))
    return Report(f"{arguments.project.stem}: {document.recipe.source.name}", blocks)


def _named(block: Block, analysis: str) -> Block:
    from core.report.blocks import Notice, Section, Table

    if isinstance(block, Table):
        return replace(block, name=f"{analysis}/{block.name}")
    if isinstance(block, Notice):
        return replace(block, message=f"{analysis}: {block.message}")
    if isinstance(block, Section):
        return replace(block, blocks=[_named(inner, analysis) for inner in block.blocks])
    return block

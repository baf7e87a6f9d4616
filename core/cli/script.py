"""`fitbench script`: a script that reproduces one analysis of a project, with its data."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from core.cli.data import spare_the_source
from core.errors import UserError
from core.export.scripts import language_for, save_script

if TYPE_CHECKING:
    from core.project.document import Document, Entry
    from core.report.blocks import Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .fitbench file")
    parser.add_argument(
        "target",
        type=Path,
        metavar="FILE",
        help="ends in .R, .py or .sh (the fitbench command); its data are written beside it",
    )
    parser.add_argument("--analysis", metavar="NAME", help="its tab's name, if there are several")


def run(arguments: Namespace) -> Report:
    from core.engine import Engine
    from core.export.scripts.subject import subject_of
    from core.project.storage import load_project
    from core.report.blocks import Notice, Report, Text

    data_path = language_for(arguments.target).data_path(arguments.target)
    document = load_project(arguments.project)
    spare_the_source(document, arguments.target, data_path)
    entry = _entry(document, arguments.analysis)
    script = save_script(subject_of(Engine(), document, entry), arguments.target)
    written = f"Wrote “{arguments.target.name}”" + f" and “{data_path.name}”" * bool(script.data)
    gaps = [Notice("not_reproduced", gap) for gap in script.gaps]
    return Report(entry.name, [Text(f"{written}."), *gaps])


def _entry(document: Document, name: str | None) -> Entry:
    from core.report.formatting import quoted

    found = [entry for entry in document.entries if name in (None, entry.name)]
    if len(found) == 1:
        return found[0]
    if not document.entries:
        raise UserError("This project has no analysis.")
    names = quoted(entry.name for entry in document.entries)
    raise UserError(f"Name one analysis with --analysis. This project has {names}.")

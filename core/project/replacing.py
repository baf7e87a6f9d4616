"""Putting newer data under existing work, and listing what no longer fits."""

from dataclasses import replace
from pathlib import Path
from string import digits

import numpy as np
from msgspec import structs

from core.data.reading import read_table
from core.data.source import DATE_ORDERS, DECIMAL_MARKS, THOUSANDS_COMMAS, Source
from core.data.steps import PutAside, Records, Step, origin_of, prepare
from core.data.steps.aside import rows_aside
from core.engine import Engine, Request
from core.errors import UserError
from core.progress import stage
from core.project.document import Document, Recipe
from core.views import views_of

_DOUBTS = {
    "ambiguous_numbers": ("decimal", DECIMAL_MARKS),
    "ambiguous_dates": ("date_order", DATE_ORDERS),
}


def read_like(earlier: Source, path: Path) -> Source:
    """Reads the file with the choices made for the earlier one, as far as they apply to it."""
    options = earlier.lasting_options
    if options.cell_range:  # its last row would cut a longer table short
        options = options.but(cell_range=options.cell_range.rstrip(f"{digits}$ "))
    try:
        newer = read_table(path, options)
    except UserError:
        if options.sheet is None:
            raise
        newer = read_table(path, options.but(sheet=None))  # last month's sheet was "March"
    return settled_like(earlier, newer)


def settled_like(earlier: Source, newer: Source) -> Source:
    """A short file may not show its decimal mark or date order, where the earlier one did."""
    decided = " ".join(earlier.decisions).replace(THOUSANDS_COMMAS, DECIMAL_MARKS["."])
    doubts = (_DOUBTS[notice.code] for notice in newer.notices if notice.code in _DOUBTS)
    settled = {option: value for option, ways in doubts for value in ways if ways[value] in decided}
    return read_table(Path(newer.path), newer.options.but(**settled)) if settled else newer


def with_source(document: Document, source: Source) -> Document:
    return replace(document, recipe=Recipe(source, pinned_steps(document.recipe)))


def pinned_steps(recipe: Recipe) -> tuple[Step, ...]:
    """With a test set that was drawn by lot tied to its records, so that it outlasts this table."""
    data, steps = recipe.source.data, list(recipe.steps)
    for at, step in enumerate(steps):
        if isinstance(step, PutAside) and step.method in ("random", "grouped"):
            origin, prepared = origin_of(data, steps[:at]), prepare(data, steps[: at + 1])
            if at not in prepared.skipped and step.found_in(origin)[0] is None:
                records = Records.of(origin, np.flatnonzero(rows_aside(prepared.data)))
                steps[at] = structs.replace(step, records=records)
    return tuple(steps)


def differences(earlier: Source, newer: Source) -> list[str]:
    changes = []
    if earlier.options.sheet and not newer.options.sheet:
        changes.append(f"The sheet “{earlier.options.sheet}” could not be read, so another was.")
    if newer.options.cell_range not in (earlier.options.cell_range, None):
        changes.append(f"The range {earlier.options.cell_range} was read on to the last row.")
    if gone := [f"“{name}”" for name in earlier.data.names if name not in newer.data]:
        changes.append(f"The new data has no column {', '.join(gone)}.")
    for column in earlier.data.columns:
        if column.name in newer.data and (kind := newer.data[column.name].kind) != column.kind:
            changes.append(f"“{column.name}” was {column.kind} and is now {kind}.")
    return changes


def misfits(engine: Engine, earlier: Source, document: Document) -> list[str]:
    """Runs the steps and the analyses on the document's data, and says which of them fail."""
    found = differences(earlier, document.recipe.source)
    for position, problem in engine.prepared(document.recipe).problems.items():
        found.append(f"{document.recipe.steps[position].description}: {problem}")
    for done, entry in enumerate(document.entries):
        try:
            with stage(done / len(document.entries), (done + 1) / len(document.entries)):
                engine.report(Request.of(document, entry, views_of(entry.analysis)[0]))
        except UserError as error:
            if error.severity == "error":
                found.append(f"{entry.name}: {error.message}")
    return found

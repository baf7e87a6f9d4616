"""Edits to particular cells and rows. Rows count from 0, and columns go by their present names."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count, groupby

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from core.arrays import Ints, Mask
from core.data.dataset import Dataset, no_such_column
from core.data.source import Source
from core.data.steps import (
    AddColumn,
    AddNumbers,
    AddRows,
    CorrectCells,
    Correction,
    ExcludeRows,
    Origin,
    Records,
    Step,
    origin_of,
)
from core.data.steps.entries import empty_column, stand_alone
from core.errors import UserError
from core.project.document import Document
from core.project.preparing import add_step, mending_places, prepared_names, unused_name
from core.project.renaming import namings

MOST_ENTERED_CELLS = 1_000_000
_MOST_SHARED_CELLS = 2_000  # a larger step is left as it is, so that it need not be run again


def blank_source(row_count: int = 1, column_count: int = 3) -> Source:
    columns = (empty_column(f"column_{number + 1}", row_count) for number in range(column_count))
    return Source(Dataset(tuple(columns)), "Untitled")


def correct_cells(document: Document, cells: Mapping[str, Mapping[int, str]]) -> Document:
    """Rows past the end are added. The text "" makes a cell missing."""
    if sum(map(len, cells.values())) > MOST_ENTERED_CELLS:
        raise UserError(
            f"More than {MOST_ENTERED_CELLS:,} cells cannot be entered at once. "
            "Open them as a table of their own, or use a computed column."
        )
    last = max((max(texts, default=0) for texts in cells.values()), default=0)
    document = add_rows(document, last + 1 - _origin(document).row_count)
    for name, texts in cells.items():
        if texts:
            document = _correct_column(document, name, texts)
    return document


def restore_cells(document: Document, names: Collection[str], rows: ArrayLike) -> Document:
    """Takes back the corrections to these columns in these rows."""
    naming, origin, positions = namings(document), _origin(document), _positions(rows)
    wanted = {naming[-1].columns.get(name) for name in names}
    steps: list[Step] = []
    for before, step in zip(naming, document.recipe.steps, strict=False):
        if isinstance(step, CorrectCells):
            columns = {name for name, identity in before.columns.items() if identity in wanted}
            step = _without_cells(step, columns, positions, origin)
        steps.append(step)
    return _tidied(document, steps)


def add_rows(document: Document, count: int) -> Document:
    """They come first in the list, so that every filter and computed column covers them."""
    steps = document.recipe.steps
    if count <= 0:
        return document
    unused = max(_next_serials(steps), default=0)
    at = _after_added_rows(steps)
    if at and isinstance(last := steps[at - 1], AddRows) and last.serials.stop == unused:
        longer = AddRows(last.count + count, last.first)
        return document.with_steps(*steps[: at - 1], longer, *steps[at:])
    return document.with_steps(*steps[:at], AddRows(count, unused), *steps[at:])


def delete_added_rows(document: Document, rows: ArrayLike) -> Document:
    """With all that was entered in them. The source's own rows can only be excluded."""
    origin, positions = _origin(document), _positions(rows)
    positions = positions[positions >= origin.source.row_count]
    gone = set(origin.serials[positions - origin.source.row_count].tolist())
    steps: list[Step] = []
    for step in include_rows(document, positions).recipe.steps:
        if isinstance(step, AddRows):
            runs = (list(run) for out, run in groupby(step.serials, gone.__contains__) if not out)
            steps += (AddRows(len(run), run[0]) for run in runs)
        elif isinstance(step, CorrectCells):
            steps.append(_without_cells(step, step.reads, positions, origin))
        elif isinstance(step, AddNumbers):
            steps.append(step.only(_elsewhere(step.records, positions, origin)))
        else:
            steps.append(step)
    return _tidied(document, steps)


def add_column(document: Document, name: str | None = None) -> Document:
    names = prepared_names(document)
    spare = (f"column_{number}" for number in count(len(names) + 1))
    return add_step(document, AddColumn(name or next(n for n in spare if n not in names)))


def exclude_rows(document: Document, rows: ArrayLike, reason: str = "") -> Document:
    """Rows that are excluded already take the new reason.

    The step goes ahead of all that learn, so that no mean or cut point rests on these rows.
    """
    positions = _positions(rows)
    if not len(positions):
        return document
    steps = list(include_rows(document, positions).recipe.steps)
    records = Records.of(_origin(document), positions)
    first = _after_added_rows(steps)
    at = next((i for i in range(first, len(steps)) if steps[i].learns), len(steps))
    above, last = steps[:at], steps[at - 1] if at else None
    alike = isinstance(last, ExcludeRows) and last.records.basis == records.basis
    if isinstance(last, ExcludeRows) and alike and last.reason == reason:
        above, records = above[:-1], last.records.joined(records)
    return document.with_steps(*above, ExcludeRows(records, reason), *steps[at:])


def include_rows(document: Document, rows: ArrayLike) -> Document:
    origin, positions = _origin(document), _positions(rows)
    steps = [
        ExcludeRows(step.records.only(_elsewhere(step.records, positions, origin)), step.reason)
        if isinstance(step, ExcludeRows)
        else step
        for step in document.recipe.steps
    ]
    return _tidied(document, steps)


def add_numbers(
    document: Document, name: str, rows: ArrayLike, values: ArrayLike, label: str = ""
) -> Document:
    """A column that holds `values` in `rows`. If the name is taken, it gets a number."""
    records = Records.of(_origin(document), _positions(rows))
    packed = np.asarray(values, dtype="<f8").tobytes()
    name = unused_name(name, prepared_names(document))
    return add_step(document, AddNumbers(name, records, packed, label))


def _correct_column(document: Document, name: str, texts: Mapping[int, str]) -> Document:
    naming, origin = namings(document), _origin(document)
    if name not in naming[-1].columns:
        raise UserError(no_such_column(name, naming[-1].columns))
    identity, rows = naming[-1].columns[name], _positions(list(texts))
    steps = list(document.recipe.steps)
    places = mending_places(steps, name)

    def name_at(position: int) -> str:
        return next(n for n, known in naming[position].columns.items() if known == identity)

    rows_added = _after_added_rows(steps)
    at, shared = max(places.stop - 1, rows_added), None
    for position in range(places.start, len(steps)):
        step = steps[position]
        if not isinstance(step, CorrectCells):
            continue
        if step.count > _MOST_SHARED_CELLS and position < at:
            shared = None
            continue
        steps[position] = step = _without_cells(step, {name_at(position)}, rows, origin)
        if rows_added <= position < at:
            shared = position, step.corrections
    at, earlier = shared or (at, ())
    new = Correction(name_at(at), Records.of(origin, rows), tuple(texts.values()))
    steps[at : at + bool(shared)] = [_joined(earlier, new)]
    return _tidied(document, steps)


def _after_added_rows(steps: Sequence[Step]) -> int:
    return max((at + 1 for at, step in enumerate(steps) if isinstance(step, AddRows)), default=0)


def _joined(corrections: tuple[Correction, ...], new: Correction) -> CorrectCells:
    for index, old in enumerate(corrections if stand_alone(new.texts) else ()):
        alike = (old.column, old.records.basis) == (new.column, new.records.basis)
        if alike and stand_alone(old.texts):
            both = Correction(old.column, old.records.joined(new.records), old.texts + new.texts)
            return CorrectCells((*corrections[:index], both, *corrections[index + 1 :]))
    return CorrectCells((*corrections, new))


def _without_cells(
    step: CorrectCells, columns: Collection[str], rows: Ints, origin: Origin
) -> CorrectCells:
    corrections = (
        each.only(_elsewhere(each.records, rows, origin)) if each.column in columns else each
        for each in step.corrections
    )
    return structs.replace(step, corrections=tuple(each for each in corrections if each.texts))


def _elsewhere(records: Records, rows: Ints, origin: Origin) -> Mask:
    return ~np.isin(records.locate(origin), rows, kind="table")


def _tidied(document: Document, steps: Sequence[Step]) -> Document:
    def is_empty(step: Step) -> bool:
        if isinstance(step, ExcludeRows):
            return not step.records.count
        return isinstance(step, CorrectCells) and not step.corrections

    return document.with_steps(*(step for step in steps if not is_empty(step)))


def _next_serials(steps: Sequence[Step]) -> Iterator[int]:
    for step in steps:
        if isinstance(step, AddRows):
            yield step.serials.stop
        elif isinstance(step, ExcludeRows | AddNumbers):
            yield step.records.next_serial
        elif isinstance(step, CorrectCells):
            yield from (correction.records.next_serial for correction in step.corrections)


def _origin(document: Document) -> Origin:
    return origin_of(document.recipe.source.data, document.recipe.steps)


def _positions(rows: ArrayLike) -> Ints:
    """Rows may be given as positions or as a mask."""
    given = np.asarray(rows)
    return np.flatnonzero(given) if given.dtype == np.bool_ else given.astype(np.int64)

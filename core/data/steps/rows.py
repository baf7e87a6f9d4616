"""Steps about particular rows of this table, which are never replayed on other rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import ClassVar

import numpy as np
from msgspec import Struct

from core.arrays import Ints, Mask
from core.data.cells import cell_text
from core.data.dataset import Column, Dataset, Kind, Omission
from core.data.steps.base import BaseStep, Change, added
from core.data.steps.columns import KIND_WORDS, blank, entered
from core.data.steps.records import Origin, Records
from core.errors import UserError
from core.names import ColumnName
from core.report.formatting import counted, listed, quoted, row_list


class RowStep(BaseStep, frozen=True):
    """Learns nothing. Its state is the table's `Origin`, in which it looks for its records."""

    replayed: ClassVar[bool] = False


class ExcludeRows(RowStep, frozen=True, tag="exclude_rows"):
    records: Records
    reason: str = ""

    @property
    def description(self) -> str:
        return f"Exclude {counted(self.records.count, 'row')}{self._because}"

    @property
    def _because(self) -> str:
        return f": {self.reason}" if self.reason else ""

    def apply(self, state: Origin, data: Dataset) -> Change:
        rows = self.records.locate(state)
        problem = _lost(self.records, rows, "excluded")
        if (rows < 0).all():
            raise UserError(problem)
        excluded = np.zeros(data.row_count, dtype=np.bool_)
        excluded[rows[rows >= 0]] = True
        cause = f"excluded ({self.reason})" if self.reason else "excluded by hand"
        return Change(omission=Omission(cause, excluded), problem=problem)


class Correction(Struct, frozen=True):
    column: ColumnName
    records: Records
    texts: tuple[str, ...]  # one for each record; "" makes the cell missing

    def only(self, kept: Mask) -> Correction:
        return Correction(self.column, self.records.only(kept), tuple(compress(self.texts, kept)))


class CorrectCells(RowStep, frozen=True, tag="correct_cells"):
    corrections: tuple[Correction, ...]

    @property
    def description(self) -> str:
        count = sum(len(correction.texts) for correction in self.corrections)
        return f"Enter {counted(count, 'cell')} in {listed(self.reads, 3)}"

    @property
    def reads(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(correction.column for correction in self.corrections))

    @property
    def alters(self) -> tuple[str, ...]:
        return self.reads

    def apply(self, state: Origin, data: Dataset) -> Change:
        cells: dict[str, dict[int, str]] = {}
        problems = []
        for correction in self.corrections:
            if correction.column not in data:
                problems.append(f"There is no column named “{correction.column}” to correct.")
                continue
            rows = correction.records.locate(state)
            problems.append(_lost(correction.records, rows, f"corrected in “{correction.column}”"))
            found = compress(zip(rows.tolist(), correction.texts, strict=False), rows >= 0)
            cells.setdefault(correction.column, {}).update(found)
        columns = {
            name: _corrected(data[name], texts, state.source.row_count)
            for name, texts in cells.items()
            if texts
        }
        for name, column in columns.items():
            if unread := [column.stray[row] for row in cells[name] if row in column.stray]:
                problems.append(
                    f"“{name}” holds {KIND_WORDS[column.kind]}, so this counts as missing: "
                    f"{quoted(dict.fromkeys(unread))}."
                )
        problem = " ".join(filter(None, problems))
        if problem and not columns:
            raise UserError(problem)
        return Change(columns, problem=problem)


class AddRows(RowStep, frozen=True, tag="add_rows"):
    count: int
    first: int = 0  # serial numbers are never used twice, so an entry cannot pass to another row

    @property
    def description(self) -> str:
        return f"Add {counted(self.count, 'row')}"

    @property
    def serials(self) -> range:
        return range(self.first, self.first + self.count)

    def apply(self, state: Origin, data: Dataset) -> Change:
        columns = {
            c.name: replace(c, values=np.append(c.values, np.full(self.count, blank(c))))
            for c in data.columns
        }
        longer = (replace(o, rows=np.pad(o.rows, (0, self.count))) for o in data.omissions)
        return Change(columns, omissions=tuple(longer))


class AddColumn(RowStep, frozen=True, tag="add_column"):
    name: str

    @property
    def description(self) -> str:
        return f"Add the empty column {self.name}"

    @property
    def new_name(self) -> str:
        return self.name

    def apply(self, state: Origin, data: Dataset) -> Change:
        return added(empty_column(self.name, data.row_count))


class AddNumbers(RowStep, frozen=True, tag="add_numbers"):
    """Ready-made numbers, such as a model's residuals, each beside its own record."""

    name: str
    records: Records
    values: bytes  # little-endian float64, one for each record
    label: str = ""  # "residuals of Model 1"

    @property
    def description(self) -> str:
        return f"{self.name} = {self.label or 'saved numbers'}"

    @property
    def new_name(self) -> str:
        return self.name

    def apply(self, state: Origin, data: Dataset) -> Change:
        rows = self.records.locate(state)
        problem = _lost(self.records, rows, "given a value")
        if problem and (rows < 0).all():
            raise UserError(problem)
        values = np.full(data.row_count, np.nan)
        values[rows[rows >= 0]] = np.frombuffer(self.values, "<f8")[rows >= 0]
        values[np.isinf(values)] = np.nan
        return added(Column(self.name, Kind.NUMERIC, values, label=self.label), problem)


def empty_column(name: str, row_count: int) -> Column:
    """Text with no levels has no kind yet: it takes that of whatever is typed into it."""
    return Column.of_codes(name, np.full(row_count, -1), (), Kind.TEXT)


def _lost(records: Records, rows: Ints, done: str) -> str:
    lost = records.first_seen[rows < 0]
    if not len(lost):
        return ""
    return (
        f"Not {done}: what used to be {row_list(lost, len(lost))}. "
        f"{'That record is' if len(lost) == 1 else 'Those records are'} gone, changed, "
        "or no longer unique in these data."
    )


def _corrected(column: Column, cells: dict[int, str], source_rows: int) -> Column:
    rows, texts = list(cells), list(cells.values())
    untyped = column.kind is Kind.TEXT and not len(column.levels)
    new = _of_evident_kind(texts) if untyped else entered(texts, column.kind)
    if untyped:
        column = replace(column, kind=new.kind, values=np.full(len(column.values), blank(new)))
    if column.has_levels:
        result = _with_labels(column, rows, new)
    else:
        result = replace(column, values=column.values.copy())
        result.values[rows] = new.values
    stray = {row: text for row, text in column.stray.items() if row not in cells}
    result = replace(result, stray=stray | {rows[at]: text for at, text in new.stray.items()})
    if untyped:
        return result
    originals = dict(column.originals)
    for row in rows:
        was = originals.pop(row) if row in originals else cell_text(column, row)
        if row < source_rows and was != cell_text(result, row):
            originals[row] = was
    return replace(result, originals=originals)


def _of_evident_kind(texts: Sequence[str]) -> Column:
    if not any(text.strip() for text in texts):
        return entered(texts, Kind.TEXT)
    for kind in (Kind.NUMERIC, Kind.DATE):
        column = entered(texts, kind)
        if 4 * len(column.stray) <= len(texts) - column.missing_count > 0:
            return column
    return entered(texts, Kind.CATEGORICAL)


def _with_labels(column: Column, rows: list[int], new: Column) -> Column:
    levels = column.levels.append(new.levels[~new.levels.isin(column.levels)])
    values = column.values.copy()
    values[rows] = new.recoded(levels.get_indexer(new.levels), levels).values
    result = replace(column, values=values, levels=levels)
    # A misspelt level goes with its last cell.
    kept = np.ones(len(levels) + 1, dtype=np.bool_)
    kept[column.values[rows]] = False
    kept[values] = True
    result = result.recoded(np.cumsum(kept[:-1]) - 1, levels[kept[:-1]])
    if column.kind is Kind.TEXT or column.ordered or len(levels) == len(column.levels):
        return result
    was_sorted = column.with_sorted_levels().levels.equals(column.levels)
    return result.with_sorted_levels() if was_sorted else result

"""Steps about particular rows of this table, which are never replayed on other rows."""

from __future__ import annotations

from dataclasses import replace
from itertools import compress
from typing import ClassVar

import numpy as np
from msgspec import Struct

from core.arrays import Ints, Mask
from core.data.dataset import Column, Dataset, Kind, Omission
from core.data.steps.base import BaseStep, Change, added
from core.data.steps.entries import Batch, blank, corrected, empty_column
from core.data.steps.records import Origin, Records
from core.errors import UserError
from core.names import ColumnName
from core.report.formatting import counted, listed, row_list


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
        return Change(omission=Omission(cause, excluded, True, self.reason), problem=problem)


class Correction(Struct, frozen=True):
    """Entries that are read together, so that a pasted 2,5 settles what its neighbour 1.250 is."""

    column: ColumnName
    records: Records
    texts: tuple[str, ...]  # one for each record; "" makes the cell missing

    def only(self, kept: Mask) -> Correction:
        return Correction(self.column, self.records.only(kept), tuple(compress(self.texts, kept)))


class CorrectCells(RowStep, frozen=True, tag="correct_cells"):
    corrections: tuple[Correction, ...]

    @property
    def count(self) -> int:
        return sum(len(correction.texts) for correction in self.corrections)

    @property
    def description(self) -> str:
        return f"Enter {counted(self.count, 'cell')} in {listed(self.reads, 3)}"

    @property
    def reads(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(correction.column for correction in self.corrections))

    @property
    def alters(self) -> tuple[str, ...]:
        return self.reads

    def apply(self, state: Origin, data: Dataset) -> Change:
        batches: dict[str, list[Batch]] = {}
        problems = []
        for correction in self.corrections:
            name = correction.column
            if name not in data:
                problems.append(f"There is no column named “{name}” to correct.")
                continue
            rows = correction.records.locate(state)
            problems.append(_lost(correction.records, rows, f"corrected in “{name}”"))
            if (rows >= 0).any():
                batches.setdefault(name, []).append(Batch(rows, correction.texts))
        columns = {}
        for name, entries in batches.items():
            columns[name], unread = corrected(data[name], entries, state.source.row_count)
            problems.append(unread)
        problem = " ".join(filter(None, dict.fromkeys(problems)))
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

    def only(self, kept: Mask) -> AddNumbers:
        values = np.frombuffer(self.values, "<f8")[kept].tobytes()
        return AddNumbers(self.name, self.records.only(kept), values, self.label)

    def apply(self, state: Origin, data: Dataset) -> Change:
        rows = self.records.locate(state)
        problem = _lost(self.records, rows, "given a value")
        if problem and (rows < 0).all():
            raise UserError(problem)
        values = np.full(data.row_count, np.nan)
        values[rows[rows >= 0]] = np.frombuffer(self.values, "<f8")[rows >= 0]
        values[np.isinf(values)] = np.nan
        return added(Column(self.name, Kind.NUMERIC, values, label=self.label), problem)


def _lost(records: Records, rows: Ints, done: str) -> str:
    lost = records.first_seen[rows < 0]
    if not len(lost):
        return ""
    return (
        f"Not {done}: what used to be {row_list(lost)}. "
        f"{'That record is' if len(lost) == 1 else 'Those records are'} gone, changed, "
        "or no longer unique in these data."
    )

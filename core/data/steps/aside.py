"""The step that puts a final test set aside."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np
import pandas as pd

from core.arrays import Ints, Mask
from core.data.cells import cell_text, cell_texts
from core.data.dataset import Column, Dataset, Omission
from core.data.steps.base import BaseStep, Change
from core.data.steps.entries import KIND_WORDS, entered
from core.data.steps.records import Origin, Records
from core.errors import UserError
from core.names import ColumnName
from core.report.formatting import counted

ASIDE = "put aside as the test set"
_RUN = 10

AsideMethod = Literal["random", "grouped", "time", "last"]


class PutAside(BaseStep, frozen=True, tag="put_aside"):
    """No filter or exclusion changes which rows it takes."""

    replayed: ClassVar[bool] = False

    method: AsideMethod = "random"
    column: ColumnName | None = None  # of the groups or the times
    percent: int = 20  # of the rows, or of the groups
    start: str = ""  # the first time in the test set
    seed: int = 1
    records: Records | None = None  # the rows that it drew, once the data have been replaced

    @property
    def description(self) -> str:
        return f"Put a test set aside: {self.choice}"

    @property
    def choice(self) -> str:
        if self.method == "time":
            return f"{self.column} from {self.start} on"
        if self.method == "last":
            return f"the last {self.percent}% of the rows"
        units = f"the groups in {self.column}" if self.method == "grouped" else "the rows"
        earlier = ", as drawn from earlier data" * (self.records is not None)
        return f"{self.percent}% of {units}, at random (seed {self.seed}){earlier}"

    @property
    def reads(self) -> tuple[str, ...]:
        return () if self.method == "random" or self.column is None else (self.column,)

    def apply(self, state: Origin, data: Dataset) -> Change:
        if rows_aside(data).any():
            raise UserError("A test set is already put aside. Edit that step instead.")
        found, problem = self.found_in(state)
        if self.method == "last":
            rows = 100 * np.arange(1, data.row_count + 1) > (100 - self.percent) * data.row_count
        elif self.method == "random":
            rows = self._at_random(data.row_count)
            if found is not None:
                rows = np.isin(np.arange(data.row_count), found)
        else:
            column = data[self.column or ""]
            rows = self._latest(column) if self.method == "time" else self._groups(column)
            if found is not None:
                rows = np.isin(column.values, column.values[found]) & ~column.missing()
            if column.missing_count:
                lacking = counted(column.missing_count, "row")
                problem += f" “{column.name}” is missing in {lacking}: those are not put aside."
        if rows.all() or not rows.any():
            taken = "every" if rows.any() else "no"
            raise UserError(f"That would put {taken} row aside. Choose another share or date.")
        return Change(omission=Omission(ASIDE, rows), problem=problem.strip())

    def found_in(self, origin: Origin) -> tuple[Ints | None, str]:
        """Where its records are, or None if it must draw; and what to say of any that are lost."""
        if self.records is None:
            return None, ""
        rows = self.records.locate(origin)
        found = rows[rows >= 0]
        if 2 * len(found) < len(rows):
            return None, (
                "Most of the test set is not in these data as it was, so it was drawn afresh. "
                "Earlier test rows may now be used for training."
            )
        lost = len(rows) - len(found)
        return found, bool(lost) * (
            f"{counted(lost, 'row of the test set is', 'rows of the test set are')} gone, changed, "
            "or no longer unique in these data. Any that remain may now be used for training."
        )

    def _at_random(self, count: int) -> Mask:
        """Each run of rows gives its share, so rows typed at the end move none of the others."""
        runs = -(-count // _RUN)
        quotas = np.diff((np.arange(runs + 1) * _RUN * self.percent + 50) // 100)
        draws = np.random.default_rng(self.seed).random((runs, _RUN))
        rows: Mask = (draws.argsort(axis=1) < quotas[:, None]).ravel()[:count]
        return rows

    def _groups(self, column: Column) -> Mask:
        """A group's lot follows from its name, wherever its rows are."""
        known = np.flatnonzero(~column.missing())
        _, firsts, groups = np.unique(column.values[known], return_index=True, return_inverse=True)
        names = np.array(cell_texts(column, known[firsts]), dtype=object)
        lots = pd.util.hash_array(names, hash_key=f"{self.seed:016}"[-16:], categorize=False)
        chosen = lots.argsort().argsort() < math.ceil(len(lots) * self.percent / 100)
        rows = np.zeros(len(column.values), dtype=np.bool_)
        rows[known] = chosen[groups]
        return rows

    def _latest(self, column: Column) -> Mask:
        _require_times(column)
        start = entered((self.start,), column.kind)
        if start.missing_count:
            raise UserError(
                f"“{column.name}” holds {KIND_WORDS[column.kind]}. Say where the test set starts, "
                f"as in {usual_start(column)}."
            )
        rows: Mask = column.values >= start.values[0]
        return rows


def usual_start(column: Column, percent: int = 20) -> str:
    """The time from which about that share of the rows runs."""
    _require_times(column)
    known = np.flatnonzero(~column.missing())
    place = len(known) * (100 - percent) // 100
    return cell_text(column, int(known[np.argpartition(column.values[known], place)[place]]))


def rows_aside(data: Dataset) -> Mask:
    found = (omission.rows for omission in data.omissions if omission.cause == ASIDE)
    return next(found, np.zeros(data.row_count, dtype=np.bool_))


def without_test_rows(column: Column, data: Dataset) -> Column:
    aside = rows_aside(data)
    return replace(column, values=column.values[~aside]) if aside.any() else column


def _require_times(column: Column) -> None:
    if column.has_levels or column.missing_count == len(column.values):
        raise UserError(f"“{column.name}” gives no order in time. Choose a column of dates.")

"""A column's earlier value, or its change since then."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

import numpy as np

from core.arrays import Ints, Mask
from core.data.dataset import Column, Dataset, Kind
from core.data.steps.aside import rows_aside
from core.data.steps.base import Change, added
from core.data.steps.columns import ColumnStep
from core.data.steps.entries import of_kind
from core.data.timeline import SLACK, Clock, Pace, Timeline
from core.errors import UserError
from core.names import ColumnName
from core.report.formatting import counted, quoted, row_list

MOST_STEPS = 100_000
_BY_ROWS = Pace(Clock.NUMBERS, 1.0, True)


class Lag(ColumnStep, frozen=True, tag="lag"):
    """It learns the length of a step, so that a sparser file is not misread.

    Filtered rows still lend their values, as they would in a new file. Excluded rows do not.
    """

    name: str
    take: Literal["lag", "difference"] = "lag"
    back: int = 1
    time: ColumnName | None = None  # by default the order of the file
    within: ColumnName | None = None
    by_rows: bool = False  # however much time lies between them

    @property
    def description(self) -> str:
        back = counted(self.back, "step" if self._in_time else "row")
        order = f", by {self.time}" if self.time else ""
        within = f", within each {self.within}" if self.within else ""
        return f"{self.name} = {self._words(back)}{order}{within}"

    @property
    def reads(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self.column, *self._arranging]))

    @property
    def new_name(self) -> str:
        return self.name

    @property
    def learns(self) -> bool:
        return True

    def learn(self, data: Dataset, rows: Mask) -> tuple[float, ...]:
        if not 1 <= self.back <= MOST_STEPS:
            raise UserError(f"Go back by 1 to {MOST_STEPS:,} steps.")
        pace = self._timeline(data)[0].pace if self._in_time else _BY_ROWS
        if not pace.even:
            raise UserError(
                f"The times in “{self.time}” are unevenly spaced, so they have no step. Choose to "
                "count rows instead."
            )
        return float(pace.clock), pace.size

    def apply(self, state: tuple[float, ...], data: Dataset) -> Change:
        return self.apply_holding_out(state, data, np.zeros(data.row_count, np.bool_))

    def apply_holding_out(self, state: tuple[float, ...], data: Dataset, held: Mask) -> Change:
        column, pace = data[self.column], Pace(Clock(int(state[0])), state[1], True)
        sources, gaps = self._sources(data, pace)
        held = held | rows_aside(data)
        leaking = (sources >= 0) & held[sources] & ~held
        sources[leaking] = -1
        gaps["the earlier row is in the test set, which no model may learn from"] = leaking
        if self.take == "difference":
            column = of_kind(column, Kind.NUMERIC)
        blank = np.array(-1 if column.has_levels else None, column.values.dtype)
        values = np.where(sources >= 0, column.values[sources], blank)
        if self.take == "difference":
            values = column.values - values
        span = pace.times(self.back) if self._in_time else counted(self.back, "row")
        made = Column(self.name, column.kind, values, column.levels, self._words(span))
        problems = (
            f"It is missing in {row_list(np.flatnonzero(rows))}: {why}."
            for why, rows in gaps.items()
            if rows.any()
        )
        return added(replace(made, ordered=column.ordered), " ".join(problems))

    @property
    def _in_time(self) -> bool:
        return self.time is not None and not self.by_rows

    @property
    def _arranging(self) -> list[str]:
        return [name for name in (self.time, self.within) if name is not None]

    def _words(self, span: str) -> str:
        if self.take == "lag":
            return f"{self.column} {span} earlier"
        return f"the change in {self.column} over {span}"

    def _timeline(self, data: Dataset) -> tuple[Timeline, Ints, Mask]:
        """With its rows' places in the table, and the rows that lack a time or a group."""
        time, within = (None if name is None else data[name] for name in (self.time, self.within))
        unplaced = np.zeros(data.row_count, np.bool_)
        for name in self._arranging:
            unplaced |= data[name].missing()
        excluded = [omission.rows for omission in data.omissions if omission.by_hand]
        rows = np.flatnonzero(~np.any([unplaced, *excluded], axis=0))
        if not len(rows):
            raise UserError(f"No row in use has a value in {quoted(self.reads)}.")
        timeline = Timeline.of(time, within, rows)
        return timeline, rows[timeline.order], unplaced

    def _sources(self, data: Dataset, pace: Pace) -> tuple[Ints, dict[str, Mask]]:
        """Each row's earlier row, or -1; and why, beyond a series' start, some have none."""
        timeline, rows, unplaced = self._timeline(data)
        if not self.by_rows or self.time is None:
            if (timeline.times.dtype.kind == "M") != (pace.clock is not Clock.NUMBERS):
                raise UserError(f"“{self.time}” does not hold the kind of times that it did.")
            steps = timeline.steps(pace)
        else:
            steps = (timeline.times != np.roll(timeline.times, 1)).astype(np.float64)
        repeated = (steps == 0) & ~timeline.starts
        repeated |= np.roll(repeated, -1)
        if 2 * np.count_nonzero(repeated) > len(rows):
            raise UserError(
                f"Most rows share their time in “{self.time}” with another, as in "
                f"{row_list(np.sort(rows[repeated]))}. If the table holds several series, choose "
                "the column that tells them apart under “Within each”."
            )
        places = np.cumsum(np.where(timeline.starts, self.back + 1, steps))
        found = np.searchsorted(places, places - self.back - SLACK)
        exists = abs(places[found] + self.back - places) <= SLACK
        begun = places - self.back + SLACK >= np.maximum.accumulate(places * timeline.starts)
        sources = np.full(data.row_count, -1)
        sources[rows] = np.where(exists & ~repeated[found], rows[found], -1)
        gap, doubtful = np.zeros((2, data.row_count), np.bool_)
        gap[rows], doubtful[rows] = begun & ~exists, exists & repeated[found]
        return sources, {
            "no row in use has the earlier time": gap,
            "several rows share the earlier time": doubtful,
            f"there is no value of {quoted(self._arranging)}": unplaced,
        }

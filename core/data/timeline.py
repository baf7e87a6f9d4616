"""Rows in the order of time, within series: which follows which, and how many steps later."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask
from core.data.dataset import Column, Kind
from core.days import SECONDS_A_DAY
from core.errors import UserError
from core.report.formatting import number

SLACK = 0.1  # of a step, which lets months be written as 1969.08 and 1969.17
_MOST_TYPICAL_STEPS = 4  # where the usual gap is longer, the shortest is an accident
_DAYS_IN_SHORT_MONTH = 24  # from one month's last working day, say, to the next one's


class Clock(IntEnum):
    """What time is counted in. Projects store these numbers."""

    NUMBERS = 0
    SECONDS = 1
    WEEKDAYS = 2
    MONTHS = 3

    def read(self, values: NDArray[Any]) -> Floats:
        if self is Clock.WEEKDAYS:
            values = np.busday_count(np.datetime64(0, "D"), values.astype("datetime64[D]"))
        elif self is Clock.MONTHS:
            values = values.astype("datetime64[M]").view(np.int64)
        elif self is Clock.SECONDS:
            values = values.view(np.int64) / 1e6
        return values.astype(np.float64, copy=False)


_UNITS: dict[Clock, dict[str, float]] = {
    Clock.NUMBERS: {"unit": 1},
    Clock.SECONDS: {
        "week": 7 * SECONDS_A_DAY,
        "day": SECONDS_A_DAY,
        "hour": 3600,
        "minute": 60,
        "second": 1,
    },
    Clock.WEEKDAYS: {"weekday": 1},
    Clock.MONTHS: {"year": 12, "quarter": 3, "month": 1},
}


class Pace(NamedTuple):
    """One step in time."""

    clock: Clock
    size: float
    even: bool  # every gap is a whole number of steps; else the step is the typical gap

    def times(self, steps: float) -> str:
        """So many steps, in words."""
        units = _UNITS[self.clock]
        whole = (name for name in units if _is_whole(np.array(self.size / units[name]), 0.01))
        fitting = (name for name in units if self.size >= units[name] and name != "week")
        name = next(whole, None) or next(fitting, [*units][-1])
        count = number(steps * self.size / units[name], 4)
        return f"1 {name}" if count == "1" else f"{count} {name}s"


@dataclass(frozen=True, eq=False)
class Timeline:
    order: Ints  # positions among the rows given: series by series, the earliest first
    times: NDArray[Any]  # in that order, like all that follows
    starts: Mask  # the first row of each series

    @classmethod
    def of(cls, time: Column | None, series: Column | None, rows: Ints) -> Timeline:
        """These rows must have a time and a series. Without a time, it is the place in the file."""
        times = _places(series, rows) if time is None else _times(time)[rows]
        keys = times.view(np.int64) if times.dtype.kind == "M" else times
        groups = np.zeros(len(rows), np.int8) if series is None else series.values[rows]
        order = np.argsort(keys, kind="stable")
        order = order[np.argsort(groups[order], kind="stable")]
        starts = np.ones(len(rows), np.bool_)
        starts[1:] = groups[order[1:]] != groups[order[:-1]]
        return cls(order, times[order], starts)

    @cached_property
    def repeats(self) -> Mask:
        """Every row that shares its time with another of its series."""
        again = ~self.starts & (self.times == np.roll(self.times, 1))
        shared: Mask = again | np.roll(again, -1)
        return shared

    @cached_property
    def pace(self) -> Pace:
        clock = self._clock()
        gaps = self._gaps(clock)
        if not len(gaps := gaps[gaps > 0]):
            return Pace(clock, 1.0, True)
        size, typical = float(gaps[gaps < 1.4 * gaps.min()].mean()), float(np.median(gaps))
        even = typical <= _MOST_TYPICAL_STEPS * size and _is_whole(gaps / size, SLACK)
        return Pace(clock, size if even else typical, even)

    def steps(self, pace: Pace) -> Floats:
        """Since the row before; 0 at the start of a series."""
        steps = self._gaps(pace.clock) / pace.size
        return np.where(abs(steps - np.rint(steps)) <= SLACK * pace.even, np.rint(steps), steps)

    def _gaps(self, clock: Clock) -> Floats:
        ticks = clock.read(self.times)
        return np.where(self.starts, 0.0, ticks - np.roll(ticks, 1))

    def _clock(self) -> Clock:
        if self.times.dtype.kind != "M":
            return Clock.NUMBERS
        apart = self._gaps(Clock.SECONDS) / SECONDS_A_DAY
        shortest = apart.min(initial=np.inf, where=apart > 0)
        if not 1 - SLACK <= shortest < np.inf:
            return Clock.SECONDS
        days = self.times.astype("datetime64[D]")
        if shortest >= _DAYS_IN_SHORT_MONTH:
            months = days.astype("datetime64[M]")
            edges = (months, months + np.timedelta64(1, "M"))
            drift = min(np.ptp((days - edge).view(np.int64)) for edge in edges)
            return Clock.MONTHS if drift < 7 else Clock.SECONDS
        return Clock.WEEKDAYS if shortest < 2 and np.is_busday(days).all() else Clock.SECONDS


def _is_whole(counts: Floats, slack: float) -> bool:
    return bool(((counts > 0.5) & (abs(counts - np.rint(counts)) <= slack)).all())


def _times(column: Column) -> NDArray[Any]:
    if column.has_levels and not (column.kind is Kind.CATEGORICAL and column.ordered):
        raise UserError(
            f"“{column.name}” holds labels, whose order need not be that of time. Change its kind "
            "to dates or numbers, or put its levels in order and mark them as ordered."
        )
    if column.kind is Kind.NUMERIC and np.isinf(column.values).any():
        raise UserError(f"“{column.name}” holds an infinite value, which is no time.")
    return column.values


def _places(series: Column | None, rows: Ints) -> Ints:
    """Counted over the whole table, so that a row left out leaves a gap in its series."""
    if series is None:
        return rows
    places = np.empty(len(series.values), np.intp)
    places[np.argsort(series.values, kind="stable")] = np.arange(len(places))
    return places[rows]

"""Steps that work out something new from each row: a column, or whether the row is kept."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np

from core.arrays import Floats, Mask
from core.data.cells import number_text
from core.data.dataset import Column, Dataset, Kind, Omission
from core.data.steps.base import BaseStep, Change, added
from core.data.steps.columns import ColumnStep
from core.data.steps.entries import KIND_WORDS
from core.errors import UserError
from core.formula.conditions import in_words
from core.formula.evaluate import as_dates, as_numbers, evaluate, gives_dates, learn, needs_learning
from core.formula.syntax import Call, Expr, Name, String, column_names, spoken, walk
from core.report.formatting import listed, number, quoted, row_list

MOST_GROUPS = 1000
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_FIRST_WEEKDAY = WEEKDAYS.index("Thursday")  # of 1 January 1970

CutMethod = Literal["points", "width", "quantile"]
DatePartName = Literal["year", "month", "weekday"]


class Cut(ColumnStep, frozen=True, tag="cut"):
    """Groups whose limits are learnt have fixed names, so that they match from sample to sample."""

    name: str
    method: CutMethod = "quantile"
    groups: int = 4
    points: tuple[float, ...] = ()
    upper_included: bool = False  # for chosen points; learnt groups always include their top
    labels: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        how = {
            "points": f"at {listed(map(number_text, self.points))}",
            "width": f"into {self.groups} equal widths",
            "quantile": f"into {self.groups} groups of equal size",
        }
        return f"{self.name} = {self.column} cut {how[self.method]}"

    @property
    def new_name(self) -> str:
        return self.name

    @property
    def learns(self) -> bool:
        return self.method != "points"

    @property
    def level_names(self) -> tuple[str, ...]:
        if self.labels or not (self.learns or self.points):
            return self.labels
        if self.learns:
            prefix = "Q" if self.method == "quantile" else "Band "
            return tuple(f"{prefix}{group + 1}" for group in range(min(self.groups, MOST_GROUPS)))
        return range_labels(list(map(number_text, sorted(set(self.points)))), self.upper_included)

    def learn(self, data: Dataset, rows: Mask) -> tuple[float, ...]:
        groups = self.groups if self.learns else len(set(self.points)) + 1
        if not 2 <= groups <= MOST_GROUPS:
            raise UserError(f"A cut makes from 2 to {MOST_GROUPS:,} groups.")
        if not self.learns:
            return tuple(sorted(set(self.points)))
        values = self._numbers(data)[rows]
        values = values[np.isfinite(values)]
        if not len(values) or values.min() == values.max():
            raise UserError(f"“{self.column}” does not vary, so it cannot be cut into groups.")
        if self.method == "width":
            return tuple(np.linspace(values.min(), values.max(), groups + 1)[1:-1].tolist())
        return tuple(np.quantile(values, np.arange(1, groups) / groups).tolist())

    def apply(self, state: tuple[float, ...], data: Dataset) -> Change:
        values = self._numbers(data)
        labels = self.level_names
        if len(labels) != len(state) + 1 or len(set(labels)) < len(labels):
            raise UserError(f"Give {len(state) + 1} different names, one for each group.")
        top_included = self.learns or self.upper_included
        codes = np.searchsorted(state, values, "left" if top_included else "right")
        column = Column.of_codes(self.name, np.where(np.isnan(values), -1, codes), labels)
        label = f"{self.column} cut at {listed(map(number, state), most=9)}"
        tied = len(set(state)) < len(state)
        problem = f"So many rows share one value of “{self.column}” that some groups are empty."
        return added(replace(column, ordered=True, label=label), problem if tied else "")

    def _numbers(self, data: Dataset) -> Floats:
        return of_kind(data[self.column], Kind.NUMERIC).values


class DatePart(ColumnStep, frozen=True, tag="date_part"):
    name: str
    part: DatePartName

    @property
    def description(self) -> str:
        return f"{self.name} = the {self.part} of {self.column}"

    @property
    def new_name(self) -> str:
        return self.name

    def apply(self, state: None, data: Dataset) -> Change:
        column = of_kind(data[self.column], Kind.DATE)
        unit = {"year": "Y", "month": "M", "weekday": "D"}[self.part]
        elapsed = column.values.astype(f"datetime64[{unit}]").view(np.int64)
        if self.part == "year":
            years = np.where(column.missing(), np.nan, elapsed + 1970)
            return added(Column.of_numbers(self.name, years))
        names, first = (MONTHS, 0) if self.part == "month" else (WEEKDAYS, _FIRST_WEEKDAY)
        codes = np.where(column.missing(), -1, (elapsed + first) % len(names))
        return added(Column.of_codes(self.name, codes, names))


class ExpressionStep(BaseStep, frozen=True):
    expression: Expr

    @property
    def reads(self) -> tuple[str, ...]:
        return column_names(self.expression)

    @property
    def learns(self) -> bool:
        return needs_learning(self.expression)

    def learn(self, data: Dataset, rows: Mask) -> Expr:
        return learn(self.expression, data, np.flatnonzero(rows))


class Compute(ExpressionStep, frozen=True, tag="compute"):
    name: str

    @property
    def description(self) -> str:
        return f"{self.name} = {spoken(self.expression)}"

    @property
    def new_name(self) -> str:
        return self.name

    def apply(self, state: Expr, data: Dataset) -> Change:
        column = replace(evaluate(state, data, slice(None)), name=self.name)
        problem = _unknown_levels(state, data)
        if column.kind is not Kind.NUMERIC:
            return added(column, problem)
        absent = ~np.isfinite(column.values)
        column = replace(column, values=np.where(absent, np.nan, column.values))
        for name in self.reads:
            absent &= ~data[name].missing()
        meant = any(isinstance(n, Call) and n.function == "missing_if" for n in walk(state))
        if len(rows := np.flatnonzero(absent)) and not meant:
            problem = (
                f"The formula has no value in {row_list(rows)}, as with a division "
                "by 0 or the logarithm of 0. It is missing there."
            )
        return added(as_dates(column) if gives_dates(self.expression, data) else column, problem)


class Filter(ExpressionStep, frozen=True, tag="filter"):
    """Keeps the rows where the condition is known to hold."""

    @property
    def description(self) -> str:
        return f"Keep rows where {in_words(self.expression)}"

    def apply(self, state: Expr, data: Dataset) -> Change:
        column = evaluate(state, data, slice(None))
        values = None if column.has_levels else as_numbers(column)
        if values is None or not np.isin(values[~np.isnan(values)], (0, 1)).all():
            raise UserError(
                f"A filter needs a condition that is true or false, such as a comparison "
                f"with > or ==. “{spoken(self.expression)}” is not one."
            )
        omission = Omission(f"filtered out by {in_words(self.expression)}", values != 1)
        none_kept = "No row meets this condition." if omission.rows.all() else ""
        return Change(omission=omission, problem=_unknown_levels(state, data) or none_kept)


def range_labels(points: list[str], upper_included: bool) -> tuple[str, ...]:
    first, between, last = (
        ("up to {}", "over {} to {}", "over {}")
        if upper_included
        else ("under {}", "{} to under {}", "{} and over")
    )
    middle = (between.format(*pair) for pair in pairwise(points))
    return (first.format(points[0]), *middle, last.format(points[-1]))


def of_kind(column: Column, kind: Kind) -> Column:
    if column.kind is not kind:
        raise UserError(
            f"“{column.name}” holds {KIND_WORDS[column.kind]}, and this needs {KIND_WORDS[kind]}. "
            "Change its kind first."
        )
    return column


def _unknown_levels(expr: Expr, data: Dataset) -> str:
    """A misspelt level matches nothing, which would otherwise pass unnoticed."""
    for node in walk(expr):
        match node:
            case Call("==" | "!=" | "%in%", (Name(name), other) | (other, Name(name))):
                members = (
                    other.arguments
                    if isinstance(other, Call) and other.function == "c"
                    else (other,)
                )
                texts = [member.value for member in members if isinstance(member, String)]
                column = data[name]
                if column.has_levels and (unknown := [t for t in texts if t not in column.levels]):
                    return f"“{name}” has no level {quoted(unknown)}."
    return ""

"""Steps that work out something new from each row: a column, or whether the row is kept."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

import numpy as np

from core.arrays import Mask
from core.data.dataset import Column, Dataset, Kind, Omission
from core.data.steps.base import BaseStep, Change, added
from core.data.steps.columns import ColumnStep
from core.data.steps.entries import of_kind
from core.errors import UserError
from core.formula.conditions import in_words
from core.formula.evaluate import as_dates, as_numbers, evaluate, gives_dates, learn, needs_learning
from core.formula.syntax import Call, Expr, Name, String, column_names, spoken, walk
from core.report.formatting import quoted, row_list

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_FIRST_WEEKDAY = WEEKDAYS.index("Thursday")  # of 1 January 1970

DatePartName = Literal["year", "month", "weekday"]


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

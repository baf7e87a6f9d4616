"""Steps that tidy one column where it stands."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.cells import number_text
from core.data.dataset import Dataset, Kind
from core.data.steps.base import BaseStep, Change, altered
from core.data.steps.entries import KIND_WORDS, as_kind, blank, entered
from core.errors import UserError
from core.names import ColumnName
from core.report.formatting import counted, listed, quoted


class ColumnStep(BaseStep, frozen=True):
    column: ColumnName

    @property
    def reads(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def alters(self) -> tuple[str, ...]:
        return () if self.new_name else (self.column,)


class Rename(ColumnStep, frozen=True, tag="rename"):
    to: str

    @property
    def description(self) -> str:
        return f"Rename {self.column} to {self.to}"

    @property
    def new_name(self) -> str:
        return self.to

    def apply(self, state: None, data: Dataset) -> Change:
        return altered(data[self.column], name=self.to)


class DeleteColumn(ColumnStep, frozen=True, tag="delete_column"):
    @property
    def description(self) -> str:
        return f"Delete {self.column}"

    def apply(self, state: None, data: Dataset) -> Change:
        if data.columns == (data[self.column],):
            raise UserError("A table needs at least one column.")
        return Change(deleted=self.column)


class ChangeKind(ColumnStep, frozen=True, tag="change_kind"):
    kind: Kind

    @property
    def description(self) -> str:
        return f"Treat {self.column} as {KIND_WORDS[self.kind]}"

    def apply(self, state: None, data: Dataset) -> Change:
        before = data[self.column]
        after = as_kind(before, self.kind)
        if after.missing_count == data.row_count > before.missing_count:
            raise UserError(f"Nothing in “{self.column}” can be read as {KIND_WORDS[self.kind]}.")
        lost = after.missing_count - before.missing_count
        problem = f"{counted(lost, 'cell')} could not be read as {KIND_WORDS[self.kind]}"
        return Change({self.column: after}, problem=f"{problem}: now missing." if lost > 0 else "")


class MissingCodes(ColumnStep, frozen=True, tag="missing_codes"):
    codes: tuple[str, ...] = ()
    below: float | None = None
    above: float | None = None

    @property
    def description(self) -> str:
        limits = (("below", self.below), ("above", self.above))
        ranges = [f"values {side} {number_text(at)}" for side, at in limits if at is not None]
        return f"Treat {listed([*self.codes, *ranges])} in {self.column} as missing"

    def apply(self, state: None, data: Dataset) -> Change:
        column = data[self.column]
        if column.kind is not Kind.NUMERIC and (self.below, self.above) != (None, None):
            raise UserError(f"“{self.column}” does not hold numbers, so it has no range.")
        if column.has_levels:
            kept = ~column.levels.isin(self.codes)
            codes = np.where(kept, np.cumsum(kept) - 1, -1)
            return Change({self.column: column.recoded(codes, column.levels[kept])})
        coded = np.zeros(data.row_count, dtype=np.bool_)
        for code in self.codes:
            coded |= column.values == entered((code,), column.kind).values[0]
        if self.below is not None:
            coded |= column.values < self.below
        if self.above is not None:
            coded |= column.values > self.above
        stray = {row: text for row, text in column.stray.items() if text not in self.codes}
        return altered(column, values=np.where(coded, blank(column), column.values), stray=stray)


class EditLevels(ColumnStep, frozen=True, tag="edit_levels"):
    """Renames, merges and orders levels. Those that it does not mention are kept, and come last."""

    merges: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a new name, and every level it takes in
    order: tuple[str, ...] = ()  # by their new names
    ordered: bool | None = None

    @property
    def new_names(self) -> dict[str, str]:
        return {old: new for new, olds in self.merges for old in olds}

    @property
    def description(self) -> str:
        parts = [
            f"{'merge' if len(olds) > 1 else 'rename'} {listed(olds, 3)} "
            f"{'into' if len(olds) > 1 else 'to'} {new}"
            for new, olds in self.merges[:2]
        ]
        if len(self.merges) > 2:
            parts.append(counted(len(self.merges) - 2, "more change"))
        if self.order:
            shown = [*self.order[:4], *["…"][: len(self.order) > 4]]
            parts.append("order " + (" < " if self.ordered else ", ").join(shown))
        plain = "ranked" if self.ordered else "not ranked"
        return f"Levels of {self.column}: {'; '.join(parts) or plain}"

    def apply(self, state: None, data: Dataset) -> Change:
        column = data[self.column]
        if not column.has_levels:
            raise UserError(f"“{self.column}” holds {KIND_WORDS[column.kind]}, not categories.")
        new_names = self.new_names
        names = pd.Index([new_names.get(name, name) for name in column.level_names], dtype="str")
        order = pd.Index(self.order, dtype="str").unique()
        levels = order[order.isin(names)].append(names).unique()
        edited = column.recoded(levels.get_indexer(names), levels)
        ordered = column.ordered if self.ordered is None else self.ordered
        problem = ""
        if self.order and len(unplaced := levels[~levels.isin(order)]):
            problem = f"Not in this order, and so put last: {quoted(unplaced)}."
        elif self.merges and not column.levels.isin(list(new_names)).any():
            problem = f"“{self.column}” has none of the levels {quoted(new_names)}."
        edited = replace(edited, kind=Kind.CATEGORICAL, ordered=ordered)
        return Change({self.column: edited}, problem=problem)

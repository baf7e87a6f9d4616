"""What every preparation step is: something learnt from rows, then a change to the table."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from msgspec import Struct

from core.arrays import Mask
from core.data.dataset import Column, Dataset, Omission
from core.formula.syntax import Expr

State = Expr | tuple[float, ...] | None
"""What a step has learnt, as plain data."""


@dataclass(frozen=True, eq=False)
class Change:
    """All that one step does to a table. It holds nothing that the step left alone."""

    columns: Mapping[str, Column] = field(default_factory=dict)  # by the name they had before
    deleted: str | None = None
    omission: Omission | None = None
    omissions: tuple[Omission, ...] | None = None  # in place of the table's own
    problem: str = ""  # about a part of the step that could not be carried out

    def onto(self, data: Dataset) -> Dataset:
        columns = {**{column.name: column for column in data.columns}, **self.columns}
        if self.deleted:
            del columns[self.deleted]
        omissions = data.omissions if self.omissions is None else self.omissions
        added = () if self.omission is None else (self.omission,)
        return Dataset(tuple(columns.values()), (*omissions, *added))


class BaseStep(Struct, frozen=True, omit_defaults=True):
    replayed: ClassVar[bool] = True  # False for what concerns particular rows of this table

    @property
    def description(self) -> str:
        """One line in plain words."""
        raise NotImplementedError

    @property
    def reads(self) -> tuple[str, ...]:
        """The columns that it needs, and the only ones that it may look at."""
        return ()

    @property
    def alters(self) -> tuple[str, ...]:
        """Those of `reads` whose values it changes."""
        return ()

    @property
    def new_name(self) -> str | None:
        """The column name that it brings into the table."""
        return None

    @property
    def learns(self) -> bool:
        """Whether `learn` depends on the rows that it is given."""
        return False

    def learn(self, data: Dataset, rows: Mask) -> State:
        return None

    def apply(self, state: Any, data: Dataset) -> Change:
        """Raises UserError if the step does not fit the table."""
        raise NotImplementedError

    def apply_holding_out(self, state: Any, data: Dataset, held: Mask) -> Change:
        """A step that moves values between rows must let none out of those that are held."""
        return self.apply(state, data)


def altered(column: Column, **changes: Any) -> Change:
    return Change({column.name: replace(column, **changes)})


def added(column: Column, problem: str = "") -> Change:
    return Change({column.name: column}, problem=problem)

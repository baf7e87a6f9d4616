"""Typed columns, and the table they make. Row i is always the user's row i + 1."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from core.arrays import Ints, Mask, Rows
from core.errors import UserError

NO_LEVELS = pd.Index([], dtype="str")
DATE_TYPE = np.dtype("datetime64[us]")


class Kind(StrEnum):
    NUMERIC = "numeric"
    CATEGORICAL = "categorical"
    DATE = "date"
    TEXT = "text"


@dataclass(frozen=True, eq=False)
class Column:
    """Never changed once made, so its identity can key a cache.

    `values` are float64 with NaN for numbers, datetime64[us] with NaT for dates, and otherwise
    int32 positions in `levels`, with -1 for missing. The levels of text are in no particular order.
    """

    name: str
    kind: Kind
    values: NDArray[Any]
    levels: pd.Index[str] = field(default_factory=lambda: NO_LEVELS)
    label: str = ""
    ordered: bool = False
    stray: Mapping[int, str] = field(default_factory=dict)  # missing cells that held other text
    originals: Mapping[int, str] = field(default_factory=dict)  # what corrected cells once held

    @classmethod
    def of_numbers(cls, name: str, values: ArrayLike) -> Column:
        return cls(name, Kind.NUMERIC, np.ascontiguousarray(values, dtype=np.float64))

    @classmethod
    def of_dates(cls, name: str, values: ArrayLike) -> Column:
        return cls(name, Kind.DATE, np.asarray(values, dtype=DATE_TYPE))

    @classmethod
    def of_codes(
        cls, name: str, codes: ArrayLike, levels: Iterable[str], kind: Kind = Kind.CATEGORICAL
    ) -> Column:
        return cls(name, kind, np.asarray(codes, dtype=np.int32), _index(levels))

    @classmethod
    def of_labels(cls, name: str, labels: Sequence[str | None] | pd.Series[Any]) -> Column:
        codes, levels = pd.factorize(pd.Series(labels, dtype="str"))
        return cls.of_codes(name, codes, levels).with_sorted_levels()

    @property
    def has_levels(self) -> bool:
        return self.kind in (Kind.CATEGORICAL, Kind.TEXT)

    @cached_property
    def level_names(self) -> tuple[str, ...]:
        return tuple(self.levels.tolist())

    @cached_property
    def missing_count(self) -> int:
        return int(np.count_nonzero(self.missing()))

    def missing(self) -> Mask:
        absent: Mask = self.values < 0 if self.has_levels else np.isnan(self.values)
        return absent

    def level_counts(self, rows: Rows = slice(None)) -> Ints:
        return np.bincount(self.values[rows] + 1, minlength=len(self.levels) + 1)[1:]

    def recoded(self, new_codes: Ints, levels: Iterable[str]) -> Column:
        """Level i becomes level `new_codes[i]` of `levels`, or missing where that is -1."""
        table = np.append(new_codes, -1).astype(np.int32)
        return replace(self, values=table[self.values], levels=_index(levels))

    def with_sorted_levels(self) -> Column:
        """Sorted ignoring case; of two levels that differ only in case, the lower comes first."""
        order = self.levels.str.swapcase().argsort()
        order = order[self.levels[order].str.lower().argsort(kind="stable")]
        return self.recoded(np.argsort(order), self.levels[order])


@dataclass(frozen=True, eq=False)
class Omission:
    """Rows that stay in the table but take no part in an analysis."""

    cause: str  # completes "12 rows ...", as in "filtered out by age > 18"
    rows: Mask
    by_hand: bool = False
    reason: str = ""  # the user's own, which `cause` includes


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: tuple[Column, ...]
    omissions: tuple[Omission, ...] = ()

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            raise UserError(no_such_column(name, self.names))
        return self._by_name[name]

    def with_column(self, column: Column) -> Dataset:
        """Replaces the column of that name, or else adds it at the end."""
        return replace(self, columns=tuple({**self._by_name, column.name: column}.values()))

    def in_use(self) -> Mask:
        used = np.ones(self.row_count, dtype=np.bool_)
        for omission in self.omissions:
            used &= ~omission.rows
        return used


def no_such_column(name: str, names: Iterable[str]) -> str:
    spellings = {known.lower(): known for known in names}
    similar = get_close_matches(name.lower(), spellings, n=1)
    hint = f" Did you mean “{spellings[similar[0]]}”?" if similar else ""
    return f"There is no column named “{name}”.{hint}"


def _index(levels: Any) -> pd.Index[str]:
    index: pd.Index[str] = pd.Index(levels, dtype="str")
    return index

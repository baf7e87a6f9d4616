"""The step that cuts numbers into groups."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

import numpy as np

from core.arrays import Floats, Mask
from core.data.banding import equal_cuts, range_labels
from core.data.cells import number_text
from core.data.dataset import Column, Dataset, Kind
from core.data.steps.base import Change, added
from core.data.steps.columns import ColumnStep
from core.data.steps.entries import of_kind
from core.errors import UserError
from core.report.formatting import listed, number

MOST_GROUPS = 1000
CutMethod = Literal["points", "width", "quantile"]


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
        return tuple(equal_cuts(values, groups).tolist())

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

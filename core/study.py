"""What an analysis is given to work with."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.data.steps import Prepared
    from core.models.fit import Fit
    from core.models.spec import ModelSpec
    from core.project.document import Entry, Recipe
    from core.project.record import Record
    from core.report.blocks import Report
    from core.views import View


@dataclass(frozen=True)
class Study:
    recipe: Recipe
    prepared: Prepared
    fit: Callable[[ModelSpec], Fit]  # cached, so that all tabs share one fit
    tab: Callable[[View], Report]  # another tab of the same analysis, without its figures
    record: Record  # only the parts that the view reads
    related: tuple[Entry, ...] = ()  # the other entries that the analysis draws on
    figures: bool = True  # False when the output has no place for them, so none need be made

    @property
    def data(self) -> Dataset:
        return self.prepared.data

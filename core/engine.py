"""Turns requests into reports, and remembers what it has computed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from msgspec import structs

from core.cache import RecentCache
from core.causal.matching import diagrams_about
from core.data.dataset import Dataset
from core.data.steps import Prepared, prepare
from core.options import Analysis, Comparison, Model
from core.progress import stage
from core.project.document import NO_RECORD, Document, Entry, Recipe
from core.project.record import Record
from core.publishing.users_text import restyler_for
from core.report.blocks import Block, Report
from core.report.style import STANDARD, Style, styling
from core.study import Study
from core.views import View

if TYPE_CHECKING:
    from core.models.fit import Fit
    from core.models.spec import ModelSpec

# Fits and reports hold a few numbers for each row, so they are budgeted in rows.
_ROW_BUDGET = 6_000_000
_LEAST_WEIGHT = 50_000


@dataclass(frozen=True)
class Request:
    """All that a report is computed from, and so its key: equal requests give equal reports."""

    recipe: Recipe
    analysis: Analysis
    view: View
    related: tuple[Entry, ...] = ()
    figures: bool = True
    style: Style = STANDARD
    record: Record = NO_RECORD  # only the parts that the view reads

    @classmethod
    def of(cls, document: Document, entry: Entry, view: View, *, figures: bool = True) -> Request:
        related: tuple[Entry, ...] = ()
        if isinstance(entry.analysis, Comparison):
            related = tuple(e for e in document.entries if isinstance(e.analysis, Model))
        elif isinstance(entry.analysis, Model) and view.causal:
            related = diagrams_about(entry.analysis.spec, document.entries)
        record = document.record.only(view.reads)
        return cls(document.recipe, entry.analysis, view, related, figures, document.style, record)


class Engine:
    def __init__(self) -> None:
        self._prepared = RecentCache[Prepared](_ROW_BUDGET)
        self._fits = RecentCache["Fit"](_ROW_BUDGET)
        self._reports = RecentCache[Report](2 * _ROW_BUDGET)
        # One that the budget drops may still be on screen, and must not be made a second time.
        self._in_use = WeakValueDictionary[Request, Report]()

    def prepared(self, recipe: Recipe) -> Prepared:
        if (known := self._prepared.get(recipe)) is not None:
            return known
        prepared = prepare(recipe.source.data, recipe.steps)
        return self._prepared.put(recipe, prepared, _weight(prepared.data))

    def fit(self, data: Dataset, spec: ModelSpec) -> Fit:
        from core.models.fitting import fit_model  # scipy loads with the first fit, not the window

        key = (spec, tuple(data[name] for name in spec.columns), data.omissions)
        with styling(STANDARD):  # all styles share the fit, and so the names of its parameters
            return self._fits.get(key) or self._fits.put(key, fit_model(data, spec), _weight(data))

    def study(self, request: Request) -> Study:
        prepared = self.prepared(request.recipe)
        fit = partial(self.fit, prepared.data)

        def tab(view: View) -> Report:
            plain = structs.replace(request.style, decimal_comma=False, labels=False)
            record = request.record.only(view.reads)
            return self.report(
                replace(request, view=view, figures=False, style=plain, record=record)
            )

        return Study(
            request.recipe, prepared, fit, tab, request.record, request.related, request.figures
        )

    def known_report(self, request: Request) -> Report | None:
        return self._reports.get(request) or self._in_use.get(request)

    def growing_report(self, request: Request) -> Iterator[Report]:
        """The report after each of its parts, so that quick tables never wait for slow ones."""
        if (known := self.known_report(request)) is not None:
            yield known
            return
        study = self.study(request)
        parts = request.view.parts()
        blocks: list[Block] = []
        style, choices = request.style, (request.analysis, request.related, request.record)
        finish = restyler_for(style, request.recipe, study.data, *choices)
        for done, part in enumerate(parts, start=1):
            with (
                stage((done - 1) / len(parts), done / len(parts)),
                styling(structs.replace(style, decimal_comma=False)),  # which `finish` sees to
            ):
                made = list(part(request.analysis, study))
            blocks.extend(made if style == STANDARD else map(finish.block, made))
            status = finish.prose(request.view.status(request.analysis, study))
            report = Report(request.view.title, tuple(blocks), status, done == len(parts), style)
            if report.complete:
                self._in_use[request] = self._reports.put(request, report, _weight(study.data))
            yield report

    def report(self, request: Request) -> Report:
        return list(self.growing_report(request))[-1]


def _weight(data: Dataset) -> int:
    return max(data.row_count, _LEAST_WEIGHT)

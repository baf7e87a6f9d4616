"""Which tabs each kind of analysis has, and which functions fill them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from core.explain.after_selection import marking_selection
from core.models.family_choice import family_of
from core.models.kinds import KINDS, ModelKind, kind_of
from core.options import Analysis, Comparison, Correlation, Description, Diagram, Model, Scoring
from core.report.blocks import Block
from core.study import Study

Part = Callable[[Any, Study], Iterable[Block]]


@dataclass(frozen=True)
class View:
    """A tab. Its module in `core.analyses` lists PARTS, quickest first, and has a `status`."""

    name: str
    title: str
    manual: str = ""  # the page that explains it, and any section
    applies: Callable[[Any], bool] = lambda analysis: True
    asked_for: Callable[[Any], bool] = lambda analysis: True  # so it goes into a whole report
    reads: tuple[str, ...] = ()  # the fields of the project's record that it shows
    in_sample: bool = True  # its p-values and limits come from the rows that were fitted
    causal: bool = False  # it says what the project's diagrams make of the model
    tucked_away: bool = False  # the window lists it under More, until it is opened or asked for

    def parts(self) -> tuple[Part, ...]:
        parts: tuple[Part, ...] = import_module(f"core.analyses.{self.name}").PARTS
        return marking_selection(parts) if self.in_sample else parts

    def status(self, analysis: Analysis, study: Study) -> str:
        return str(import_module(f"core.analyses.{self.name}").status(analysis, study))


def _has_events(model: Model) -> bool:
    return family_of(model.spec).takes_event


def _is_penalised(model: Model) -> bool:
    return model.spec.penalty is not None


def _for_each_kind(view: View, *, own_pages: bool = False) -> Iterator[View]:
    """Each kind of model fills this tab from a module of its own, inside the plain model's."""

    def of(kind: ModelKind | None) -> View:
        name = f"{view.name}.{kind.name}" if kind else view.name
        manual = kind.manual if kind and own_pages else view.manual
        return replace(
            view, name=name, manual=manual, applies=lambda model: kind_of(model.spec) is kind
        )

    return map(of, (None, *KINDS))


def _is_validated(model: Model) -> bool:
    return model.validation.wanted


def _is_tuned(model: Model) -> bool:
    given = model.spec.penalty and model.spec.penalty.strength is not None
    return not given or model.penalty != Model().penalty


def _has_cases(model: Model) -> bool:
    return model.predict != Model().predict


def _has_card(model: Model) -> bool:
    return model.card != Model().card


def _has_file(scoring: Scoring) -> bool:
    return scoring.file is not None


VIEWS: dict[type[Analysis], tuple[View, ...]] = {
    Model: (
        *_for_each_kind(
            View("results", "Results", "reading-and-comparing.md", causal=True), own_pages=True
        ),
        View("penalty", "Penalty", "penalties.md", applies=_is_penalised, asked_for=_is_tuned),
        *_for_each_kind(View("diagnostics", "Diagnostics", "diagnostics.md")),
        View("classification", "Classification", "classification.md", applies=_has_events),
        View(
            "comparison.counts",
            "Count models",
            "generalised-models.md#count-models",
            applies=lambda model: family_of(model.spec).for_counts,
            asked_for=lambda _: False,
        ),
        View(
            "effects",
            "Effects",
            "effects-and-predictions.md#effects",
            asked_for=lambda model: model.effects != Model().effects,
        ),
        View(
            "validate",
            "Validate",
            "validation.md",
            asked_for=_is_validated,
            reads=("looks",),
            in_sample=False,
            tucked_away=True,
        ),
        View(
            "predict",
            "Predict",
            "effects-and-predictions.md#predict",
            asked_for=_has_cases,
            tucked_away=True,
        ),
        View(
            "card",
            "Model card",
            "scoring.md#the-model-card",
            asked_for=_has_card,
            reads=("looks", "frozen"),
            in_sample=False,
            tucked_away=True,
        ),
        View("write_up", "Write-up", "exporting.md#the-write-up"),
    ),
    Correlation: (
        View("correlation", "Correlations", "correlation.md"),
        View("correlation.write_up", "Write-up", "exporting.md#the-write-up"),
    ),
    Comparison: (View("comparison", "Comparison", "reading-and-comparing.md#compare"),),
    Description: (View("description", "Description", "preparing-data.md#describe"),),
    Diagram: (View("diagram", "Causal diagram", "causal-diagrams.md"),),
    Scoring: (
        View(
            "scoring.scores",
            "Scores",
            "scoring.md#scoring-a-file",
            asked_for=lambda _: False,
            reads=("frozen",),
        ),
        View("scoring.drift", "Drift", "scoring.md#drift", asked_for=_has_file, reads=("frozen",)),
        View(
            "scoring.performance",
            "Performance",
            "scoring.md#scoring-a-file",
            asked_for=_has_file,
            reads=("frozen",),
        ),
        View("scoring.history", "History", "scoring.md#scoring-a-file", reads=("frozen", "runs")),
        View("scoring.version", "Model card", "scoring.md#the-model-card", reads=("frozen",)),
    ),
}


def views_of(analysis: Analysis) -> list[View]:
    return [view for view in VIEWS[type(analysis)] if view.applies(analysis)]

"""Whether a model's covariates suit the diagrams that ask its question."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from core.causal.question import Question
from core.data.dataset import Dataset
from core.formula.syntax import column_names
from core.models import editing
from core.models.spec import ModelSpec, Part
from core.options import Diagram
from core.project.document import Entry
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import listed, quoted

_MOST_PATHS = 2  # of each sort of fault
_SETS_TRIED = 10


def verdict(spec: ModelSpec, entry: Entry, data: Dataset) -> Notice:
    diagram = entry.analysis
    assert isinstance(diagram, Diagram)
    question, ids = Question(diagram, data), diagram.column_ids

    biased = f"By {entry.name}, this is not {question.effect}"
    if not question.sets:
        message = f"No choice of covariates gives it. {question.why_no_set()}"
        return Notice("adjustment", message, title=biased)
    exposure = question.names[question.exposure]
    covariates = question.drawn([*spec.predictors, *_groups(spec)])
    for held in (covariates, *map(question.drawn, _closing_paths(spec, exposure))):
        if not question.is_valid(held):
            faults = "\n".join(_faults(question, held, question.drawn(_groups(spec))))
            remedy = _remedy(spec, question, covariates)
            return Notice("adjustment", faults, remedies=[remedy], title=biased)
    if path := next(question.open_paths(question.drawn(_sure_to_stay(spec))), None):
        cause = "Selection can drop" if spec.selection else "The penalty shrinks"
        message = f"{cause} the covariates that close {question.written(path)}."
        label = "Keep every term" if spec.selection else "Remove the penalty"
        plain = Button(label, replace(spec, selection=None, penalty=None))
        doubt = f"By {entry.name}, this may not be {question.effect}"
        return Notice("adjustment", message, remedies=[plain], title=doubt)
    if others := [name for name in spec.predictors if name not in ids]:
        message = (
            f"{entry.name} does not have {quoted(others)}. Draw every covariate, to check that "
            f"this model gives {question.effect}."
        )
        return Notice("adjustment_unknown", message, "info")
    message = f"If the arrows of {entry.name} are right, the covariates suit {question.effect}."
    message += " Their own coefficients need not be effects." * (len(spec.predictors) > 1)
    return Notice("adjustment_valid", message, "good")


def _groups(spec: ModelSpec) -> tuple[str, ...]:
    return Part(groupings=spec.main.groupings).columns


def _closing_paths(spec: ModelSpec, exposure: str) -> Iterator[tuple[str, ...]]:
    """For each part with the exposure. Random effects and products with it can only do harm."""
    for part in (part for part in spec.parts if exposure in part.predictors):
        yield Part(tuple(t for t in part.terms if exposure not in column_names(*t))).predictors


def _sure_to_stay(spec: ModelSpec) -> tuple[str, ...]:
    if spec.selection:
        return ()
    return (Part(spec.penalty.unpenalised) if spec.penalty else spec).predictors


def _faults(question: Question, held: set[int], groups: set[int]) -> Iterator[str]:
    names, written = question.names, question.written
    for path in islice(question.open_paths(held), _MOST_PATHS):
        if colliders := question.colliders(path):
            openers = {question.nearest(collider, held) for collider in colliders}
            yield f"Adjusting for {quoted(question.named(openers))} opens {written(path)}."
        elif partly := question.named(groups.intersection(path)):
            yield f"Random effects for {quoted(partly)} leave {written(path)} partly open."
        else:
            yield f"The path {written(path)} is left open."
    for id in sorted(held & question.forbidden)[:_MOST_PATHS]:
        source = question.nearest(id, question.causal, upstream=True)
        causal = written(question.causal_path(source))
        if source == id:
            yield f"The mediator “{names[id]}” blocks {causal}."
        else:
            yield f"“{names[id]}” is an effect of “{names[source]}”, so it partly blocks {causal}."


def _remedy(spec: ModelSpec, question: Question, held: set[int]) -> Button:
    """The valid set that takes the fewest changes, of those tried."""

    def with_harmless(needed: frozenset[int]) -> set[int]:
        kept = set(needed)
        if question.is_valid(everything := kept | (held & question.allowed)):
            return everything
        for id in sorted(held - needed):
            if question.is_valid(kept | {id}):
                kept.add(id)
        return kept

    nearest = sorted(question.sets, key=lambda ids: len(ids - held))[:_SETS_TRIED]
    wanted = min(map(with_harmless, nearest), key=lambda ids: len(ids ^ held))
    exposure, lacking = question.names[question.exposure], wanted - held
    for closing in map(question.drawn, _closing_paths(spec, exposure)):
        if not question.is_valid(closing := closing & wanted | lacking):
            enough = (ids for ids in nearest if ids <= wanted and question.is_valid(closing | ids))
            lacking |= next(enough, wanted) - closing
    added, removed = question.named(lacking), question.named(held - wanted)
    changes = {"add": added, "remove": removed}
    label = "; ".join(f"{verb} {listed(names, 3)}" for verb, names in changes.items() if names)
    as_groups = set(added) & set(_groups(spec)) - {*spec.predictors}
    mended = editing.remove_everywhere(spec, *removed, *as_groups)
    for _ in spec.parts:
        if exposure in mended.main.predictors:
            present = next(_closing_paths(mended, exposure))
            mended = editing.add_predictors(mended, *(x for x in added if x not in present))
        mended = editing.parts_swapped(mended)
    return Button(label[0].upper() + label[1:], mended)

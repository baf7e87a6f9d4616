"""A causal diagram: what to adjust for, and why, path by path."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from core.causal.drawing import figure_of
from core.causal.graph import Path
from core.causal.question import MOST_SETS_SOUGHT, Question
from core.data.dataset import Dataset
from core.models import editing
from core.models.family_choice import suited_to_outcome
from core.models.spec import ModelSpec
from core.options import Diagram, Model
from core.report.blocks import Block, Field, Format, Notice, Table, Text
from core.report.controls import Button, Deferred, NewAnalysis
from core.report.formatting import counted, listed, quoted
from core.study import Study

MOST_PATHS = 100
MOST_SETS = 12
_STATES = {"mediator": "Open, causal", "collider": "Closed", "confounder": "Open, biasing"}
_CAVEAT = (
    "These conclusions rest on the arrows drawn, and on those left out, which say that there is no "
    "direct effect. The data were not used to check them."
)


def status(diagram: Diagram, study: Study) -> str:
    return (
        f"{counted(len(diagram.variables), 'variable')} · {counted(len(diagram.arrows), 'arrow')}"
    )


def _whole(diagram: Diagram, study: Study) -> Iterator[Block]:
    marked = diagram.exposure is not None and diagram.outcome is not None
    question = Question(diagram, study.data) if marked else None
    paths = list(islice(question.paths(), MOST_PATHS + 1)) if question else []
    if study.figures:
        yield figure_of(diagram, study.data, _roles(question, paths) if question else {})
    if gone := [name for name in diagram.column_ids if name not in study.data]:
        yield Notice("gone", f"No longer in the data, and so taken as unmeasured: {quoted(gone)}.")
    if question is None:
        wanted = (
            "Mark the exposure and the outcome, and draw an arrow from each cause to its effect."
        )
        yield Notice("unmarked", wanted, "info")
        return
    yield from _answer(question, study.data)
    yield Text(_CAVEAT, "caption")
    yield from _paths(question, paths)


def _roles(question: Question, paths: list[Path]) -> dict[str, str]:
    """Nothing where some paths are not listed, on which a variable may have another role."""
    found: dict[str, str] = {}
    for role, ids in map(question.roles, paths if len(paths) <= MOST_PATHS else ()):
        for name in question.named(ids):
            found[name] = role if found.get(name, role) == role else "several roles"
    return found


def _answer(question: Question, data: Dataset) -> Iterator[Block]:
    if not question.sets:
        title = f"No adjustment gives {question.effect}"
        yield Notice("no_adjustment_set", question.why_no_set(), title=title)
        return
    if not question.causal:
        message = (
            "No chain of arrows leads from the exposure to the outcome: as drawn, it has no effect."
        )
        yield Notice("no_effect", message, "info")
    sets = [question.named(ids) for ids in question.sets[:MOST_SETS]]
    several = len(sets) > 1
    title = f"Adjust for {listed(sets[0], len(sets[0]))}" if sets[0] else "No adjustment is needed"
    message = f"A model then gives {question.effect}."
    if harmful := question.named(_harmful(question)):
        message += f" Leave out {quoted(harmful)}, which would bias it."
    buttons = [
        Button(
            f"Build with set {number}" if several else "Build this model",
            Deferred(partial(_model, question, names, data)),
        )
        for number, names in enumerate(sets, start=1)
    ]
    if unmeasured := question.named({question.exposure, question.outcome} - question.measured):
        message, buttons = f"But a model needs a column for {quoted(unmeasured)}.", []
    title = "Adjust for any one of the sets below" if several else title
    yield Notice("adjustment_set", message, "good", buttons, title)
    if several:
        yield _set_table(sets, len(question.sets))


def _harmful(question: Question) -> Iterator[int]:
    """What would spoil every set that is listed."""
    for id in question.measured - {question.exposure, question.outcome}:
        if not any(question.is_valid({id, *ids}) for ids in question.sets[:MOST_SETS]):
            yield id


def _model(question: Question, covariates: list[str], data: Dataset) -> NewAnalysis:
    spec = editing.set_outcome(ModelSpec(), question.names[question.outcome])
    spec = editing.add_predictors(spec, question.names[question.exposure], *covariates)
    return NewAnalysis(suited_to_outcome(Model(spec), data))


def _set_table(sets: list[list[str]], found: int) -> Table:
    fields = [
        Field(
            "set",
            "Set",
            list(range(1, len(sets) + 1)),
            Format.COUNT,
            help="Any one of these sets is enough.",
        ),
        Field("variables", "Adjust for", [", ".join(names) for names in sets], Format.TEXT),
    ]
    note = "Each set is enough, and none has a variable to spare."
    if found > len(sets):
        among = f"the first {found} found" if found == MOST_SETS_SOUGHT else f"{found}"
        note += f" These are the {len(sets)} smallest of {among}."
    return Table("adjustment_sets", "Minimal adjustment sets", fields, [note])


def _paths(question: Question, paths: list[Path]) -> Iterator[Table]:
    notes = ["Adjusting for a collider, or for an effect of one, opens the path at that point."]
    if len(paths) > MOST_PATHS:
        notes.append(f"These are the {MOST_PATHS} shortest paths. The sets take account of all.")
    rows = [(question.written(path), *_reading(question, path)) for path in paths[:MOST_PATHS]]
    headings = {"path": "Path", "roles": "Roles on it", "state": "Unadjusted"}
    fields = [
        Field(key, heading, [row[at] for row in rows], Format.TEXT)
        for at, (key, heading) in enumerate(headings.items())
    ]
    if rows:
        yield Table("paths", "Paths from the exposure to the outcome", fields, notes)


def _reading(question: Question, path: Path) -> tuple[str, str]:
    """The roles on a path, and whether it is open."""
    role, ids = question.roles(path)
    if not ids:
        return ("direct effect" if role == "mediator" else "reverse effect"), _STATES[role]
    names = ", ".join(question.names[id] for id in ids)
    return f"{role}{'s' * (len(ids) > 1)}: {names}", _STATES[role]


PARTS = (_whole,)

"""Carrying out a list of steps, and replaying what they learnt on other rows."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from threading import Lock
from weakref import WeakValueDictionary

from msgspec import Struct

from core.arrays import Mask
from core.data.dataset import Dataset
from core.data.steps.aside import PutAside, rows_aside
from core.data.steps.base import Change, State
from core.data.steps.columns import ChangeKind, DeleteColumn, EditLevels, MissingCodes, Rename
from core.data.steps.cuts import Cut
from core.data.steps.derived import Compute, DatePart, Filter
from core.data.steps.lags import Lag
from core.data.steps.records import Origin
from core.data.steps.rows import AddColumn, AddNumbers, AddRows, CorrectCells, ExcludeRows
from core.errors import UserError
from core.progress import checkpoint

Step = (
    Rename
    | DeleteColumn
    | ChangeKind
    | MissingCodes
    | EditLevels
    | Cut
    | DatePart
    | Lag
    | Compute
    | Filter
    | ExcludeRows
    | CorrectCells
    | AddRows
    | AddColumn
    | AddNumbers
    | PutAside
)


class Learnt(Struct, frozen=True):
    step: Step
    state: State = None


@dataclass(frozen=True, eq=False)
class Outcome:
    state: State
    change: Change


@dataclass(frozen=True, eq=False)
class Prepared:
    data: Dataset
    problems: Mapping[int, str]  # by position, why a step or a part of it was skipped
    skipped: frozenset[int] = frozenset()  # the steps that did nothing at all
    learnt: tuple[Learnt, ...] = ()  # the steps that can be replayed on other rows
    outcomes: tuple[Outcome, ...] = ()  # held so that the next preparation can reuse them


# A step given the very same columns gives the very same result, for as long as anyone holds it.
_outcomes: WeakValueDictionary[Hashable, Outcome] = WeakValueDictionary()
_lock = Lock()


def prepare(data: Dataset, steps: Sequence[Step], rows: Mask | None = None) -> Prepared:
    """Each step learns from the rows still in use when it is reached, and among `rows` if given.

    None learns from a test set, even one that a later step puts aside.
    """
    prepared = _in_order(data, steps, rows, {})
    done = [position for position in range(len(steps)) if position not in prepared.skipped]
    for position, outcome in zip(done, prepared.outcomes, strict=True):
        if isinstance(steps[position], PutAside) and any(s.learns for s in steps[:position]):
            others = ~rows_aside(prepared.data)
            others = others if rows is None else others & rows
            return _in_order(data, steps, others, {position: outcome})
    return prepared


def _in_order(
    data: Dataset, steps: Sequence[Step], rows: Mask | None, settled: Mapping[int, Outcome]
) -> Prepared:
    origin = Origin(data)
    problems: dict[int, str] = {}
    skipped, learnt, outcomes = set(), [], []
    for position, step in enumerate(steps):
        checkpoint()
        try:
            check_name(step, data.names)
            outcome = settled.get(position) or _outcome(step, data, origin, rows)
        except UserError as error:
            problems[position] = error.message
            skipped.add(position)
            continue
        data = outcome.change.onto(data)
        outcomes.append(outcome)
        if outcome.change.problem:
            problems[position] = outcome.change.problem
        if step.replayed:
            learnt.append(Learnt(step, outcome.state))
        if isinstance(step, AddRows):
            origin = Origin(origin.source, (*origin.added, step.serials))
    return Prepared(data, problems, frozenset(skipped), tuple(learnt), tuple(outcomes))


def replay(learnt: Sequence[Learnt], data: Dataset) -> Prepared:
    """Prepares other rows without learning anything from them.

    A column that a step makes takes the place of any that these rows have under that name.
    """
    problems: dict[int, str] = {}
    skipped = set()
    for position, item in enumerate(learnt):
        checkpoint()
        try:
            change = item.step.apply(item.state, data)  # type: ignore[arg-type]
        except UserError as error:
            problems[position] = error.message
            skipped.add(position)
            continue
        if isinstance(item.step, Rename) and item.step.to in data:
            change = replace(change, deleted=item.step.to)
        data = change.onto(data)
        if change.problem:
            problems[position] = change.problem
    return Prepared(data, problems, frozenset(skipped), tuple(learnt))


def behind(learnt: Sequence[Learnt], names: Iterable[str]) -> tuple[Learnt, ...]:
    """Only the steps that go into these columns, and so no filters."""
    needed, kept = set(names), []
    for item in reversed(learnt):
        step = item.step
        if isinstance(step, DeleteColumn):  # whatever needs that name means a later column
            continue
        if step.new_name in needed or needed.intersection(step.alters):
            needed = (needed - {step.new_name}) | set(step.reads)
            kept.append(item)
    return tuple(reversed(kept))


def origin_of(source: Dataset, steps: Sequence[Step]) -> Origin:
    return Origin(source, tuple(step.serials for step in steps if isinstance(step, AddRows)))


def check_name(step: Step, names: Iterable[str]) -> None:
    if step.new_name is None:
        return
    if not step.new_name.strip():
        raise UserError("Give the column a name.")
    if step.new_name in names:
        raise UserError(f"There is already a column named “{step.new_name}”. Choose another name.")


def _outcome(step: Step, data: Dataset, origin: Origin, rows: Mask | None) -> Outcome:
    if step.learns and rows is not None:
        return _carry_out(step, data, origin, rows)
    whole = isinstance(step, AddRows | DeleteColumn | PutAside)
    key = (
        step,
        data.columns if whole else tuple(data[name] for name in step.reads if name in data),
        data.omissions if whole or step.learns else (),
        origin,
    )
    with _lock:
        known = _outcomes.get(key)
    outcome = known or _carry_out(step, data, origin, None)
    with _lock:
        return _outcomes.setdefault(key, outcome)


def _carry_out(step: Step, data: Dataset, origin: Origin, rows: Mask | None) -> Outcome:
    used = data.in_use()
    state = step.learn(data, used if rows is None else used & rows[: len(used)])
    if step.learns and rows is not None:
        return Outcome(state, step.apply_holding_out(state, data, ~rows[: len(used)]))  # type: ignore[arg-type]
    return Outcome(state, step.apply(state if step.replayed else origin, data))  # type: ignore[arg-type]

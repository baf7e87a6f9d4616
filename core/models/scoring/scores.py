"""A frozen model applied to the rows of a file. Nothing is learnt from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Mask
from core.data.dataset import Column, Dataset, Kind
from core.data.reading.convert import converted
from core.data.steps import behind, replay
from core.data.values import taken
from core.errors import UserError
from core.models.predicting.columns import group_columns, needed_columns, retyped
from core.models.predicting.prediction import Prediction, predict
from core.models.predicting.scales import Scale, response_scale
from core.models.predicting.transformed import undoing
from core.models.scoring.contributions import Contributions, main_contributions
from core.models.scoring.drift import Shift, shifts
from core.models.scoring.freezing import inputs, score_columns
from core.models.scoring.frozen import Frozen
from core.models.scoring.stand_ins import StandIn, stand_ins, standing_in
from core.progress import checkpoint
from core.report.formatting import counted, listed, quoted
from core.stats.classification.ranking import rounded

_HOLDING = {Kind.NUMERIC: "numbers", Kind.DATE: "dates"}


@dataclass(frozen=True, eq=False)
class Scores:
    frozen: Frozen
    given: Dataset  # as it was read
    title: str  # the file's name
    data: Dataset  # prepared, and of the model's kinds, with its gaps
    problems: Sequence[str]  # cells that could not be read or prepared
    found: Prediction
    stood_in: Sequence[StandIn] = ()

    @cached_property
    def scale(self) -> Scale:
        return response_scale(self.frozen.equation)

    @property
    def original_scale(self) -> Scale | None:
        outcome = self.frozen.equation.outcome
        return undoing(outcome, lambda _: False) if self.frozen.reversible else None

    @cached_property
    def values(self) -> Floats:
        """The prediction, or the likeliest level's probability. NaN where `faults` says why."""
        values: Floats = np.atleast_2d(self.found.means).max(axis=0)
        return values

    @property
    def scored(self) -> Mask:
        return self.found.predicted

    @property
    def faults(self) -> dict[str, Mask]:
        return self.found.all_faults

    @cached_property
    def flagged(self) -> Mask | None:
        threshold = self.frozen.threshold
        return None if threshold is None else rounded(self.values) >= threshold

    @cached_property
    def shifts(self) -> list[Shift]:
        """Of the scores, and then of each predictor."""
        columns = (taken(x, np.flatnonzero(self.scored)) for x in score_columns(self.found))
        predictors = [(each, self.data[each.name]) for each in self.frozen.predictors]
        return shifts([*zip(self.frozen.scores, columns, strict=True), *predictors])

    @property
    def score_shifts(self) -> list[Shift]:
        return self.shifts[: len(self.frozen.scores)]

    @property
    def predictor_shifts(self) -> list[Shift]:
        return self.shifts[len(self.frozen.scores) :]

    @cached_property
    def contributions(self) -> Contributions:
        return main_contributions(self.found, self.frozen.average_parts)


def score(frozen: Frozen, given: Dataset, title: str, *, stand_in: bool = False) -> Scores:
    if not given.row_count:
        raise UserError(f"“{title}” has no rows to score.")
    plain = frozen.equation
    groups = (x for x in group_columns(plain) if set(inputs(frozen.steps, [x])) <= set(given.names))
    data, problems = prepared_like(frozen, given, title, [*needed_columns(plain), *groups])
    data = retyped(plain, data)
    checkpoint()
    chosen = stand_ins(frozen, data) if stand_in else []
    found = predict(plain, standing_in(chosen, data))
    scores = Scores(frozen, given, title, data, problems, found, chosen)
    if not scores.scored.any():
        raise UserError(f"No row of “{title}” can be scored: {listed(scores.faults)}.")
    return scores


def prepared_like(
    frozen: Frozen, given: Dataset, title: str, names: Sequence[str]
) -> tuple[Dataset, list[str]]:
    """A table with these columns, made as in training, and what went wrong with single cells."""
    needed, kinds = inputs(frozen.steps, names), dict(frozen.reading.columns)
    if absent := [name for name in needed if name not in given]:
        raise UserError(f"“{title}” has no column {quoted(absent)}, which “{frozen.name}” needs.")
    data, problems = given, []
    for name in needed:
        column = _retyped(given[name], kinds.get(name, given[name].kind), title)
        if column.stray and column.kind in _HOLDING:
            problems.append(
                f"“{name}” should hold {_HOLDING[column.kind]}. In "
                f"{counted(len(column.stray), 'row')} it has {_examples(column)} instead, which "
                "counts as missing."
            )
        data = data.with_column(column)
    steps = behind(frozen.steps, names)
    replayed = replay(steps, data)
    for at, why in replayed.problems.items():
        problems.append(f"In “{title}”, “{steps[at].step.description}”: {why}")
        if at in replayed.skipped:
            raise UserError(problems[-1])
    return replayed.data, problems


def _retyped(column: Column, kind: Kind, title: str) -> Column:
    if kind not in _HOLDING:
        return column if column.has_levels else converted(column, kind)
    lead = f"“{column.name}” held {_HOLDING[kind]} when the model was fitted, but in “{title}”"
    if column.missing_count == len(column.values) and not column.stray:
        blank = np.full(len(column.values), None)
        return (Column.of_dates if kind is Kind.DATE else Column.of_numbers)(column.name, blank)
    if column.kind is not kind and column.kind in _HOLDING:
        raise UserError(f"{lead} it holds {_HOLDING[column.kind]}. Correct the file.")
    changed = converted(column, kind)
    if len(changed.stray) > len(changed.values) - changed.missing_count:
        raise UserError(f"{lead} it mostly holds text: {_examples(changed)}. Correct the file.")
    return changed


def _examples(column: Column) -> str:
    return quoted(dict.fromkeys(column.stray.values()))

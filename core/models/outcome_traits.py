"""What an outcome's values look like before any fit: two values, levels, ratings or counts."""

from typing import NamedTuple

import numpy as np

from core.cache import remembered, remembered_for_each
from core.data.dataset import Column, Dataset, Kind
from core.errors import UserError
from core.formula.evaluate import evaluate, learn
from core.formula.forms import outcome_base
from core.formula.syntax import Expr, Name
from core.models.outcome import binary_levels
from core.models.outcome_levels import default_levels, has_natural_order
from core.models.spec import ModelSpec

_LARGE = 100
_MOST_RATINGS = 7  # a longer scale behaves much as an amount does
_ROWS_PER_RATING = 5


class Levels(NamedTuple):
    """What is known of an outcome's values in the rows that are in use."""

    two: tuple[str, str] | None = None
    several: tuple[str, ...] = ()  # in their default order, if there are three or more, and few
    ordered: bool = False  # by more than the alphabet


def two_values(spec: ModelSpec, data: Dataset) -> tuple[str, str] | None:
    """The outcome's values, if it has two in the table or in the rows that are in use."""
    column = outcome_column(spec, data)
    return (column and binary_levels(column)) or levels_in_use(spec, data).two


def levels_in_use(spec: ModelSpec, data: Dataset) -> Levels:
    outcome = spec.outcome
    if outcome is None or outcome != outcome_base(outcome):
        return Levels()
    if (column := outcome_column(spec, data)) and not data.omissions:
        return _levels_of(column)
    return _evaluated_levels(data, outcome)


def rating_levels(spec: ModelSpec, data: Dataset) -> tuple[str, ...]:
    """The outcome's values, if they are a few whole numbers that recur."""
    levels = levels_in_use(spec, data).several
    few = len(levels) <= min(_MOST_RATINGS, data.row_count / _ROWS_PER_RATING)
    return levels if few and all(level.removeprefix("-").isdecimal() for level in levels) else ()


def outcome_column(spec: ModelSpec, data: Dataset) -> Column | None:
    outcome = spec.outcome
    return data[outcome.name] if isinstance(outcome, Name) and outcome.name in data else None


@remembered_for_each
def _evaluated_levels(data: Dataset, outcome: Expr) -> Levels:
    rows = np.flatnonzero(data.in_use()) if data.omissions else slice(None)
    try:
        return _levels_of(evaluate(learn(outcome, data, rows), data, rows))
    except UserError:
        return Levels()  # the fit will say what is wrong


def _levels_of(column: Column) -> Levels:
    if len(levels := default_levels(column)) > 2:
        return Levels(None, levels, has_natural_order(column))
    return Levels(binary_levels(column))


def holds_counts(spec: ModelSpec, data: Dataset) -> bool:
    column = outcome_column(spec, data)
    return column is not None and _is_counts(column)


def comes_near_zero(spec: ModelSpec, data: Dataset) -> bool:
    """Whole numbers that are all large are more often salaries or prices than counts."""
    assert isinstance(spec.outcome, Name)
    return bool((data[spec.outcome.name].values < _LARGE).any())


@remembered
def _is_counts(column: Column) -> bool:
    if column.kind is not Kind.NUMERIC:
        return False
    values = column.values  # comparisons with a missing value are false
    varies = (values > np.fmin.reduce(values, initial=np.inf)).any()
    return bool(varies) and not ((values < 0) | (values > np.floor(values))).any()

"""The outcome in rows that were not fitted, read as it was in those that were."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Mask, Rows
from core.data.dataset import Column, Dataset
from core.data.reading.convert import as_categories
from core.formula.evaluate import as_numbers, evaluate
from core.formula.syntax import Expr
from core.models.spec import ModelSpec


class Observed(NamedTuple):
    values: Floats  # NaN for a level that the model does not have
    given: Mask
    trials: Floats | None
    weights: Floats | None  # the user's weights times the trials


def observed(
    spec: ModelSpec, outcome: Expr, levels: Sequence[str], data: Dataset, rows: Rows
) -> Observed:
    """With `levels`, a value is the position among them."""
    column = evaluate(outcome, data, rows)
    trials, weights = (
        as_numbers(data[x])[rows] if x else None for x in (spec.trials, spec.weights)
    )
    values = positions(column, levels) if levels else as_numbers(column)
    if trials is not None:
        values, weights = values / trials, trials if weights is None else weights * trials
    return Observed(values, ~column.missing(), trials, weights)


def numbered(pair: tuple[str, str] | None, levels: Sequence[str]) -> Sequence[str]:
    """An outcome's levels in the order of their numbers. Of a pair, the event counts as 1."""
    return pair[::-1] if pair else levels


def positions(column: Column, levels: Sequence[str]) -> Floats:
    coded, known = as_categories(column), {level: place for place, level in enumerate(levels)}
    by_code = np.array([*(known.get(name, np.nan) for name in coded.level_names), np.nan])
    found: Floats = by_code[coded.values]
    return found

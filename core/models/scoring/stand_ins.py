"""Scoring a level that the model never saw as the one that it saw most."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Mask
from core.data.dataset import Dataset
from core.data.reading.convert import as_categories
from core.formula.syntax import Name
from core.models.scoring.frozen import Frozen


@dataclass(frozen=True, eq=False)
class StandIn:
    name: str
    level: str
    rows: Mask  # those with a new level


def stand_ins(frozen: Frozen, data: Dataset) -> list[StandIn]:
    factors = (factor for part in frozen.equation.parts for factor in part.blueprint.factors)
    known = {factor.learnt: factor.levels for factor in factors}
    found = []
    for training in frozen.predictors:
        if levels := known.get(Name(training.name)):
            column = as_categories(data[training.name])
            rows = np.append(~column.levels.isin(levels), False)[column.values]
            counts = dict(zip(training.levels, training.counts, strict=False))
            if rows.any() and counts and data[training.name].has_levels:
                found.append(StandIn(training.name, max(counts, key=counts.__getitem__), rows))
    return found


def standing_in(chosen: list[StandIn], data: Dataset) -> Dataset:
    for each in chosen:
        column = data[each.name]
        levels = [*dict.fromkeys([*column.level_names, each.level])]
        codes = np.arange(len(column.levels))
        codes[column.values[each.rows]] = levels.index(each.level)
        data = data.with_column(column.recoded(codes, levels))
    return data

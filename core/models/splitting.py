"""A test set that suits a model, and telling one that would flatter it."""

import numpy as np

from core.data.dataset import Dataset
from core.data.steps.aside import PutAside, rows_aside, usual_start
from core.models.folds import settled
from core.models.spec import ModelSpec


def suited_test_set(spec: ModelSpec, data: Dataset, percent: int = 20) -> PutAside:
    """Divided as the model's folds are: whole groups, the latest times, or else at random."""
    folds = settled(spec)
    if folds.method == "grouped" and folds.column in data.names:
        return PutAside("grouped", folds.column, percent)
    if folds.method != "time":
        return PutAside(percent=percent)
    if folds.column is None:
        return PutAside("last", percent=percent)
    return PutAside("time", folds.column, start=usual_start(data[folds.column], percent))


def relatives_split(spec: ModelSpec, step: PutAside, data: Dataset) -> str | None:
    """What the test set separates, of the rows that the model takes to be related."""
    folds = settled(spec)
    if step.method in ("time", "last") and folds.method == "time":
        return None
    if folds.method == "time":
        whole_series = step.method == "grouped" and spec.series in (None, step.column)
        return None if whole_series else "neighbouring times"
    # Later rows of the same groups are a fair test of forecasts for them.
    if folds.method != "grouped" or folds.column not in data.names or step.method == "time":
        return None
    column, aside = data[folds.column or ""], rows_aside(data)
    shared = np.isin(column.values[aside & ~column.missing()], column.values[data.in_use()])
    return f"the groups in “{column.name}”" if shared.any() else None

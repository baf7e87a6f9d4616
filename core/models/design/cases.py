"""Tables of counts, in which a row stands for all the cases that are alike."""

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints
from core.cache import remembered
from core.data.dataset import Dataset, Kind
from core.formula.syntax import column_names
from core.models.design.building import Design


def in_classes(design: Design) -> bool:
    """Whether each row's outcome is one of a few categories."""
    outcome = design.outcome
    return outcome.trials is None and (bool(outcome.levels) or outcome.event is not None)


@remembered
def counts_cases(design: Design) -> bool:
    """Whether such an outcome has whole weights, which its likelihood takes as counts."""
    if (weights := design.weights) is None or not in_classes(design):
        return False
    return bool(weights.mean() >= 2) and not (weights % 1).any()


def case_count(design: Design) -> int:
    weights = design.weights if counts_cases(design) else None
    return len(design.sample) if weights is None else int(weights.sum())


def table_lines(design: Design, data: Dataset) -> Ints | None:
    """Numbers the rows of a table of counts by line: those of one line differ only in outcome.

    To hold out one such row would be to teach a model that its outcome never happens there. Rows
    that repeat both line and outcome are taken to be single cases with weights.
    """
    if not counts_cases(design):
        return None
    spec = design.spec
    counting = {spec.weights, *column_names(*filter(None, [spec.outcome]))}
    others = [name for name in data.names if name not in counting]
    predictors = [name for name in spec.predictors if name in data]
    factors = [name for name in others if data[name].kind is Kind.CATEGORICAL]
    # A model may use only some of the columns that the table is laid out by.
    for names in filter(None, (predictors, [*predictors, *factors], others)):
        frame = pd.DataFrame({name: data[name].values[design.sample.index] for name in names})
        lines = np.asarray(frame.groupby(list(frame), dropna=False).ngroup(), dtype=np.intp)
        cells = len(np.unique(lines * (design.y.max() + 1) + design.y))
        if 1.5 * (lines.max() + 1) <= cells == len(lines):
            return lines
    return None


def level_totals(design: Design) -> Floats:
    return np.bincount(design.y.astype(np.intp), design.weights).astype(np.float64)

"""Tables of counts, in which a row stands for all the cases that are alike."""

import numpy as np
import pandas as pd

from core.arrays import Ints
from core.cache import remembered
from core.models.design.building import Design

_FEW_ROWS = 4  # for each combination of predictors and outcome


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


def table_lines(design: Design) -> Ints | None:
    """Numbers the rows by their predictors, if these mostly share out one line's cases by outcome.

    To hold out one such row would be to teach a model that its outcome never happens there.
    """
    if not counts_cases(design) or not (names := design.spec.predictors):
        return None
    frame = pd.DataFrame({name: design.in_rows(name) for name in names})
    lines = np.asarray(frame.groupby(list(names), dropna=False).ngroup(), dtype=np.intp)
    cells = len(np.unique(lines * (design.y.max() + 1) + design.y))
    return lines if 1.5 * (lines.max() + 1) <= cells and len(lines) <= _FEW_ROWS * cells else None

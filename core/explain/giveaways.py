"""A predictor that alone all but tells the outcome, as one recorded after it would."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.arrays import Ints, Mask
from core.cache import remembered
from core.data.dataset import Column
from core.formula.evaluate import as_numbers
from core.formula.syntax import column_names
from core.models.design.building import Design
from core.report.blocks import Format, Notice
from core.report.controls import Button
from core.report.formatting import fixed
from core.stats.classification.curves import auc
from core.stats.classification.ranking import Forecast, ranking

_SUSPICIOUS_AUC = 0.95
_FEWEST, _ENOUGH = 30, 2000  # rows of each outcome
_ROWS_FOR_A_LEVEL = 20  # with fewer, a level's own share of events fits by chance
_MOST_NOTICES = 3


def giveaway_notices(design: Design) -> Iterator[Notice]:
    """No validation can show this leak, since the rows that it tests on have it too."""
    areas = _areas(design)
    suspects = [name for name, area in areas.items() if area >= _SUSPICIOUS_AUC]
    for name in sorted(suspects, key=lambda name: -areas[name])[:_MOST_NOTICES]:
        terms = (term for term in design.spec.main.terms if name in column_names(*term))
        yield Notice(
            "gives_outcome_away",
            f"“{name}” alone all but tells “{design.outcome_name}” (AUC about "
            f"{fixed(areas[name], Format.STATISTIC)}). If it is recorded after the outcome, or "
            "worked out from it, new cases will not have it and these results are too good.",
            remedies=[Button(f"Remove {name}", design.removing(*terms))],
        )


@remembered
def _areas(design: Design) -> dict[str, float]:
    """The AUC of each predictor alone."""
    if design.outcome.event is None:
        return {}
    events, others = (np.flatnonzero(design.y == outcome) for outcome in (1, 0))
    if len(events) + len(others) < len(design.y) or min(len(events), len(others)) < _FEWEST:
        return {}
    picked = np.concatenate([_spread_over(events), _spread_over(others)])
    rows, is_event = design.sample.positions[picked], design.y[picked] == 1
    return {name: _area(design.data[name], rows, is_event) for name in design.spec.main.predictors}


def _spread_over(rows: Ints) -> Ints:
    return rows[:: max(1, len(rows) // _ENOUGH)]


def _area(column: Column, rows: Ints, is_event: Mask) -> float:
    if column.has_levels:
        levels, codes = np.unique(column.values[rows], return_inverse=True)
        if len(levels) * _ROWS_FOR_A_LEVEL > len(rows):
            return 0.5
        scores = (np.bincount(codes, is_event) / np.bincount(codes))[codes]
    else:
        scores = np.asarray(pd.Series(as_numbers(column)[rows]).rank(pct=True, na_option="top"))
    area = auc(ranking(Forecast(is_event.astype(np.float64), scores.astype(np.float64)))).estimate
    return max(area, 1 - area)

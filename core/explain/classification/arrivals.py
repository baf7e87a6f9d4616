"""How many cases arrive in a period, which turns "200 a month" into a share of the cases."""

import numpy as np
from msgspec.structs import replace

from core.arrays import Floats
from core.data.dataset import Dataset, Kind
from core.data.steps.aside import ASIDE
from core.errors import UserError
from core.formula.evaluate import as_numbers
from core.options import Model
from core.report.controls import Button

DAYS = {"day": 1.0, "week": 7.0, "month": 365.25 / 12, "year": 365.25}


def arrivals(model: Model, data: Dataset) -> float | None:
    """None unless the capacity is for a period. Rows put aside or incomplete arrived too."""
    options = model.classification
    if options.rule != "capacity" or options.period is None:
        return None
    name = options.dates or ""
    counted = np.ones(data.row_count, dtype=np.bool_)
    for omission in data.omissions:
        counted &= ~omission.rows | (omission.cause == ASIDE)
    dated = name in data and data[name].kind is Kind.DATE
    days = as_numbers(data[name])[counted] if dated else np.zeros(0)
    if np.isnan(days).all():
        raise UserError(
            f"A capacity for each {options.period} needs dates, and “{name}” has none.",
            remedies=(Button("Use a capacity for all cases", _for_all_cases(model)),),
        )
    cases = np.ones(len(days))
    for role in filter(None, (model.spec.weights, model.spec.trials)):
        cases *= as_numbers(data[role])[counted]
    return float(np.nansum(cases)) * DAYS[options.period] / _days_covered(days)


def _days_covered(days: Floats) -> float:
    """Each date stands for the time until the next, as when all are the first of a month."""
    distinct = np.unique(np.floor(days[~np.isnan(days)]))
    step = float(np.median(np.diff(distinct))) if len(distinct) > 1 else 1.0
    return float(distinct[-1] - distinct[0]) + step


def _for_all_cases(model: Model) -> Model:
    return replace(model, classification=replace(model.classification, period=None, dates=None))

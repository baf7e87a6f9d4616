"""Predictions for new rows, with their limits."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Mask
from core.data.dataset import Dataset
from core.explain.method import errors_used, percent
from core.models.fit import Fit
from core.models.prediction import fitted_ranges, predict
from core.report.blocks import Block, Field, Format, Notice, Table
from core.report.formatting import number, row_list


def predictions(fit: Fit, data: Dataset, level: float) -> Iterator[Block]:
    found = predict(fit, data)
    for name, rows in found.outside.items():
        least, most = fitted_ranges(fit)[name]
        yield Notice(
            "extrapolation",
            f"In new {_rows(rows)}, “{name}” lies outside the range that was fitted "
            f"({number(least)} to {number(most)}). The model may not hold there.",
        )
    for reason, rows in found.faults.items():
        yield Notice("not_predicted", f"No prediction for new {_rows(rows)}: {reason}.")
    low, high = np.sort([fit.link.mean(limit) for limit in found.linear.limits(level)], axis=0)
    absent, share = "No prediction: see the notice.", percent(level)
    fields = [
        Field("row", "Row", np.arange(1, data.row_count + 1), Format.COUNT),
        Field("prediction", "Prediction", fit.link.mean(found.linear.values), absent=absent),
        Field("conf_low", f"Mean, {share} low", low, absent=absent),
        Field("conf_high", f"Mean, {share} high", high, absent=absent),
    ]
    if found.new_row:
        low, high = found.new_row.limits(level)
        fields.append(Field("pred_low", f"One case, {share} low", low, absent=absent))
        fields.append(Field("pred_high", f"One case, {share} high", high, absent=absent))
    title = f"Predicted {fit.design.outcome_name}"
    yield Table("predictions", title, fields, [errors_used(fit)])


def _rows(rows: Mask) -> str:
    return row_list(np.flatnonzero(rows), int(rows.sum()))

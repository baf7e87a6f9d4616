"""The rows of a design in time, or why they have no order."""

import numpy as np
from msgspec.structs import replace

from core.data.timeline import Timeline
from core.errors import UserError
from core.models.design.building import Design
from core.models.design.sample import select_rows
from core.models.editing import set_ar1
from core.models.spec import ModelSpec
from core.options import Model
from core.progress import checkpoint
from core.report.controls import Afresh, Button
from core.study import Study


def independent(spec: ModelSpec) -> Button:
    return Button("Go without AR(1) errors", set_ar1(spec, False))


def timeline_of(design: Design) -> Timeline:
    spec, data = design.spec, design.data
    time, series = (None if name is None else data[name] for name in (spec.time, spec.series))
    timeline = Timeline.of(time, series, design.sample.positions)
    if timeline.repeats.any():
        repeated = np.empty_like(timeline.repeats)
        repeated[timeline.order] = timeline.repeats
        within = f" within one “{spec.series}”" if spec.series else ""
        design.sample.refuse(
            repeated,
            f"“{spec.time}” repeats a time{within} in <rows>, and AR(1) errors need one row for "
            "each time. If the table holds several series, choose the column that tells them "
            "apart. Otherwise exclude the repeats.",
            Button("Find the column of the series", Afresh(_with_series)),
            independent(design.asked),
        )
    return timeline


def _with_series(model: Model, study: Study) -> ModelSpec:
    """Of the columns within which no time repeats, the one that makes the fewest series."""
    spec, data = model.spec, study.data
    rows, counts = select_rows(data, spec).positions, {}
    for column in (column for column in data.columns if not column.missing()[rows].any()):
        checkpoint()
        timeline = Timeline.of(data[spec.time] if spec.time else None, column, rows)
        if not timeline.repeats.any() and 2 * (count := int(timeline.starts.sum())) <= len(rows):
            counts[column.name] = count
    if not counts:
        raise UserError(
            f"No column parts the rows into series with one row for each “{spec.time}”."
        )
    return replace(spec, series=min(counts, key=counts.__getitem__))

"""What a step would do, shown before it is added."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Ints
from core.data.banding import range_labels
from core.data.cells import cell_text, date_text, number_text
from core.data.dataset import Column, Dataset, Kind
from core.data.sketch import sketch_within
from core.data.steps.aside import PutAside, rows_aside, without_test_rows
from core.data.steps.cuts import Cut
from core.data.steps.derived import Filter
from core.data.steps.lags import Lag
from core.data.steps.running import Prepared, Step, prepare
from core.errors import UserError
from core.report.formatting import counted, number

SAMPLE_ROWS = 30
MOST_LEVELS = 5_000
_MOST_INPUTS = 4
_EXTREMES = 4


@dataclass(frozen=True)
class Preview:
    summary: str
    headings: Sequence[str]
    lines: Sequence[Sequence[str]]
    problem: str


def preview(step: Step, data: Dataset) -> Preview:
    """Raises UserError if the step does not fit."""
    prepared = prepare(data, [step])
    problem = prepared.problems.get(0, "")
    if prepared.skipped:
        raise UserError(problem)
    if isinstance(step, PutAside):
        aside = np.count_nonzero(rows_aside(prepared.data))
        return Preview(
            f"Puts {aside:,} of {counted(data.row_count, 'row')} aside.", (), (), problem
        )
    inputs = [data[name] for name in step.reads[:_MOST_INPUTS]]
    rows: Ints = np.flatnonzero(~rows_aside(data))[:SAMPLE_ROWS]
    if isinstance(step, Filter):
        used, kept = data.in_use(), prepared.data.in_use()
        result = Column.of_codes("Result", kept, ("left out", "kept"))
        rows = np.flatnonzero(used)[:SAMPLE_ROWS]
        summary = f"Keeps {np.count_nonzero(kept):,} of {counted(int(used.sum()), 'row')} in use."
        gaps = np.any([column.missing() for column in inputs] or False, axis=0) & used & ~kept
        if count := np.count_nonzero(gaps):
            summary += f" Of those left out, {count:,} have a missing value."
    else:
        result = prepared.data[step.new_name or step.reads[0]]
        summary = sketch_within(result, data).extent + "."
        if isinstance(step, Lag):  # whose label says how long a step is
            summary = f"This is {result.label}. {summary}"
        if isinstance(step, Cut):
            return Preview(
                summary, *_groups(step, without_test_rows(result, data), prepared), problem
            )
        if step.alters and len(lost := np.flatnonzero(result.missing() & ~inputs[0].missing())):
            rows = lost[~rows_aside(data)[lost]][:SAMPLE_ROWS]
            summary = f"Makes {counted(len(lost), 'cell')} missing. {summary}"
        elif result.missing_count:
            summary += f" {result.missing_count:,} missing."
    headings = ["Row", *(c.name for c in inputs), "Becomes" if step.alters else result.name]
    lines = [
        [str(row + 1), *(_shown(column, row) for column in (*inputs, result))]
        for row in rows.tolist()
    ]
    return Preview(summary, headings, lines, problem)


def value_counts(data: Dataset, name: str) -> dict[str, int]:
    """Every level, or else the lowest and highest values, which is where codes stand out."""
    column = without_test_rows(data[name], data)
    if column.has_levels:
        if len(column.levels) > MOST_LEVELS:
            raise UserError(
                f"“{column.name}” has {len(column.levels):,} different values, "
                f"and at most {MOST_LEVELS:,} can be listed."
            )
        return dict(zip(column.level_names, column.level_counts().tolist(), strict=True))
    values, counts = np.unique(column.values[~column.missing()], return_counts=True)
    ends = [*range(len(values))[:_EXTREMES], *range(len(values))[-_EXTREMES:]]
    if column.kind is Kind.DATE:
        return {date_text(values[at]): int(counts[at]) for at in ends}
    return {number_text(float(values[at])): int(counts[at]) for at in ends}


def _groups(step: Cut, result: Column, prepared: Prepared) -> tuple[list[str], list[list[str]]]:
    points = prepared.learnt[0].state
    assert isinstance(points, tuple)
    ranges = range_labels([number(p, 6) for p in points], step.learns or step.upper_included)
    lines = zip(result.level_names, ranges, result.level_counts().tolist(), strict=True)
    return ["Group", step.column, "Rows"], [[name, span, f"{n:,}"] for name, span, n in lines]


def _shown(column: Column, row: int) -> str:
    value = column.values[row]
    if value < 0 if column.has_levels else np.isnan(value):
        return "(missing)"
    return f"{value:.7g}" if column.kind is Kind.NUMERIC else cell_text(column, row)

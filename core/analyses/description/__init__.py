"""What each column holds, overall or by group, and where values are missing."""

from collections.abc import Iterator

import numpy as np
from msgspec import structs

from core.analyses.description.figures import distribution
from core.analyses.description.missing import missing_values
from core.analyses.description.summaries import Grouping, can_group, summarise
from core.analyses.description.tables import (
    columns_table,
    dates_table,
    levels_table,
    numbers_table,
    size_table,
)
from core.data.dataset import Column, Dataset, Kind, no_such_column
from core.errors import UserError
from core.options import Description
from core.progress import checkpoint
from core.report.blocks import Block, Notice, Section, Text
from core.report.controls import Button, Choice, Controls
from core.report.formatting import counted, listed
from core.study import Study

MOST_FIGURES = 12
_LONGEST_OPEN_TABLE = 40


def status(description: Description, study: Study) -> str:
    data = study.data
    return f"{np.count_nonzero(data.in_use()):,} of {counted(data.row_count, 'row')} used"


def _controls(description: Description, study: Study) -> Iterator[Block]:
    data = study.data
    _check_names(description, data)
    groups = {c.name: c.name for c in data.columns if c.name == description.by or can_group(c)}
    by = Choice(
        "By group",
        {"": "No groups", **groups},
        description.by or "",
        lambda name: structs.replace(description, by=name or None),
        help="Describes each level of this column apart.",
    )
    yield Controls([by], "description")
    if causes := [omission.cause for omission in data.omissions if omission.rows.any()]:
        yield Text(f"{status(description, study)}; the others are {listed(causes)}.", "caption")


def _distributions(description: Description, study: Study) -> Iterator[Block]:
    data = study.data
    grouping = Grouping.of(data, description)
    if not grouping.row_count:
        yield Notice("no_rows", "No rows are in use. Look at the filters and exclusions in Steps.")
    columns = _chosen(description, data)
    summaries = []
    for done, column in enumerate(columns):
        checkpoint(done / len(columns))
        summaries.append(summarise(column, grouping))
    compared = [summary for summary in summaries if summary.column.name != description.by]
    for table in (numbers_table, dates_table, levels_table):
        if shown := table(summaries if table is levels_table else compared, grouping):
            folded = table is levels_table and shown.row_count > _LONGEST_OPEN_TABLE
            yield Section(f"Level counts ({shown.row_count:,})", [shown]) if folded else shown
    drawn = [s for s in compared if s.column.kind is not Kind.TEXT and s.overall.count]
    if study.figures:
        yield from (distribution(summary, grouping) for summary in drawn[:MOST_FIGURES])
    if study.figures and len(drawn) > MOST_FIGURES:
        yield Text(
            f"The first {MOST_FIGURES} of {len(drawn):,} columns are drawn. "
            "Choose columns to see the others.",
            "caption",
        )
    overview: list[Block] = [size_table(grouping.row_count, len(columns)), columns_table(summaries)]
    only_here = any(summary.column.kind is Kind.TEXT for summary in summaries)
    yield from overview if only_here and not drawn else [Section("Size and kinds", overview)]


def _missing(description: Description, study: Study) -> Iterator[Block]:
    yield from missing_values(_chosen(description, study.data), study.data.in_use())


def _chosen(description: Description, data: Dataset) -> list[Column]:
    return [data[name] for name in description.columns or data.names]


def _check_names(description: Description, data: Dataset) -> None:
    by = () if description.by is None else (description.by,)
    if absent := [name for name in (*description.columns, *by) if name not in data]:
        columns = tuple(name for name in description.columns if name in data)
        without = Description(columns, None if description.by in absent else description.by)
        remedy = Button("Leave it out", without)
        raise UserError(no_such_column(absent[0], data.names), remedies=(remedy,))


PARTS = (_controls, _distributions, _missing)

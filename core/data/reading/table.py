"""Reading a table: its cells, their layout, each column's kind, and what was decided on the way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from core.data.dataset import Column, Dataset, Kind, no_such_column
from core.data.reading import Origin, advice, totals
from core.data.reading.bare import trusted_mark
from core.data.reading.cancelling import cancellable_map
from core.data.reading.cells import Cells, Grid, among, matches
from core.data.reading.codes import without_codes
from core.data.reading.columns import (
    case_merged,
    level_column,
    own_reading,
    value_column,
    without_guards,
)
from core.data.reading.dates import FIRST_SHORT_YEAR, SHORT_YEAR
from core.data.reading.formats import read_grid
from core.data.reading.layout import Layout
from core.data.reading.limits import naming
from core.data.reading.marks import DOUBTFUL
from core.data.reading.repeats import repeat_notices
from core.data.reading.stacked import first_table
from core.data.reading.streamed import settled
from core.data.reading.survey import Survey, as_stored, survey
from core.data.source import (
    CODE_AS_MISSING,
    DATE_ORDERS,
    DECIMAL_MARKS,
    THOUSANDS_COMMAS,
    ImportOptions,
    Source,
)
from core.files import legible
from core.progress import stage
from core.report.blocks import Notice
from core.report.formatting import counted

_SUMMARIES = {"table_left_out": "another table left out", CODE_AS_MISSING: "codes read as missing"}


@dataclass(frozen=True, eq=False)
class _Typed:
    columns: list[Column]
    decisions: list[str]
    notices: list[Notice]


def read_source(origin: Origin, options: ImportOptions) -> Source:
    with naming(origin):
        with stage(0, 0.5):
            grid = read_grid(origin, options)
        source = source_of(grid, origin, options)
    del grid
    pa.default_memory_pool().release_unused()  # or it keeps the room that the cells' text took
    return source


def source_of(grid: Grid, origin: Origin, options: ImportOptions) -> Source:
    layout, of_tables = first_table(grid, options)
    layout = settled(layout, grid, options)
    with stage(0.5, 1):
        typed = _typed(layout, grid, options)
        whole = Dataset(tuple(typed.columns))
        found = totals.totals_of(whole)
        if 0 < len(found) < len(layout.rows):
            drop = options.drop_totals
            if drop or (drop is None and totals.are_plain(whole, found)):
                said = totals.left_out_notice(layout.rows[found], options)
                kept = np.delete(np.arange(len(layout.rows)), found)
                body = [cells[kept] for cells in layout.columns]
                layout = replace(layout, columns=body, rows=layout.rows[kept])
                typed = _typed(layout, grid, options)
                typed.decisions.append(f"{counted(len(found), 'totals row')} left out")
                typed.notices[:0] = [] if drop else [said]
            else:
                typed.notices.insert(0, totals.kept_notice(found, options))
    decisions = [*grid.decisions, *_layout_decisions(layout), *typed.decisions]
    columns, of_codes = without_codes(typed.columns, options)  # last, as totals add them in
    notices = [*of_tables, *typed.notices, *of_codes, *advice.layout_notices(layout, options)]
    decisions += [_SUMMARIES[code] for code in _SUMMARIES if code in {n.code for n in notices}]
    data = Dataset(tuple(columns))
    notices += repeat_notices(data)
    if grid.uncalculated:
        notices += advice.formula_notices(typed.columns)
    notices.sort(key=_urgency)
    rows = layout.rows.astype(np.int32)
    source = Source(
        data, "Pasted table", "", options, tuple(decisions), tuple(notices), file_rows=rows
    )
    if isinstance(origin, Path):
        return replace(source, name=legible(origin.stem), path=str(origin.absolute()))
    return replace(source, pasted=origin)


def _urgency(notice: Notice) -> tuple[bool, ...]:
    return (
        notice.code not in ("totals_left_out", "table_left_out"),
        notice.severity == "info",
        "ambiguous" not in notice.code and notice.code != CODE_AS_MISSING,
    )


def _layout_decisions(layout: Layout) -> Iterator[str]:
    if layout.header_row not in (None, 1):
        yield f"header in row {layout.header_row}" if layout.header_row else "no header"
    skipped = {
        "note row": len(layout.notes),
        "blank row": layout.blank_rows,
        "empty column": layout.empty_columns,
    }
    yield from (f"{counted(count, noun)} skipped" for noun, count in skipped.items() if count)


def _typed(layout: Layout, grid: Grid, options: ImportOptions) -> _Typed:
    cells = dict(zip(layout.names, layout.columns, strict=True))
    own = {name: options.column(name) for name in cells}
    trusted = trusted_mark(options.decimal, grid.separator)

    def surveyed(name: str) -> Survey:
        kind = own[name].kind
        missing = options.missing + own[name].missing
        column = as_stored(cells[name], trusted) if kind == "date" else cells[name]
        return survey(column, Kind(kind) if kind else None, missing, trusted)

    with stage(0, 0.8):
        surveys = dict(zip(cells, cancellable_map(surveyed, layout.names), strict=True))
    readings = _readings(surveys, grid, options)
    undecided = [name for name, reading in readings.items() if reading is None]
    na_is_missing = any(
        found.kind in (Kind.NUMERIC, Kind.DATE) and among(found.words, ["NA"]).any()
        for found in surveys.values()
    )

    def built(name: str) -> tuple[Column, list[Notice]]:
        found, missing = surveys[name], options.missing + own[name].missing
        if name in undecided:
            found = survey(cells[name], Kind.TEXT)
        if found.kind in (Kind.NUMERIC, Kind.DATE):
            column = value_column(name, found, readings.get(name), missing)
        else:
            if na_is_missing and "NA" not in own[name].kept + cells[name].levels:
                missing += ("NA",)
            column = level_column(name, found, cells[name], missing, own[name].kept)
            column = without_guards(column) if grid.separator else column
            column = case_merged(column) if own[name].merge_case else column
        column = replace(column, label=cells[name].label)
        return column, list(advice.column_notices(column, found, options))

    with stage(0.8, 1):
        results = cancellable_map(built, layout.names)
    notices = [notice for _, own_notices in results for notice in own_notices]
    for kind in (Kind.NUMERIC, Kind.DATE):
        if names := [name for name in undecided if surveys[name].kind is kind]:
            notices.append(advice.ambiguity_notice(names, surveys[names[0]], options))
    columns = [column for column, _ in results]
    notices += _word_notices(columns, surveys, cells, na_is_missing, options)
    notices += [
        Notice("unknown_column", f"{no_such_column(wanted.name, cells)} Its options had no effect.")
        for wanted in options.columns
        if wanted.name not in cells
    ]
    return _Typed(columns, list(_spelling_decisions(surveys, readings)), notices)


def _readings(
    surveys: dict[str, Survey], grid: Grid, options: ImportOptions
) -> dict[str, str | None]:
    """For each column whose spelling matters, its decimal mark or date order; None if in doubt.

    A column's own cells come first, then the user's choice, then what other columns prove.
    """
    readings: dict[str, str | None] = {}
    for kind, chosen in ((Kind.NUMERIC, options.decimal), (Kind.DATE, options.date_order)):
        alike = {
            name: found for name, found in surveys.items() if found.kind is kind and found.best
        }
        habits = {name: own_reading(found, grid.separator) for name, found in alike.items()}
        proven = {found.best[0] for found in alike.values() if len(found.best) == 1}
        shared = proven or {habit for habit in habits.values() if habit}
        for name, found in alike.items():
            agreed = next(iter(shared)) if len(shared) == 1 and shared <= {*found.best} else None
            if chosen and _fits(found, chosen):
                readings[name] = chosen
            elif len(found.best) == 1:
                readings[name] = found.best[0]
            elif agreed and habits[name] not in (None, agreed):
                readings[name] = None if kind is Kind.NUMERIC else habits[name]
            else:
                readings[name] = agreed or habits[name]
    return readings


def _fits(found: Survey, reading: str) -> bool:
    """Whether it reads as many different cells as the best reading does."""
    if reading in found.best or reading not in found.readings:
        return reading in found.best
    unread = {key: np.isnan(values).sum() for key, values in found.readings.items()}
    return bool(unread[reading] <= unread[found.best[0]])


def _spelling_decisions(
    surveys: dict[str, Survey], readings: dict[str, str | None]
) -> Iterator[str]:
    used = set(readings.values())
    if "," in used:
        yield DECIMAL_MARKS[","]
    grouped = (surveys[name].words for name, reading in readings.items() if reading == ".")
    if any(matches(words[:1000], r".*\d,\d{3}.*").any() for words in grouped):
        yield THOUSANDS_COMMAS
    numeric = (found.words for found in surveys.values() if found.kind is Kind.NUMERIC)
    if any(matches(words[:1000], r".*\d.?%").any() for words in numeric):
        yield "percent signs dropped"
    yield from (f"dates {words}" for order, words in DATE_ORDERS.items() if order in used)
    dated = (found.words for found in surveys.values() if found.kind is Kind.DATE)
    if any(matches(words[:1000], SHORT_YEAR).any() for words in dated):
        yield f"two-digit years are {FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99}"


def _word_notices(
    columns: list[Column],
    surveys: dict[str, Survey],
    cells: dict[str, Cells],
    na_is_missing: bool,
    options: ImportOptions,
) -> Iterator[Notice]:
    for word in DOUBTFUL:
        names = []
        for name in (column.name for column in columns if column.has_levels):
            own = options.column(name)
            settled = (*options.missing, *own.missing, *own.kept, *cells[name].levels)
            if word not in settled and among(surveys[name].words, [word]).any():
                names.append(name)
        if names:
            yield advice.word_notice(word, names, word == "NA" and na_is_missing, options)

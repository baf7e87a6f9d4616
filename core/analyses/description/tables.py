"""Summaries, laid out as tables."""

from collections.abc import Sequence

import numpy as np

from core.analyses.description.summaries import Grouping, Spread, Summary
from core.data.cells import date_text
from core.data.dataset import Kind
from core.days import MICROSECONDS_A_DAY
from core.report.blocks import Absent, Cell, Field, Format, Table
from core.report.formatting import fixed

_FIVE = {"min": "Min", "q1": "Q1", "median": "Median", "q3": "Q3", "max": "Max"}
_FIVE_HELP = {"q1": "A quarter of the values lie below", "q3": "A quarter of the values lie above"}
_TOO_FEW = "There are too few values, or they are too large to add up."
_MOST_GROUP_FIELDS = 8

Line = tuple[str, str, Spread]  # a column, a group, and its numbers


def size_table(rows: int, columns: int) -> Table:
    fields = [
        Field("n", "Rows in use", [rows], Format.COUNT, help="After any filters and exclusions."),
        Field(
            "columns", "Columns", [columns], Format.COUNT, help="How many columns are described."
        ),
    ]
    return Table("summary", "Size", fields, record=True)


def columns_table(summaries: Sequence[Summary]) -> Table:
    columns = [summary.column for summary in summaries]
    spreads = [summary.overall for summary in summaries]

    def of_kind(kind: Kind, cells: Sequence[Cell]) -> list[Cell]:
        return [cell if c.kind is kind else None for c, cell in zip(columns, cells, strict=True)]

    def hidden_dates(key: str, place: int) -> Field:
        cells = [
            _date(spread.five[place], "T") if column.kind is Kind.DATE else None
            for column, spread in zip(columns, spreads, strict=True)
        ]
        return Field(key, key.capitalize(), cells, Format.TEXT, shown=False)

    labels = [column.label or None for column in columns]
    numbers = (
        Field(each.key, each.heading, of_kind(Kind.NUMERIC, list(each.cells)), shown=False)
        for each in _number_fields(spreads)
    )
    fields = [
        Field("name", "Column", [column.name for column in columns], Format.TEXT),
        Field("label", "Label", labels, Format.TEXT, shown=any(labels)),
        Field("kind", "Kind", [column.kind.value for column in columns], Format.TEXT),
        *_count_fields(spreads),
        Field(
            "distinct",
            "Distinct",
            [spread.distinct for spread in spreads],
            Format.COUNT,
            help="How many different values occur.",
        ),
        *numbers,
        hidden_dates("earliest", 0),
        hidden_dates("latest", 4),
    ]
    return Table("columns", "Columns", fields)


def numbers_table(summaries: Sequence[Summary], grouping: Grouping) -> Table | None:
    if not (lines := _lines(summaries, Kind.NUMERIC, grouping)):
        return None
    fields = [*_leading_fields(lines, grouping), *_number_fields([line[2] for line in lines])]
    return Table("numbers", _title("Numbers", grouping), fields)


def dates_table(summaries: Sequence[Summary], grouping: Grouping) -> Table | None:
    if not (lines := _lines(summaries, Kind.DATE, grouping)):
        return None
    fives = np.array([line[2].five for line in lines])
    timeless = ~(fives[:, [0, 4]] % MICROSECONDS_A_DAY).any(axis=1)
    fives[timeless, 2] -= fives[timeless, 2] % MICROSECONDS_A_DAY  # not noon, between two days
    dates = [
        Field(key, key.capitalize(), [_date(moment) for moment in fives[:, at]], Format.TEXT)
        for key, at in (("earliest", 0), ("median", 2), ("latest", 4))
    ]
    return Table("dates", _title("Dates", grouping), [*_leading_fields(lines, grouping), *dates])


def levels_table(summaries: Sequence[Summary], grouping: Grouping) -> Table | None:
    chosen = [s for s in summaries if s.column.kind is Kind.CATEGORICAL and len(s.column.levels)]
    if not chosen:
        return None

    def tally(spreads: Sequence[Spread]) -> tuple[list[int], list[float]]:
        shares = [s.counts / (s.count or np.nan) for s in spreads]
        return np.concatenate([s.counts for s in spreads]).tolist(), np.concatenate(shares).tolist()

    counts, shares = tally([summary.overall for summary in chosen])
    names = [summary.column.name for summary in chosen for _ in summary.column.level_names]
    fields = [
        *_name_fields("column", names),
        Field(
            "level", "Level", [name for s in chosen for name in s.column.level_names], Format.TEXT
        ),
        Field("count", "Count", counts, Format.COUNT),
        Field("share", "Share", shares, Format.PERCENT, absent="The column has no values."),
    ]
    for index, group in enumerate(grouping.names):
        counts, shares = tally([summary.groups[index] for summary in chosen])
        both = [
            f"{count:,} ({fixed(share, Format.PERCENT)})" if count else "0"
            for count, share in zip(counts, shares, strict=True)
        ]
        brief = len(grouping.names) > _MOST_GROUP_FIELDS
        fields.append(
            Field(
                f"count[{group}]",
                group,
                counts,
                Format.COUNT,
                shown=brief,
                help="The number of rows in this group.",
            )
        )
        if not brief:
            fields.append(Field(f"text[{group}]", group, both, Format.TEXT))
    within = ", within each group" if grouping.by else ""
    note = f"Shares are of the rows that have a value{within}."
    return Table("levels", _title("Categories", grouping), fields, [note])


def _title(subject: str, grouping: Grouping) -> str:
    return f"{subject}, by {grouping.by}" if grouping.by else subject


def _lines(summaries: Sequence[Summary], kind: Kind, grouping: Grouping) -> list[Line]:
    return [
        (summary.column.name, group, spread)
        for summary in summaries
        if summary.column.kind is kind
        for group, spread in zip(
            (*grouping.names, "(all)"), (*summary.groups, summary.overall), strict=True
        )
    ]


def _name_fields(key: str, names: Sequence[str]) -> list[Field]:
    """People read each name once, at the top of its lines; programs get it on every line."""
    once = [None if at and name == names[at - 1] else name for at, name in enumerate(names)]
    if None not in once:
        return [Field(key, "Column", names, Format.TEXT)]
    return [
        Field("heading", "Column", once, Format.TEXT),
        Field(key, "Column", names, Format.TEXT, shown=False),
    ]


def _leading_fields(lines: Sequence[Line], grouping: Grouping) -> list[Field]:
    names, groups, spreads = zip(*lines, strict=True)
    group_field = [Field("group", grouping.by, groups, Format.TEXT)] if grouping.by else []
    return [*_name_fields("name", names), *group_field, *_count_fields(spreads)]


def _count_fields(spreads: Sequence[Spread]) -> list[Field]:
    return [
        Field("n", "n", [s.count for s in spreads], Format.COUNT, "Rows that have a value"),
        Field(
            "missing",
            "Missing",
            [s.missing for s in spreads],
            Format.COUNT,
            help="How many rows have no value.",
        ),
    ]


def _number_fields(spreads: Sequence[Spread]) -> list[Field]:
    def numbers(key: str, heading: str, cells: Sequence[float], help: str = "") -> Field:
        values = [float(cell) for cell in cells]
        whole = key in _FIVE and all(np.isnan(value) or value.is_integer() for value in values)
        return Field(key, heading, values, Format.COUNT if whole else Format.NUMBER, help, _TOO_FEW)

    return [
        numbers("mean", "Mean", [spread.mean for spread in spreads]),
        numbers("sd", "SD", [spread.sd for spread in spreads], "Standard deviation"),
        *(
            numbers(key, heading, [s.five[place] for s in spreads], _FIVE_HELP.get(key, ""))
            for place, (key, heading) in enumerate(_FIVE.items())
        ),
    ]


def _date(microseconds: float, before_time: str = " ") -> Cell:
    if np.isnan(microseconds):
        return Absent("There are no dates.")
    return date_text(np.datetime64(int(microseconds), "us")).replace(" ", before_time)

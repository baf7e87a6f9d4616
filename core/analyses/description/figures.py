"""One figure for each column's distribution."""

import numpy as np

from core.analyses.description.summaries import Grouping, Summary
from core.data.dataset import Kind
from core.days import MICROSECONDS_A_DAY
from core.report.figures import Axis, Bars, Figure, Intervals, Line, Mark

MOST_BARS = 12
_MOST_SERIES = 6


def distribution(summary: Summary, grouping: Grouping) -> Figure:
    if summary.column.has_levels:
        return _level_bars(summary, grouping)
    name, dated = summary.column.name, summary.column.kind is Kind.DATE
    unit = MICROSECONDS_A_DAY if dated else 1.0
    key, x = f"distribution:{name}", Axis(name, scale="date" if dated else "linear")
    if not np.isfinite(summary.edges).all():
        return Figure(key, name, x, Axis(), [], absent="The values are too far apart to draw.")
    edges = summary.edges / unit
    middles = edges[:-1] / 2 + edges[1:] / 2
    if not grouping.names:
        bars = Bars(
            middles, summary.overall.counts.astype(float), width=0.94 * (edges[-1] - edges[-2])
        )
        return Figure(key, name, x, Axis("Rows"), [bars], "How many rows fall in each range.")
    title = f"{name}, by {grouping.by}"
    if len(grouping.names) > _MOST_SERIES:
        _, low, median, high, _ = np.array([group.five for group in summary.groups]).T / unit
        mark = Intervals(np.arange(len(median), dtype=float), median, low, high, along="y")
        y = Axis(grouping.by, grouping.names)
        return Figure(key, title, x, y, [mark], "Each group's median, and its middle half.")
    outlines = [
        Line(
            np.repeat(edges, 2),
            np.pad(np.repeat(100 * group.counts / group.count, 2), 1),
            series,
            name=label,
        )
        for series, (label, group) in enumerate(zip(grouping.names, summary.groups, strict=True))
        if group.count
    ]
    reading = "One histogram for each group, as shares so that unequal groups can be compared."
    return Figure(key, title, x, Axis("% of group"), outlines, reading)


def _level_bars(summary: Summary, grouping: Grouping) -> Figure:
    column, counts = summary.column, summary.overall.counts
    shown = np.sort(np.argsort(-counts, kind="stable")[:MOST_BARS])
    places = np.arange(len(shown), dtype=float)
    title = column.name
    marks: list[Mark]
    if 0 < len(grouping.names) <= _MOST_SERIES:
        title, x = f"{title}, by {grouping.by}", Axis("% of group")
        width = 0.8 / len(grouping.names)
        marks = [
            Bars(
                places - 0.4 + (series + 0.5) * width,
                100 * group.counts[shown] / max(group.count, 1),
                width=width,
                along="y",
                colour=series,
                name=grouping.names[series],
            )
            for series, group in enumerate(summary.groups)
        ]
    else:
        x = Axis("Rows")
        texts = [f"{count:,}" for count in counts[shown]]
        marks = [Bars(places, counts[shown].astype(float), along="y", texts=texts)]
    if len(counts) > len(shown):
        title += f" ({len(shown)} commonest of {len(counts):,} levels)"
    y = Axis(categories=tuple(column.levels[shown]))
    return Figure(f"distribution:{column.name}", title, x, y, marks, "How common each level is.")

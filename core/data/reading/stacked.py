"""A second table below the first: after a blank row come words where the numbers were."""

import re
from dataclasses import replace

import numpy as np

from core.arrays import Mask
from core.data.reading.cells import Grid
from core.data.reading.edges import Window
from core.data.reading.layout import Layout, lay_out
from core.data.source import ImportOptions
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import counted

_MOST_GAPS, _MOST_COLUMNS = 200, 30  # that are looked at
_SAMPLE = 30
_AFTER_A_GAP = 5  # rows: notes and a title, the header, and the first of its data


def first_table(grid: Grid, options: ImportOptions) -> tuple[Layout, list[Notice]]:
    layout = lay_out(grid, options)
    if not (found := _next_table(layout)):
        return layout, []
    gap, header, plain = found
    last, start = int(layout.rows[gap - 1]) + 1, int(layout.rows[header]) + 1
    left, top, right, bottom = _sides(options.cell_range)
    if not plain or bottom or options.keep_tables or options.keep_notes:
        first_only = options.but(cell_range=f"{left}{top or 1}:{right}{last}")
        message = (
            f"Another table seems to start in row {start:,} of the file, and is mixed with the "
            "first."
        )
        keep = Button("Keep the first", first_only)
        return layout, [Notice("second_table", message, remedies=[keep])]
    lower = options.but(cell_range=f"{left}{start}:{right}", header_row=None)
    below = len(layout.rows) - gap
    notice = Notice(
        "table_left_out",
        f"Another table starts in row {start:,} of the file, so the "
        f"{counted(below, 'row')} below row {last:,} were left out.",
        "warning" if below > gap else "info",
        [
            Button("Read that table instead", lower),
            Button("Keep them", options.but(keep_tables=True)),
        ],
    )
    return lay_out(grid, options, last), [notice]


def _sides(cell_range: str | None) -> list[str]:
    corners = (cell_range or ":").split(":")
    return [re.sub(other, "", corner) for corner in corners for other in ("[^A-Za-z]", r"\D")]


def _next_table(layout: Layout) -> tuple[int, int, bool] | None:
    """Among the layout's rows: where the first ends, the next header, and whether that is plain."""
    count = len(layout.rows)
    gaps = np.flatnonzero(np.diff(layout.rows) > 1) + 1
    if not 0 < len(gaps) < count / 3:
        return None
    gaps = np.union1d(gaps[:_MOST_GAPS], gaps[-_MOST_GAPS:])
    layout = replace(layout, columns=layout.columns[:_MOST_COLUMNS])
    top = Window.of(layout.columns, np.arange(np.clip(gaps[0], 2, _SAMPLE)))
    valued = top.values.sum(axis=0) > top.words.sum(axis=0)
    places = np.intersect1d(gaps[:, None] + np.arange(_AFTER_A_GAP), np.arange(count))
    seen = Window.of(layout.columns, places)
    fill, has_values = seen.filled.sum(axis=1), np.asarray(seen.values.any(axis=1))
    doubtful = None
    for gap, first in zip(gaps.tolist(), np.searchsorted(places, gaps).tolist(), strict=True):
        rows = range(first, min(first + _AFTER_A_GAP, len(places)) - 1)
        at = next((row for row in rows if fill[row] > 1 or has_values[row]), None)
        if at is None or has_values[at] or not (naming := seen.words[at] & valued).any():
            continue
        set_apart = at > first or (seen.values[at + 1] & ~valued).any() or naming.sum() > 1
        if set_apart and _are_new_names(layout, gap, seen.texts[at], naming):
            return gap, int(places[at]), True
        doubtful = doubtful or (gap, int(places[at]), False)
    return doubtful


def _are_new_names(layout: Layout, gap: int, texts: np.ndarray, naming: Mask) -> bool:
    """The same names may head more of the same rows, and "refused" may be a row's answer."""
    at = np.flatnonzero(naming).tolist()
    return (
        len({*texts[at]}) == len(at)
        and any(texts[i].casefold() != layout.names[i].casefold() for i in at)
        and not any(layout.columns[i][:gap].holding(texts[i]).any() for i in at)
    )

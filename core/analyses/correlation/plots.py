"""The heat map, the chosen pair's scatter plot and the scatter matrix."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from msgspec import structs

from core.analyses.correlation import wording
from core.analyses.correlation.pair import Pair
from core.analyses.correlation.sample import Sample
from core.arrays import Floats
from core.cache import RecentCache, remembered
from core.data.dataset import Kind
from core.report.blocks import Block, Format, Section, Text
from core.report.controls import Controls, Toggle
from core.report.figures import Axis, Bars, Colour, Figure, Line, Mark, Points, Tiles
from core.report.formatting import fixed
from core.report.scene import SERIES
from core.report.style import current_style
from core.stats.correlation import checks
from core.stats.correlation.pearson import standardised
from core.stats.smoother import smooth

_MOST_BESIDE = 12  # columns in a heat map that shares its row with the scatter plot
_MOST_WRITTEN = 20
_MOST_IN_MATRIX = 6
_MOST_ROWS_UNASKED = 100_000
_JITTER = 0.15


@dataclass(frozen=True, eq=False)
class Scale:
    """How a column's values are placed along an axis."""

    axis: Axis
    flipped: bool = False  # categories read downwards, yet the highest belongs at the top

    @classmethod
    def of(cls, sample: Sample, position: int, *, upright: bool) -> "Scale":
        column, levels = sample.columns[position], sample.levels[position]
        if column.kind is Kind.DATE:
            return cls(Axis(column.name, scale="date"))
        return cls(Axis(column.name, levels[:: -1 if upright else 1]), upright and bool(levels))

    def exact(self, values: Floats) -> Floats:
        return len(self.axis.categories) - 1 - values if self.flipped else values

    def scattered(self, values: Floats) -> Floats:
        """Spreads out the points of a category, which would otherwise hide each other."""
        if not self.axis.categories:
            return values
        jitter = np.random.default_rng(int(self.flipped)).uniform(-_JITTER, _JITTER, len(values))
        return self.exact(values) + jitter


_HISTOGRAM = "How many rows fall in each range of this column."
_PANEL = "One point for each row. Look for curves, clusters and points that stand apart."


def heat_map(pair: Pair) -> Figure:
    names, values = pair.sample.names, pair.matrix.estimate.copy()
    np.fill_diagonal(values, np.nan)
    roomy = len(names) <= _MOST_IN_MATRIX
    zero = "0." if roomy and current_style().leading_zero else "."
    texts = [
        [
            "" if i == j else fixed(r, Format.STATISTIC).replace("0.", zero)
            for j, r in enumerate(line)
        ]
        for i, line in enumerate(values.tolist() if len(names) <= _MOST_WRITTEN else [])
    ]
    x, y = pair.at
    tiles = Tiles(values, texts, (y, x), lambda i, j: None if i == j else pair.showing(j, i))
    return Figure(
        "heat_map",
        wording.title(pair),
        Axis(categories=names),
        Axis(categories=names),
        [tiles],
        help="Click a cell to see that pair. The stronger the colour, the stronger the link.",
        size="half" if len(names) <= _MOST_BESIDE else "full",
    )


def scatter(pair: Pair, *, warned: bool) -> Figure:
    x_name, y_name = pair.analysis.pair
    name, title = f"scatter: {y_name} against {x_name}", f"{y_name} against {x_name}"
    if not pair.exists:
        absent = wording.why_none(pair, *pair.at)
        return Figure(name, title, Axis(x_name), Axis(y_name), [], absent=absent, size=_size(pair))
    help = "Where the smoother leaves the straight line, one number cannot describe the pattern."
    if pair.controlled:
        x, y = pair.ranks if pair.by_ranks else pair.values
        kind = "rank of " * pair.by_ranks
        across, up = (Scale(Axis(f"{kind}{n}, controls removed")) for n in (x_name, y_name))
        name += f", {kind}less {wording.controls(pair)}"
        help = f"Each axis shows what is left once {wording.controls(pair)} is allowed for. {help}"
    else:
        x, y = pair.values
        across = Scale.of(pair.sample, pair.at[0], upright=False)
        up = Scale.of(pair.sample, pair.at[1], upright=True)
    lone = checks.lone_row(*pair.scores, checks.CHANCE)
    labelled = [] if lone is None else [lone]
    marks: list[Mark] = [
        Points(
            across.scattered(x), up.scattered(y), pair.rows, groups=pair.groups, labelled=labelled
        ),
        *_line(x, up.exact(y), "fit", "Straight line"),
    ]
    if pair.groups and len(pair.groups.names) <= SERIES:
        for code in range(len(pair.groups.names)):
            members = pair.groups.codes == code
            marks += _line(x[members], up.exact(y[members]), code)
    grid, heights = smooth(x, up.exact(y))
    if len(grid) > 2:
        marks.append(Line(grid, heights, "alert", dashed=True, name="Smoother"))
    title += f", {wording.SYMBOLS[pair.analysis.method]} = {wording.r_text(pair.r)}"
    title += " (see warning)" * warned  # which a small window may leave out of sight
    return Figure(name, title, across.axis, up.axis, marks, help, size=_size(pair))


def scatter_matrix(pair: Pair) -> Iterator[Section]:
    analysis, sample = pair.analysis, pair.sample
    if len(sample.columns) > _MOST_IN_MATRIX:
        return
    blocks: list[Block] = []
    if large := len(sample.rows) > _MOST_ROWS_UNASKED:
        toggle = Toggle(
            f"Draw all {len(sample.rows):,} rows",
            analysis.large_scatter_matrix,
            lambda wanted: structs.replace(analysis, large_scatter_matrix=wanted),
            "So many plots of so many rows take a moment, and a good deal of memory.",
        )
        blocks.append(Controls([toggle], "scatter_matrix"))
    if analysis.large_scatter_matrix or not large:
        key, drawn = (analysis.method, pair.group), _drawn(sample)
        blocks += drawn.get(key) or drawn.put(key, list(_panels(pair)))
        if pair.controlled:
            blocks.append(Text("These show the columns with the controls left in.", "caption"))
    yield Section("Scatter matrix", blocks)


@remembered
def _drawn(sample: Sample) -> RecentCache[list[Figure]]:
    """The panels do not depend on the chosen pair, so the reports of all pairs share them."""
    return RecentCache(1)


def _panels(pair: Pair) -> Iterator[Figure]:
    """The diagonal names each row and column, which leaves the room of axis labels to points."""
    sample, symbol = pair.sample, wording.SYMBOLS[pair.analysis.method]
    values, positions = sample.variables.columns, range(len(sample.columns))
    across = [Scale.of(sample, i, upright=False) for i in positions]
    up = [Scale.of(sample, i, upright=True) for i in positions]
    xs, ys = ([s.scattered(v) for s, v in zip(side, values, strict=True)] for side in (across, up))
    groups = pair.groups_in(sample.rows)
    for i, j in np.ndindex(len(positions), len(positions)):
        name = f"matrix: {sample.names[i]} against {sample.names[j]}"
        x_axis, y_axis = (replace(s.axis, label="") for s in (across[j], up[i]))
        if i == j:
            bars = _histogram(values[i], len(sample.levels[i]))
            yield Figure(name, sample.names[i], x_axis, Axis(), bars, _HISTOGRAM, size="small")
            continue
        r = wording.r_text(float(pair.matrix.estimate[i, j]))
        points = Points(xs[j], ys[i], sample.rows, groups=groups)
        title = "" if pair.controlled else f"{symbol} = {r}"
        yield Figure(name, title, x_axis, y_axis, [points], _PANEL, size="small")


def _size(pair: Pair) -> Literal["half", "full"]:
    return "half" if 2 < len(pair.sample.columns) <= _MOST_BESIDE else "full"


def _line(x: Floats, y: Floats, colour: Colour, name: str = "") -> list[Mark]:
    """The least-squares line, if there is one."""
    if len(x) < 3:
        return []
    scores, sd = standardised(x)
    if sd == 0:
        return []
    ends, level = np.array([x.min(), x.max()]), y.mean()
    heights = level + np.dot(scores, y - level) / len(x) * ((ends - x.mean()) / sd)
    return [Line(ends, heights, colour, name=name)]


def _histogram(values: Floats, levels: int) -> list[Mark]:
    known = values[np.isfinite(values)]
    if not len(known) or (low := known.min()) == (high := known.max()):
        return []
    if levels:
        low, high = -0.5, levels - 0.5
    bins = levels or min(30, 1 + round(len(known) ** 0.5))
    width = (high - low) / bins
    counts = np.bincount(np.minimum((known - low) / width, bins - 1).astype(np.intp), None, bins)
    return [Bars(low + (np.arange(bins) + 0.5) * width, counts.astype(float), width=0.9 * width)]

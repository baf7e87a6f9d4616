"""The size, place and shade of marks in pixels, which the screen and exported figures share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Floats
from core.report.figures import Band, Bars, Intervals, Line, Points, Rule, Tiles
from core.report.palette import DARK, LIGHT, Colours, rgb
from core.report.raster import Frame, Image

BAR_OPACITY = 0.8
ESTIMATE_SIZE = 8
DASHES = (4, 3)
_BEYOND = 20  # how far outside the view an endless bar, band or whisker is cut off
_THICKEST = 24
_CROWDS = (50, 500, 5000)  # the more points there are, the smaller and fainter they are drawn
_MOST_TILE_TEXTS = 1000

Measure = Callable[[str], tuple[float, float]]
"""The width and height that a text needs."""


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def between(cls, x0: float, y0: float, x1: float, y1: float) -> Box:
        return cls(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0))

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> Box:
        return cls(x - width / 2, y - height / 2, width, height)

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    def meets(self, other: Box) -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


def point_size(points: Points) -> float:
    size = float(np.interp(len(points.x), _CROWDS, (7, 5.5, 4)).round())
    return size - 2 * (points.shape == "stem")


def point_opacity(points: Points) -> float:
    opacity = float(np.interp(len(points.x), _CROWDS, (0.85, 0.6, 0.4)))
    return min(1.25 * opacity, 1) if points.groups else opacity


def stem_ends(x: Floats, y: Floats, frame: Frame) -> tuple[Floats, Floats]:
    """Pairs of ends. Of the stems in a column of pixels, only the longest each way can be seen."""
    columns, positions = np.unique(x.round(), return_inverse=True)
    ends = np.full((2, len(columns)), np.clip(frame.down(0.0), -1, frame.height + 1))
    np.minimum.at(ends[0], positions, y)
    np.maximum.at(ends[1], positions, y)
    return np.repeat(columns, 2), ends.T.ravel()


def line_width(line: Line) -> float:
    return 1.0 if line.colour == "guide" or len(line.x) > 1000 else 1.7


def band_opacity(band: Band) -> float:
    return 0.13 if band.colour == "fit" else 0.2


def band_outline(band: Band, frame: Frame) -> tuple[Floats, Floats]:
    """Where limits are absent it has no height: the top edge comes down to the bottom one."""
    kept = np.flatnonzero(np.isfinite(band.x) & ~np.isnan(band.low) & ~np.isnan(band.high))
    along, low, high = band.x[kept], band.low[kept], band.high[kept]
    after_gaps = np.flatnonzero(np.diff(kept) > 1) + 1
    places, sides = after_gaps.repeat(2), np.c_[after_gaps - 1, after_gaps].ravel()
    x = frame.across(np.r_[along, np.insert(along, places, along[sides])[::-1]])
    y = frame.down(np.r_[low, np.insert(high, places, low[sides])[::-1]])
    return x, np.nan_to_num(y, neginf=-_BEYOND, posinf=frame.height + _BEYOND)


def rule_pixel(rule: Rule, frame: Frame) -> float:
    at = frame.across(rule.value) if rule.axis == "x" else frame.down(rule.value)
    return float(np.nan_to_num(at, nan=-1e6).clip(-1e6, 1e6))


def rule_label_box(rule: Rule, frame: Frame, measure: Measure) -> Box:
    at, (width, height) = rule_pixel(rule, frame), measure(rule.label)
    if rule.axis == "x":
        fits = at + 4 + width <= frame.width
        return Box(at + 4 if fits else max(at - 4 - width, 0), 1, width, height)
    above = at - 1 - height
    return Box(frame.width - 2 - width, above if above >= 0 else at + 1, width, height)


def _pixels(frame: Frame, axis: str, values: Any) -> Floats:
    at: Floats = frame.across(values) if axis == "x" else frame.down(values)
    return np.clip(at, -_BEYOND, (frame.width if axis == "x" else frame.height) + _BEYOND)


def _placed(mark: Bars | Intervals, frame: Frame, shift: float, values: Any) -> list[Floats]:
    """Pixels across and down, for values at the mark's positions."""
    placed = _pixels(frame, mark.along, mark.positions + shift)
    reached = _pixels(frame, "y" if mark.along == "x" else "x", values + np.zeros_like(placed))
    return [placed, reached] if mark.along == "x" else [reached, placed]


def _known(columns: list[Floats]) -> Floats:
    rows: Floats = np.transpose(columns)
    return rows[~np.isnan(rows).any(axis=1)]


def whiskers(intervals: Intervals, frame: Frame) -> Floats:
    """A row for each: across and down of one end, then of the other."""
    low, high = (_placed(intervals, frame, 0, end) for end in (intervals.low, intervals.high))
    return _known(low + high)


def estimates(intervals: Intervals, frame: Frame) -> tuple[Floats, Floats]:
    x, y = _known(_placed(intervals, frame, 0, intervals.estimate)).T
    return x, y


def bar_boxes(
    bars: Bars, frame: Frame, measure: Measure, *, slim: bool
) -> Iterator[tuple[Box, str, Box]]:
    """Each bar, its text if there is room, and the text's place.

    With `slim`, a few bars that lie on their side do not swell to fill the plot.
    """
    unit = abs(frame.down(1.0) - frame.down(0.0))
    share = min(bars.width, _THICKEST / unit) if bars.along == "y" and slim else bars.width
    corners = _placed(bars, frame, -share / 2, bars.start)
    corners += _placed(bars, frame, share / 2, bars.end)
    for index, (x0, y0, x1, y1) in enumerate(np.transpose(corners).tolist()):
        if np.isnan(x0 + y0 + x1 + y1):
            continue
        bar, text = Box.between(x0, y0, x1, y1), bars.texts[index] if bars.texts else ""
        (x, y), (width, height) = bar.centre, measure(text) if text else (0, 0)
        if bars.along == "x":
            offset, room = height / 2 + 1, bar.width / share - width
            y = y1 + (offset if y1 > y0 else -offset)
        else:
            offset, room = width / 2 + 3, bar.height / share - height + 4
            x = x1 + (offset if x1 >= x0 else -offset)
        yield bar, text if room >= 0 else "", Box.around(x, y, width, height)


def tile_colours(values: Floats, colours: Colours) -> Image:
    """From vermilion through the page's own colour to blue."""
    stops = np.array([rgb(colours.series[5]), rgb(colours.window), rgb(colours.series[0])])
    channels = [np.interp(np.nan_to_num(values), (-1, 0, 1), stop) for stop in stops.T]
    opaque = np.stack([*channels, np.full(values.shape, 255)], axis=-1)
    return np.asarray(opaque * np.isfinite(values)[..., None], dtype=np.uint8)


def tile_edges(tiles: Tiles, frame: Frame) -> tuple[Floats, Floats]:
    down, across = (np.arange(count + 1) - 0.5 for count in tiles.values.shape)
    return frame.across(across), frame.down(down)


def tile_texts(
    tiles: Tiles, frame: Frame, measure: Measure, colours: Colours
) -> Iterator[tuple[Box, str, str]]:
    """The place, text and ink of the tiles in view, or nothing unless all their texts fit."""
    xs, ys = tile_edges(tiles, frame)
    cell = Box.between(xs[0], ys[0], xs[1], ys[1])
    rows = np.flatnonzero(abs((ys[1:] + ys[:-1]) - frame.height) < frame.height + cell.height)
    columns = np.flatnonzero(abs((xs[1:] + xs[:-1]) - frame.width) < frame.width + cell.width)
    if not len(tiles.texts) or len(rows) * len(columns) > _MOST_TILE_TEXTS:
        return
    texts = {(i, j): tiles.texts[i][j] for i in rows.tolist() for j in columns.tolist()}
    width, height = measure(max(texts.values(), key=len, default=""))
    if width > cell.width or height > cell.height + 2:
        return
    shades = tile_colours(tiles.values, colours)
    for (i, j), text in texts.items():
        pale = shades[i, j, :3] @ (0.3, 0.59, 0.11) > 125
        ink = (DARK if pale else LIGHT).on_accent if shades[i, j, 3] else colours.muted
        yield Box.between(xs[j], ys[i], xs[j + 1], ys[i + 1]), text, ink

"""One figure in its box: title, legend, axes, and the marks between them."""

from collections.abc import Sequence

import numpy as np

from core.export.figure.marks import draw_marks
from core.export.figure.network import draw_network
from core.export.figure.sheet import LINE_HEIGHT, Sheet
from core.report import shapes
from core.report.figures import Axis, Band, Bars, Figure, Intervals, Line, Points, Tiles
from core.report.network import Network
from core.report.palette import LIGHT
from core.report.raster import Frame
from core.report.scene import Key, scene_of
from core.report.shapes import Box
from core.report.ticks import Tick, ticks, ticks_side_by_side

_GAP = 6
_SWATCH = 20
_TICK = 3
_SLANT, _SLANT_RISE, _SLANT_RUN = 40, 0.65, 0.77


def draw_panel(
    sheet: Sheet, figure: Figure, width: float, height: float, most_points: int, *, keyed: bool
) -> None:
    """Without `keyed`, the legend is left to the caller."""
    top = 2.0
    for line in sheet.wrapped(figure.title, width - 4, 2, heading=True):
        sheet.write(2, top + 8, line, align="left", heading=True)
        top += LINE_HEIGHT + 3
    if figure.absent:
        return _draw_absence(sheet, figure.absent, Box(2, top + 2, width - 4, height - top - 4))
    if isinstance(figure, Network):
        return draw_network(sheet, figure, Box(0, top, width, height - top))
    scene = scene_of(figure)
    top = draw_legend(sheet, scene.legend if keyed else (), width, top) + _GAP

    x_lines = sheet.wrapped(figure.x.label, 0.8 * width, 2)
    slanted = _slant(sheet, figure.x, width, height)
    below = _GAP + max(LINE_HEIGHT, slanted * _SLANT_RISE + _GAP) + LINE_HEIGHT * len(x_lines) + 2
    inner_height = max(int(height - top - below), 10)
    y_lines = sheet.wrapped(figure.y.label, inner_height + LINE_HEIGHT, 2)
    most = inner_height // 11 if figure.y.categories else min(inner_height // 26, 9)
    y_ticks = [
        (at, sheet.fitted(text, 0.45 * width)) for at, text in ticks(figure.y, *scene.y, most)
    ]
    left = max([24, *(sheet.advance(text) for _, text in y_ticks)]) + _GAP + 2
    left = max(left + (LINE_HEIGHT * len(y_lines) + 2), slanted * _SLANT_RUN - 10)
    area = Box(left, top, max(int(width - left - 2 * _GAP), 10), inner_height)
    upper, lower = scene.y if figure.y.categories else scene.y[::-1]
    frame = Frame(*scene.x, upper, lower, int(area.width), inner_height)
    x_ticks = ticks_side_by_side(figure.x, scene.x, frame.width, sheet.advance)

    inner = sheet.within(area)
    _draw_axes(inner, figure, frame, x_ticks, y_ticks)
    for at, text in x_ticks:
        x, y = frame.across(at), area.height + _GAP
        if slanted:
            inner.write(x + 2, y + 3, sheet.fitted(text, slanted), align="right", turn=_SLANT)
        elif left + x + sheet.advance(text) / 2 <= width:
            inner.write(x, y + LINE_HEIGHT / 2 - 1, text)
    for index, line in enumerate(reversed(x_lines)):
        middle = min(area.centre[0], width - 2 - sheet.advance(line) / 2)
        sheet.write(middle, height - 2 - (index + 0.5) * LINE_HEIGHT, line)
    for index, line in enumerate(y_lines):
        sheet.write(1 + (index + 0.5) * LINE_HEIGHT, area.centre[1], line, turn=90)
    return draw_marks(sheet.within(area, clipped=True), figure, frame, most_points)


def draw_legend(sheet: Sheet, keys: Sequence[Key], width: float, top: float) -> float:
    """Wraps from `top` on, and tells where it ends."""
    left = 2.0
    for key in keys:
        text, indent = sheet.fitted(key.text, width - _SWATCH - 4), _SWATCH * bool(key.mark)
        if left > 2 and left + indent + sheet.advance(text) > width:
            left, top = 2.0, top + LINE_HEIGHT
        _draw_swatch(sheet, key, Box(left, top + LINE_HEIGHT / 2 - 4, _SWATCH - 5, 8))
        sheet.write(left + indent, top + LINE_HEIGHT / 2, text, align="left")
        left += indent + sheet.advance(text) + (2 * _GAP if key.mark else 4)
    return top + LINE_HEIGHT * bool(keys)


def _draw_swatch(sheet: Sheet, key: Key, box: Box) -> None:
    mark, colour, (x, y) = key.mark, LIGHT.of(key.colour), box.centre
    if isinstance(mark, Tiles):
        sheet.fill(box, tuple(shapes.tile_colours(np.array(key.value), LIGHT)[:3] / 255))
    if isinstance(mark, Band | Bars):
        sheet.fill(box, colour, shapes.band_opacity(mark) if isinstance(mark, Band) else 1)
    if isinstance(mark, Line | Intervals):
        dashed = isinstance(mark, Line) and mark.dashed
        sheet.line([box.left, box.right], [y, y], colour, 1.7, dashed=dashed)
    if isinstance(mark, Points | Intervals):
        sheet.dots([x], [y], colour, 7, shape=mark.shape if isinstance(mark, Points) else "dot")


def _slant(sheet: Sheet, axis: Axis, width: float, height: float) -> float:
    """The length of category names that do not fit side by side."""
    longest = max(map(sheet.advance, axis.categories[:100]), default=0)
    if (longest + _GAP) * len(axis.categories) <= 0.7 * width:
        return 0
    return min(longest + 1, height / 2.5)


def _draw_axes(
    sheet: Sheet, figure: Figure, frame: Frame, x_ticks: list[Tick], y_ticks: list[Tick]
) -> None:
    xs = np.repeat([frame.across(at) for at, _ in x_ticks], 2)
    ys = np.repeat([frame.down(at) for at, _ in y_ticks], 2)
    width, height = frame.width, frame.height
    for at, text in y_ticks:
        sheet.write(-_GAP, frame.down(at), text, align="right")
    if any(isinstance(mark, Tiles) for mark in figure.marks):
        return
    if not figure.x.categories:
        sheet.line(xs, [0, height] * len(x_ticks), LIGHT.raised, 0.7, pairs=True)
    sheet.line([0, width] * len(y_ticks), ys, LIGHT.raised, 0.7, pairs=True)
    sheet.line([0, 0, width], [0, height, height], LIGHT.muted, 0.7)
    sheet.line(xs, [height, height + _TICK] * len(x_ticks), LIGHT.muted, 0.7, pairs=True)
    sheet.line([-_TICK, 0] * len(y_ticks), ys, LIGHT.muted, 0.7, pairs=True)


def _draw_absence(sheet: Sheet, reason: str, box: Box) -> None:
    sheet.fill(box, LIGHT.window)
    lines = sheet.wrapped(reason, box.width - 2 * _GAP, max(int(box.height // LINE_HEIGHT), 1))
    for index, line in enumerate(lines):
        x, y = box.centre
        sheet.write(x, y + (index - (len(lines) - 1) / 2) * LINE_HEIGHT, line, LIGHT.muted)

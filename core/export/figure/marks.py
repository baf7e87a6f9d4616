"""Every kind of mark, drawn as the window draws it in the light theme."""

import math
from dataclasses import replace

import numpy as np

from core.arrays import Mask
from core.export.figure.sheet import Sheet
from core.progress import checkpoint
from core.report import shapes
from core.report.figures import Band, Bars, Figure, Intervals, Line, Points, Rule, Tiles
from core.report.labels import RING, place_labels
from core.report.palette import LIGHT, rgb
from core.report.raster import Frame, coverage, shaded, tally_points
from core.report.scene import group_colours, scene_of
from core.report.shapes import Box

_CLOUD_SCALE = 2  # a cloud's pixels to one of the sheet's
_MOST_CLOUD_PIXELS = 450_000  # which bounds the size of the file
_MOST_VECTOR_TILES = 1600
_LAYERS = 20  # groups take so many turns, or the last would bury the others


def draw_marks(sheet: Sheet, figure: Figure, frame: Frame, most_points: int) -> None:
    """More than `most_points` points of one mark become an image."""
    marks = scene_of(figure).marks
    clouds = [mark for mark in marks if isinstance(mark, Points) and len(mark.x) > most_points]
    for mark in marks:
        checkpoint()
        match mark:
            case Tiles():
                _tiles(sheet, mark, frame)
            case Band():
                outline = shapes.band_outline(mark, frame)
                sheet.polygon(*outline, LIGHT.of(mark.colour), shapes.band_opacity(mark))
            case Bars():
                _bars(sheet, mark, frame, slim=bool(figure.y.categories))
            case Points():
                (_cloud if mark in clouds else _points)(sheet, mark, frame)
            case Line():
                _line(sheet, mark, frame, edged=bool(clouds))
            case Intervals():
                colour, ends = LIGHT.of(mark.colour), shapes.whiskers(mark, frame).reshape(-1, 2)
                sheet.line(ends[:, 0], ends[:, 1], colour, 2, pairs=True)
                sheet.dots(*shapes.estimates(mark, frame), colour, shapes.ESTIMATE_SIZE)
            case Rule():
                _rule(sheet, mark, frame)
    for label in place_labels(marks, frame, sheet.measure, lambda: _ink(figure, frame)):
        x, y = label.point
        sheet.dots([x], [y], LIGHT.muted, 2 * RING, shape="ring")
        if end := label.leader:
            sheet.line([x, end[0]], [y, end[1]], LIGHT.muted, 0.8)
        sheet.write_over(label.box, label.text, LIGHT.text)


def _points(sheet: Sheet, points: Points, frame: Frame) -> None:
    x, y = frame.across(points.x), frame.down(points.y).clip(-20, frame.height + 20)
    size, opacity = shapes.point_size(points), shapes.point_opacity(points)
    colours = group_colours(points.groups) if points.groups else [points.colour]
    codes = points.groups.codes if points.groups else np.zeros(len(x), dtype=np.int8)
    layers = _LAYERS if points.groups and points.shape != "stem" else 1
    turns = np.random.default_rng(0).integers(layers, size=len(x))
    for turn in range(layers):
        for code, colour in enumerate(map(LIGHT.of, colours)):
            chosen = (turns == turn) & (codes == code) & (x > -20) & (x < frame.width + 20)
            if points.shape == "stem":
                ends = shapes.stem_ends(x[chosen], y[chosen], frame)
                sheet.line(*ends, colour, opacity=opacity, pairs=True)
                x[chosen] = x[chosen].round()
            sheet.dots(x[chosen], y[chosen], colour, size, opacity, points.shape)


def _cloud(sheet: Sheet, points: Points, frame: Frame) -> None:
    scale = min(_CLOUD_SCALE, math.sqrt(_MOST_CLOUD_PIXELS / (frame.width * frame.height)))
    fine = replace(frame, width=round(frame.width * scale), height=round(frame.height * scale))
    series = group_colours(points.groups) if points.groups else [points.colour]
    codes = points.groups.codes if points.groups else None
    counts = tally_points(points.x, points.y, fine, codes, len(series))
    covered = coverage(counts, fine, stems=points.shape == "stem")
    image = shaded(covered, [rgb(LIGHT.of(each)) for each in series], rgb(LIGHT.text), lone=0.7)
    drawn = image[..., 3] > 0
    inked = image[drawn]
    inked[:, :3] = (inked[:, :3] * (255 / inked[:, 3:])).clip(0, 255)
    if points.groups:  # countless mixtures of colours would not compress
        inked[:, :3] = inked[:, :3] & 0xF0 | 8
    image[~drawn], image[drawn] = (255, 255, 255, 0), inked
    sheet.image(Box(0, 0, frame.width, frame.height), image)


def _line(sheet: Sheet, line: Line, frame: Frame, *, edged: bool) -> None:
    x, y, width = frame.across(line.x), frame.down(line.y), shapes.line_width(line)
    if edged and not line.dashed:
        sheet.line(x, y, LIGHT.surface, width + 2, opacity=0.75)
    sheet.line(x, y, LIGHT.of(line.colour), width, dashed=line.dashed)


def _bars(sheet: Sheet, bars: Bars, frame: Frame, *, slim: bool) -> None:
    for bar, text, place in shapes.bar_boxes(bars, frame, sheet.measure, slim=slim):
        sheet.fill(bar, LIGHT.of(bars.colour), shapes.BAR_OPACITY)
        if text:
            sheet.write(*place.centre, text)


def _rule(sheet: Sheet, rule: Rule, frame: Frame) -> None:
    at, colour = shapes.rule_pixel(rule, frame), LIGHT.of(rule.colour)
    if not 0 <= at <= (frame.width if rule.axis == "x" else frame.height):
        return
    ends = ([at, at], [0, frame.height]) if rule.axis == "x" else ([0, frame.width], [at, at])
    sheet.line(ends[0], ends[1], colour, dashed=True)
    if rule.label:
        sheet.write_over(shapes.rule_label_box(rule, frame, sheet.measure), rule.label, colour)


def _tiles(sheet: Sheet, tiles: Tiles, frame: Frame) -> None:
    xs, ys = shapes.tile_edges(tiles, frame)
    colours = shapes.tile_colours(tiles.values, LIGHT)
    if tiles.values.size > _MOST_VECTOR_TILES:  # enlarged, since some viewers would blur them
        times = max(600 // len(colours), 1)
        blocks = (colours if ys[0] < ys[-1] else colours[::-1]).repeat(times, 0).repeat(times, 1)
        sheet.image(Box.between(xs[0], ys[0], xs[-1], ys[-1]), blocks)
    else:
        for i, j in np.argwhere(colours[..., 3]):
            cell = Box.between(xs[j], ys[i], xs[j + 1], ys[i + 1])
            inner = Box.around(*cell.centre, cell.width - 1, cell.height - 1)
            sheet.fill(inner, tuple(colours[i, j, :3] / 255))
    for box, text, ink in shapes.tile_texts(tiles, frame, sheet.measure, LIGHT):
        sheet.write(*box.centre, text, ink)


def _ink(figure: Figure, frame: Frame) -> Mask:
    ink = np.zeros((frame.height, frame.width), dtype=np.bool_)
    for mark in scene_of(figure).marks:
        if isinstance(mark, Points):
            counts = tally_points(mark.x, mark.y, frame)
            ink |= coverage(counts, frame, stems=mark.shape == "stem")[0] > 0
    return ink

"""Too many points to draw one by one: binned on a worker, while the last image stands in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from core.arrays import Ints, Mask
from core.report.figures import Mark, Points
from core.report.palette import Rgb, rgb
from core.report.raster import (
    MOST_DRAWN_SINGLY,
    Frame,
    Image,
    coverage,
    pixels_of,
    shaded,
    tally,
)
from core.report.scene import group_colours
from gui.jobs import Jobs, Lane
from gui.theme import theme

_numbers = count()


def is_dense(mark: Mark) -> bool:
    return isinstance(mark, Points) and len(mark.x) > MOST_DRAWN_SINGLY


def as_image(pixels: Image) -> QImage:
    """Shares the array's memory, so the array must outlive it."""
    height, width, _ = pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888_Premultiplied)


@dataclass(frozen=True, eq=False)
class _Order:
    """What an image is made from. The frame stands for the view, and colours for the theme."""

    points: Points
    frame: Frame
    colours: tuple[Rgb, ...]  # each series', then the selection's, then that of the densest parts
    selection: Mask | None

    def same_cloud(self, other: _Order) -> bool:
        mine, theirs = (self.frame, self.colours), (other.frame, other.colours)
        return self.points is other.points and mine == theirs

    def same(self, other: _Order) -> bool:
        return self.same_cloud(other) and self.selection is other.selection


@dataclass(frozen=True, eq=False)
class _Picture:
    order: _Order
    pixels: Ints
    counts: Ints
    everything: Image
    chosen: Mask  # which points are selected
    chosen_counts: Ints
    selected: Image | None = None


def _bin(order: _Order) -> _Picture:
    points, frame = order.points, order.frame
    *series, _, densest = order.colours
    pixels = pixels_of(points.x, points.y, frame)
    counts = tally(pixels, frame, points.groups.codes if points.groups else None, len(series))
    image = shaded(coverage(counts, frame, stems=points.shape == "stem"), series, densest)
    counts = counts.sum(axis=0, keepdims=True)
    nothing = np.zeros(len(pixels), dtype=np.bool_)
    return _Picture(order, pixels, counts, image, nothing, np.zeros_like(counts))


def _develop(order: _Order, last: _Picture | None) -> _Picture:
    points, (*_, colour, densest) = order.points, order.colours
    if last is None or not order.same_cloud(last.order):
        last = _bin(order)
    if order.selection is None or points.rows is None:
        return replace(last, order=order, selected=None)
    chosen = order.selection.take(points.rows, mode="clip")
    counts = _chosen_counts(last, chosen)
    covered = coverage(counts, order.frame, stems=points.shape == "stem")
    image = shaded(covered, [colour], densest, lone=0.85)
    return replace(last, order=order, chosen=chosen, chosen_counts=counts, selected=image)


def _chosen_counts(last: _Picture, chosen: Mask) -> Ints:
    """Counts the fewest it can: the chosen, the others, or those that a brush just crossed."""
    changed, frame = chosen != last.chosen, last.order.frame
    count = np.count_nonzero(chosen)
    if 2 * np.count_nonzero(changed) < min(count, len(chosen) - count):
        moved, counts = np.flatnonzero(changed), last.chosen_counts.copy()
        np.add.at(counts.reshape(-1), last.pixels[moved], chosen[moved] * 2 - 1)
        return counts
    if 2 * count < len(chosen):
        return tally(last.pixels[np.flatnonzero(chosen)], frame)
    return last.counts - tally(last.pixels[np.flatnonzero(~chosen)], frame)


class Cloud:
    """One job at a time, and then the newest wish, so that a gesture never starves it."""

    def __init__(self, jobs: Jobs, developed: Callable[[], None]) -> None:
        self._jobs = jobs
        self._developed = developed
        self._channel = f"cloud {next(_numbers)}"
        self._wanted: _Order | None = None
        self._busy = False
        self._picture: _Picture | None = None
        self.edition = 0  # counts the images of all points

    def want(self, points: Points, frame: Frame, selection: Mask | None) -> None:
        series = group_colours(points.groups) if points.groups else [points.colour]
        colours: list[str] = [
            *map(theme.colours.of, series),
            theme.colours.selected,
            theme.colours.text,
        ]
        if self._wanted and self._wanted.points is not points:
            self.abandon()
        self._wanted = _Order(points, frame, tuple(map(rgb, colours)), selection)
        self._proceed()

    def abandon(self) -> None:
        self._jobs.drop(self._channel)
        self._wanted, self._busy, self._picture = None, False, None

    def paint(self, painter: QPainter, frame: Frame, *, selected: bool = False) -> None:
        if not (picture := self._picture):
            return
        if (image := picture.selected if selected else picture.everything) is not None:
            old = picture.order.frame
            first = QPointF(frame.across(old.left), frame.down(old.top))
            last = QPointF(frame.across(old.right), frame.down(old.bottom))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(first, last), as_image(image))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def _proceed(self) -> None:
        order, last = self._wanted, self._picture
        if order and not self._busy and not (last and order.same(last.order)):
            self._busy = True
            self._jobs.submit(
                self._channel, "", lambda: _develop(order, last), self._adopt, lane=Lane.VIEWS
            )

    def _adopt(self, picture: _Picture) -> None:
        self.edition += not (self._picture and self._picture.everything is picture.everything)
        self._picture, self._busy = picture, False
        self._proceed()
        self._developed()

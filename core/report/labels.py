"""The numbers of extreme rows: in view, clear of each other, and off the points where possible."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Mask
from core.report.figures import Mark, Points
from core.report.formatting import with_decimal_comma
from core.report.raster import Frame
from core.report.shapes import Box, Measure

RING = 3.5  # among neighbours, the point in a ring of this radius is the one that is meant
_DIRECTIONS = ((1, 0), (-1, 0), (1, -1), (-1, -1), (0, -1), (1, 1), (-1, 1), (0, 1))
_DISTANCES = (4, 14, 28, 44)
_PRICE_OF_DISTANCE = 0.006  # a pixel further away is as bad as covering this share more ink

Point = tuple[float, float]


@dataclass(frozen=True)
class Label:
    text: str
    point: Point
    box: Box

    @property
    def leader(self) -> Point | None:
        """Where a line from the point meets the box, if they are far enough apart to need one."""
        (x, y), box = self.point, self.box
        end = min(max(x, box.left), box.right), min(max(y, box.top), box.bottom)
        return end if math.dist(self.point, end) > 9 else None


def place_labels(
    marks: Sequence[Mark], frame: Frame, measure: Measure, find_ink: Callable[[], Mask]
) -> list[Label]:
    """`find_ink` tells which pixels of the frame are drawn on."""

    def in_view(x: float, y: float) -> bool:
        return 0 <= x <= frame.width and 0 <= y <= frame.height

    wanted = [(point, text) for point, text in _numbered_points(marks, frame) if in_view(*point)]
    if not wanted:
        return []
    ink = find_ink()
    taken = [Box.around(*point, 6, 6) for point, _ in wanted]
    labels = []
    for point, text in wanted:
        width, height = measure(text)
        best, least = None, np.inf
        for distance, box in _around(point, width, height - 2):
            if (price := distance * _PRICE_OF_DISTANCE) >= least:
                break
            inside = in_view(box.left, box.top) and in_view(box.right, box.bottom)
            if inside and not any(map(box.meets, taken)):
                under = ink[int(box.top) : int(box.bottom), int(box.left) : int(box.right)]
                if (price := price + np.count_nonzero(under) / max(under.size, 1)) < least:
                    best, least = box, price
        if best:
            taken.append(best)
            labels.append(Label(text, point, best))
    return labels


def _numbered_points(marks: Sequence[Mark], frame: Frame) -> Iterator[tuple[Point, str]]:
    for mark in marks:
        if isinstance(mark, Points):
            for at in mark.labelled:
                row = at if mark.rows is None else mark.rows[at]
                text = with_decimal_comma(f"{row + 1:,}") if mark.decimal_comma else f"{row + 1:,}"
                yield (frame.across(mark.x[at]), frame.down(mark.y[at])), text


def _around(point: Point, width: float, height: float) -> Iterator[tuple[int, Box]]:
    for distance in _DISTANCES:
        for right, down in _DIRECTIONS:
            x = point[0] + right * (width / 2 + distance)
            y = point[1] + down * (height / 2 + distance)
            yield distance, Box.around(x, y, width, height)

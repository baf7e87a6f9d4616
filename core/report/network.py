"""A figure of boxes and arrows, and their places in pixels, which the screen and exports share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Floats
from core.report.figures import Colour, Figure
from core.report.shapes import Box, Measure

WASH = 0.14  # the opacity of a box's colour
PADDING = 7
ARROW_WIDTH, OUTLINE_WIDTH = 1.4, 1.2
_WIDEST = 190
_INSET = (45, 24)  # from the edge to the middle of the outermost boxes
_RADIUS = 7
_CLEARANCE = 3
_HEAD = (10, 4)  # its length and half its width
_BENDS = (0, 45, -45, 80, -80, 130, -130, 190, -190)
_ALONG = np.linspace(0, 1, 33)[:, None]


@dataclass(frozen=True)
class Node:
    x: float  # from 0 at the left to 1
    y: float  # from 0 at the top to 1
    text: str
    caption: str = ""
    colour: Colour | None = None
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Network(Figure):
    """It has no axes, and these in place of marks."""

    nodes: Mapping[int, Node] = field(default_factory=dict)
    arrows: Sequence[tuple[int, int]] = ()
    roles: Mapping[str, str] = field(default_factory=dict)  # by text, as the captions give them

    @property
    def least_height(self) -> int:
        """In pixels, for the boxes to keep clear of each other."""
        return max(230, min(26 * len(self.nodes), 640))


def node_boxes(network: Network, width: float, height: float, measure: Measure) -> dict[int, Box]:
    boxes = {}
    for id, node in network.nodes.items():
        (across, line), caption = measure(node.text), measure(node.caption)[0]
        wide = min(max(across, caption) + 2 * PADDING, _WIDEST)
        x = _INSET[0] + node.x * (width - 2 * _INSET[0])
        y = _INSET[1] + node.y * (height - 2 * _INSET[1])
        x = min(max(x, wide / 2 + 2), width - wide / 2 - 2)
        boxes[id] = Box.around(x, y, wide, line * (1 + bool(node.caption)) + 10)
    return boxes


def place_at(x: float, y: float, width: float, height: float) -> tuple[float, float]:
    """The x and y of a node whose middle is at this pixel."""
    across, down = (
        max(side - 2 * inset, 1) for side, inset in zip((width, height), _INSET, strict=True)
    )
    return (x - _INSET[0]) / across, (y - _INSET[1]) / down


def text_lines(node: Node, box: Box) -> list[tuple[str, Box]]:
    """Its text, and then any caption."""
    texts = [node.text, node.caption] if node.caption else [node.text]
    line, left, width = (box.height - 10) / len(texts), box.left + PADDING, box.width - 2 * PADDING
    return [
        (text, Box(left, box.top + 5 + at * line, width, line)) for at, text in enumerate(texts)
    ]


def outline(box: Box) -> Floats:
    """With round corners, and ending where it begins."""
    turns = (np.arange(4)[:, None] + np.linspace(0, 1, 6)) * np.pi / 2
    reach = np.array([box.width, box.height]) / 2 - _RADIUS
    corners = box.centre + reach * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    arcs = corners[:, None] + _RADIUS * np.stack([np.cos(turns), np.sin(turns)], axis=-1)
    return np.vstack([*arcs, arcs[0, :1]])


def arrow_shape(source: Box, target: Box, boxes: Floats, size: Sequence[float]) -> list[Floats]:
    """Its shaft and its head. It bends round other boxes, which it would seem to join."""
    start, end = np.array(source.centre), np.array(target.centre)
    sideways = (end - start)[::-1] * (1, -1) / max(np.hypot(*(end - start)), 1)
    straight, bulge = start + _ALONG * (end - start), 2 * _ALONG * (1 - _ALONG) * sideways
    others = boxes[(boxes != source).any(axis=1) & (boxes != target).any(axis=1)]
    curve, fewest = straight, np.inf
    for bend in _BENDS:
        tried = straight + bend * bulge
        faults = (_outside_by(tried, others) < _CLEARANCE).any(axis=0).sum()
        if (faults := faults + 2 * ((tried < 0) | (tried > size)).any()) < fewest:
            curve, fewest = tried, faults
        if not fewest:
            break
    fine = np.linspace(0, 1, 400)
    points = np.column_stack([np.interp(fine, _ALONG[:, 0], values) for values in curve.T])
    clear = points[(_outside_by(points, np.array([source, target])) > _CLEARANCE).all(axis=1)]
    if len(clear) < 2 or (clear[0] == clear[-1]).all():  # the boxes overlap
        return [np.empty((0, 2)), np.empty((0, 2))]
    tip = clear[-1]
    shaft = clear[: max(int((np.hypot(*(clear - tip).T) >= _HEAD[0] - 2).sum()), 1)]
    back = (shaft[-1] - tip) / np.hypot(*(shaft[-1] - tip))
    base, wing = tip + _HEAD[0] * back, _HEAD[1] * back[::-1] * (1, -1)
    return [np.vstack([shaft[::10], shaft[-1]]), np.array([tip, base + wing, base - wing])]


def arrow_shapes(
    network: Network, boxes: Mapping[int, Box], size: Sequence[float]
) -> dict[tuple[int, int], list[Floats]]:
    every = np.array(list(boxes.values()))
    return {(a, b): arrow_shape(boxes[a], boxes[b], every, size) for a, b in network.arrows}


def _outside_by(points: Floats, boxes: Floats) -> Floats:
    """A row for each point and a column for each box. Negative inside."""
    left, top, width, height = boxes.T
    across = abs(points[:, :1] - left - width / 2) - width / 2
    gaps: Floats = np.maximum(across, abs(points[:, 1:] - top - height / 2) - height / 2)
    return gaps

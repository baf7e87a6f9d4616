"""Points by the million as an image: every point is counted into its pixel, and none is left out.

Pixels are numbered within a border one pixel wide, which collects all that is out of view.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.progress import checkpoint
from core.report.palette import Rgb

MOST_DRAWN_SINGLY = 10_000
_BLOCK = 32_768  # points at a time, so that the arithmetic stays in the processor's cache
_TALLIED = 2**20  # points at a time, since counting copies them
_SHADES = 63

Image = NDArray[np.uint8]
"""Height by width by red, green, blue and opacity, with the colours multiplied by the opacity."""
Values = TypeVar("Values", float, Floats)


@dataclass(frozen=True)
class Frame:
    """The values at the four edges of a plot, and its size in pixels."""

    left: float
    right: float
    top: float
    bottom: float
    width: int
    height: int

    def across(self, x: Values) -> Values:
        return (x - self.left) * (self.width / (self.right - self.left))

    def down(self, y: Values) -> Values:
        return (y - self.top) * (self.height / (self.bottom - self.top))

    def x_at(self, across: float) -> float:
        return self.left + across * (self.right - self.left) / self.width

    def y_at(self, down: float) -> float:
        return self.top + down * (self.bottom - self.top) / self.height


def pixels_of(x: Floats, y: Floats, frame: Frame) -> Ints:
    """The pixel of each point. The coordinates must be finite."""
    pixels = np.empty(len(x), dtype=np.int32)
    for start in range(0, len(x), _BLOCK):
        checkpoint()
        block = slice(start, start + _BLOCK)
        across, down = frame.across(x[block]), frame.down(y[block])
        np.floor(across.clip(-1, frame.width, out=across), out=across)
        np.floor(down.clip(-1, frame.height, out=down), out=down)
        down *= frame.width + 2
        down += across
        down += frame.width + 3
        pixels[block] = down
    return pixels


def tally(pixels: Ints, frame: Frame, series: Ints | None = None, count: int = 1) -> Ints:
    """Points per series and pixel, border included. `series` runs from 0 to `count` - 1."""
    size = (frame.height + 2) * (frame.width + 2)
    counts = np.zeros(count * size, dtype=np.intp)
    for start in range(0, len(pixels), _TALLIED):
        bins = pixels[start : start + _TALLIED]
        if series is not None:
            bins = bins + series[start : start + _TALLIED].astype(np.intp) * size
        counts += np.bincount(bins, minlength=len(counts))
    return counts.reshape(count, frame.height + 2, -1)


def tally_points(
    x: Floats, y: Floats, frame: Frame, series: Ints | None = None, count: int = 1
) -> Ints:
    """The same from coordinates, for when the pixel of every point need not be kept."""
    counts = np.zeros((count, frame.height + 2, frame.width + 2), dtype=np.intp)
    for start in range(0, len(x), _TALLIED):
        part = slice(start, start + _TALLIED)
        own = None if series is None else series[part]
        counts += tally(pixels_of(x[part], y[part], frame), frame, own, count)
    return counts


def coverage(counts: Ints, frame: Frame, *, stems: bool = False) -> NDArray[np.float32]:
    """How many marks cover each pixel in view. A dot is five pixels wide, so a lone one shows."""
    tips = counts.astype(np.float32)
    inner = np.zeros((len(tips), frame.height + 4, frame.width + 4), dtype=np.float32)
    inner[:, 2:-2, 2:-2] = tips[:, 1:-1, 1:-1]
    narrow = inner[:, :, 1:-3] + inner[:, :, 2:-2] + inner[:, :, 3:-1]
    wide = narrow + inner[:, :, :-4] + inner[:, :, 4:]
    covered: NDArray[np.float32] = (
        narrow[:, :-4] + wide[:, 1:-3] + wide[:, 2:-2] + wide[:, 3:-1] + narrow[:, 4:]
    )
    if stems:
        base = int(np.clip(np.floor(frame.down(0.0)), -1, frame.height)) + 1
        np.cumsum(tips[:, : base + 1], axis=1, out=tips[:, : base + 1])
        np.cumsum(tips[:, :base:-1], axis=1, out=tips[:, :base:-1])
        covered += tips[:, 1:-1, 1:-1]
    return covered


def shaded(
    covered: NDArray[np.float32], colours: Sequence[Rgb], densest: Rgb, lone: float = 0.5
) -> Image:
    """Opacity grows with the logarithm of the count, from `lone` for a single point.

    Series that share a pixel mix by number. A single series also shades towards `densest`,
    which shows the shape inside a solid cloud.
    """
    total = covered[0] if len(covered) == 1 else covered.sum(axis=0)
    depth = np.log(np.maximum(total, 1))
    depth *= (_SHADES - 1) / max(float(depth.max()), 2.0)
    shades = depth.astype(np.uint8) + (total > 0)
    steps = np.linspace(0, 1, _SHADES)
    opacity = np.append(0, np.minimum(lone + steps, 1))[:, None]
    if len(covered) == 1:
        blend = np.append(0, np.maximum(steps - 0.4, 0))[:, None]
        table = _premultiplied((1 - blend) * colours[0] + blend * densest, opacity)
        words: NDArray[np.uint32] = table.view(np.uint32).take(shades)
        return words[..., None].view(np.uint8)
    filled = np.flatnonzero(shades)
    shares = covered.reshape(len(covered), -1)[:, filled] / total.ravel()[filled]
    image = np.zeros((total.size, 4), dtype=np.uint8)
    image[filled] = _premultiplied(shares.T @ np.array(colours), opacity[shades.ravel()[filled]])
    return image.reshape(*total.shape, 4)


def _premultiplied(colours: NDArray[Any], opacity: NDArray[Any]) -> Image:
    return np.hstack([colours * opacity, 255 * opacity]).round().astype(np.uint8)

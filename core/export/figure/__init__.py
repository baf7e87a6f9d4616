"""Figures as PNG, SVG and PDF files, from the same marks as on screen. Sizes are in points."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from core.errors import UserError
from core.files import replacing
from core.report.figures import Figure, Tiles
from core.report.network import Network

FORMATS = {"png": "PNG image", "svg": "SVG drawing", "pdf": "PDF document"}
TEXT_WIDTH = 470  # of an A4 or Letter page
SHORTEST_SIDE, LONGEST_SIDE = 72, 72 * 40
MOST_PIXELS = 100_000_000
_TALLEST = 620
_CATEGORY_HEIGHT = 12

Size = tuple[float, float]
Picture = Figure | Sequence[Figure]
"""One figure, or the small ones of a matrix."""


def panels(figures: Sequence[Figure]) -> list[Picture]:
    """Figures that follow each other, with each run of small ones as one picture."""
    pictures: list[Picture] = []
    for small, run in groupby(figures, lambda figure: figure.size == "small"):
        found = list(run)
        pictures += [found] if small else found
    return pictures


def natural_size(picture: Picture, width: float | None = None) -> Size:
    """Two half figures fit across a page. Categories get a line each, while the page lasts."""
    if not isinstance(picture, Figure):
        across = math.ceil(math.sqrt(len(picture)))
        width = width or min(TEXT_WIDTH, 160 * across)
        return width, width / across * math.ceil(len(picture) / across)
    width = width or (TEXT_WIDTH if picture.size == "full" else 230)
    if isinstance(picture, Network):
        return width, 0.75 * picture.least_height + 40
    usual, count = min(0.8 * width, 110 + 0.3 * width), len(picture.y.categories)
    if any(isinstance(mark, Tiles) for mark in picture.marks):
        return width, min(max(min(count * 33, usual), count * _CATEGORY_HEIGHT) + 80, _TALLEST)
    if count:
        return width, min(max(min(count * 27, usual - 60), count * _CATEGORY_HEIGHT) + 60, _TALLEST)
    return width, usual


def pixel_size(size: Size, dpi: int) -> tuple[int, int]:
    return round(size[0] * dpi / 72), round(size[1] * dpi / 72)


def save_figure(picture: Picture, path: Path, size: Size, dpi: int) -> None:
    """The ending of the name picks the format."""
    content = render(picture, path.suffix[1:].lower(), size, dpi)
    with replacing(path) as stream:
        stream.write(content)


def render(
    picture: Picture, format: str, size: Size | None = None, dpi: int = 300, titled: bool = True
) -> bytes:
    """Without `titled`, the title is left to a caption."""
    from core.export.figure.page import drawn

    width, height = size or natural_size(picture)
    if format == "png":
        across, down = pixel_size((width, height), dpi)
        if across * down > MOST_PIXELS:
            raise UserError(
                f"The image would have more than {MOST_PIXELS // 10**6} million pixels. "
                "Choose a smaller size or resolution, or SVG or PDF."
            )
        width, height = (across + 0.01) * 72 / dpi, (down + 0.01) * 72 / dpi  # it rounds down
    if isinstance(picture, Figure):
        picture = [picture if titled else replace(picture, title="")]
    return drawn(picture, format, (width, height), dpi)

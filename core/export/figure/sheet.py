"""Lines, dots, text and images on a matplotlib renderer, measured as on screen.

Lengths are pixels of 1/96 inch, from the top left. matplotlib's own axes are not used: they would
tick and pad differently from the window, and take ten times as long.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox
from PIL.Image import Resampling, fromarray

from core.export.figure.fonts import fonts_for, on_one_line, spelt_out
from core.report.palette import LIGHT
from core.report.raster import Image
from core.report.shapes import DASHES, Box

POINTS_A_PIXEL = 0.75
TEXT_SIZE = 11
LINE_HEIGHT = 14
_LONGEST_TEXT = 400
_CROSS = Path([(-1, -1), (1, 1), (-1, 1), (1, -1)], [Path.MOVETO, Path.LINETO] * 2)

Align = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Sheet:
    renderer: Any
    page: Any  # the matplotlib figure
    to_page: Affine2D
    keeps_text: bool  # whether the reader's fonts will draw the text, and not ours
    clip: Bbox | None = None

    @classmethod
    def of(cls, renderer: Any, page: Any, *, keeps_text: bool) -> Sheet:
        scale = renderer.points_to_pixels(POINTS_A_PIXEL)
        to_page = Affine2D().scale(scale, -scale).translate(0, page.bbox.height)
        return cls(renderer, page, to_page, keeps_text)

    def within(self, box: Box, *, clipped: bool = False) -> Sheet:
        """The same sheet, measured from the box's corner."""
        moved = Affine2D(Affine2D().translate(box.left, box.top).get_matrix())
        moved.set_matrix(self.to_page.get_matrix() @ moved.get_matrix())
        return replace(self, to_page=moved, clip=self._on_page(box) if clipped else None)

    def line(
        self,
        x: Any,
        y: Any,
        colour: str,
        width: float = 1.0,
        *,
        opacity: float = 1.0,
        dashed: bool = False,
        pairs: bool = False,
    ) -> None:
        """Broken where a value is not finite. With `pairs`, each two points are a line apart."""
        corners = np.column_stack([x, y]).astype(np.float64)
        codes = np.tile([Path.MOVETO, Path.LINETO], len(corners) // 2) if pairs else None
        if len(corners):
            with self._pen(colour, width, opacity) as pen:
                if dashed:
                    pen.set_dashes(0, [dash * width * POINTS_A_PIXEL for dash in DASHES])
                self.renderer.draw_path(pen, Path(corners, codes), self.to_page)

    def polygon(self, x: Any, y: Any, colour: Any, opacity: float = 1.0) -> None:
        if len(x):
            outline = Path(np.column_stack([[*x, x[0]], [*y, y[0]]]), closed=True)
            with self._pen(colour, 0, opacity) as pen:
                self.renderer.draw_path(pen, outline, self.to_page, to_rgba(colour, opacity))

    def fill(self, box: Box, colour: Any, opacity: float = 1.0) -> None:
        x, y = (box.left, box.right), (box.top, box.bottom)
        self.polygon([x[0], x[1], x[1], x[0]], [y[0], y[0], y[1], y[1]], colour, opacity)

    def dots(
        self, x: Any, y: Any, colour: str, size: float, opacity: float = 1.0, shape: str = "dot"
    ) -> None:
        """`shape` is "cross" or "ring" for an outline; any other is a filled dot."""
        width = {"cross": 1.6, "ring": 0.8}.get(shape, 0)
        marker = _CROSS if shape == "cross" else Path.unit_circle()
        sized = Affine2D().scale(size / 2 * self._scale)
        face = None if width else to_rgba(colour, opacity)
        if len(x):
            with self._pen(colour, width, opacity) as pen:
                places = Path(np.column_stack([x, y]))
                self.renderer.draw_markers(pen, marker, sized, places, self.to_page, face)

    def image(self, box: Box, pixels: Image) -> None:
        """`pixels` are red, green, blue and opacity, not premultiplied, with the top row first."""
        place = self._on_page(box)
        with self._pen(LIGHT.text, 0, None) as pen:
            if self.renderer.option_scale_image():
                stretch = Affine2D().scale(place.width, -place.height).translate(0, place.height)
                self.renderer.draw_image(pen, place.x0, place.y0, pixels, stretch)
            else:
                size = max(round(place.width), 1), max(round(place.height), 1)
                scaled = np.array(fromarray(pixels[::-1]).resize(size, Resampling.NEAREST))
                self.renderer.draw_image(pen, round(place.x0), round(place.y0), scaled)

    def advance(self, text: str, *, heading: bool = False) -> float:
        measure, font = self.renderer.get_text_width_height_descent, _font(text, heading)
        shown = on_one_line(text)
        return float(measure(spelt_out(shown), font, False)[0] / self._scale) if shown else 0.0

    def measure(self, text: str) -> tuple[float, float]:
        return self.advance(text) + 4, LINE_HEIGHT

    def fitted(self, text: str, width: float, *, heading: bool = False) -> str:
        """Without its middle, if it is wider than this."""
        shown, kept = text[:_LONGEST_TEXT], min(len(text), _LONGEST_TEXT)
        while kept > 2 and (needed := self.advance(shown, heading=heading)) > width:
            kept = max(min(kept - 1, int(kept * width / needed)), 2)
            shown = f"{text[: (kept + 1) // 2]}…{text[-(kept // 2) :]}"
        return shown

    def wrapped(self, text: str, width: float, most: int, *, heading: bool = False) -> list[str]:
        """At most so many lines, of which the last is cut short if need be."""
        lines: list[str] = []
        for word in text.split():
            joined = f"{lines[-1]} {word}" if lines else ""
            if lines and (len(lines) == most or self.advance(joined, heading=heading) <= width):
                lines[-1] = joined
            else:
                lines.append(word)
        return [self.fitted(line, width, heading=heading) for line in lines]

    def write(
        self,
        x: float,
        y: float,
        text: str,
        colour: str = LIGHT.text,
        align: Align = "center",
        *,
        turn: float = 0,
        heading: bool = False,
    ) -> None:
        """The middle of the line's height is at `y`. `turn` is in degrees, anticlockwise."""
        shown, font = on_one_line(text), _font(text, heading)
        drop = 0.35 * font.get_size_in_points() / POINTS_A_PIXEL
        foot = x + drop * np.sin(np.radians(turn)), y + drop * np.cos(np.radians(turn))
        across, up = self.to_page.transform(foot)
        written = Text(
            across,
            up,
            shown if self.keeps_text else spelt_out(shown),
            color=colour,
            fontproperties=font,
            horizontalalignment=align,
            verticalalignment="baseline",
            rotation=turn,
            rotation_mode="anchor",
            usetex=False,
            parse_math=False,
        )
        written.set_figure(self.page)
        written.draw(self.renderer)

    def write_over(self, box: Box, text: str, colour: str) -> None:
        """Readable on top of points and lines."""
        self.fill(box._replace(top=box.top + 1, height=box.height - 2), LIGHT.surface, 0.8)
        self.write(*box.centre, text, colour)

    @property
    def _scale(self) -> float:
        return float(self.to_page.get_matrix()[0, 0])

    def _on_page(self, box: Box) -> Bbox:
        return Bbox(self.to_page.transform([(box.left, box.bottom), (box.right, box.top)]))

    @contextmanager
    def _pen(self, colour: Any, width: float, opacity: float | None) -> Iterator[Any]:
        pen = self.renderer.new_gc()
        pen.set_foreground(colour)
        pen.set_alpha(opacity)
        pen.set_linewidth(width * POINTS_A_PIXEL)
        pen.set_capstyle("butt")
        pen.set_clip_rectangle(self.clip)
        yield pen
        pen.restore()


def _font(text: str, heading: bool) -> FontProperties:
    families = [font.name for font in fonts_for(on_one_line(text))]
    size = (TEXT_SIZE + 2 * heading) * POINTS_A_PIXEL
    return FontProperties(
        family=[*families, "sans-serif"], weight=700 if heading else 400, size=size
    )

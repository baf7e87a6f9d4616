"""Figures on a white page, as the bytes of a file."""

import io
import logging
import math
import warnings
from collections.abc import Sequence
from threading import Lock
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.figure import Figure as Page

from core.export.figure.panel import draw_legend, draw_panel
from core.export.figure.sheet import POINTS_A_PIXEL, Sheet
from core.report.figures import Figure, Points
from core.report.palette import LIGHT
from core.report.raster import MOST_DRAWN_SINGLY
from core.report.scene import scene_of
from core.report.shapes import Box

_SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.image_inline": True,
    "svg.hashsalt": "fitbench",
    "pdf.fonttype": 42,  # journals refuse Type 3
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "savefig.bbox": None,
    "savefig.transparent": False,
    "text.hinting": "no_hinting",
}
_UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
_drawing = Lock()  # matplotlib's settings are shared by all threads
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # fonts without a bold


class _Panels(Artist):
    def __init__(self, panels: Sequence[Figure], size: tuple[float, float], format: str) -> None:
        super().__init__()
        self._panels, self._format = panels, format
        self._width, self._height = (length / POINTS_A_PIXEL for length in size)

    def draw(self, renderer: Any) -> None:
        sheet = Sheet.of(renderer, self.figure, keeps_text=self._format == "svg")
        panels, alone = self._panels, len(self._panels) == 1
        keys = () if alone else max((scene_of(panel).legend for panel in panels), key=len)
        top = draw_legend(sheet, keys, self._width, 0)
        across = math.ceil(math.sqrt(len(panels)))
        width, height = self._width / across, (self._height - top) / math.ceil(len(panels) / across)
        for index, panel in enumerate(panels):
            box = Box(index % across * width, top + index // across * height, width, height)
            draw_panel(sheet.within(box), panel, width, height, _most_points(panels), keyed=alone)


def _most_points(panels: Sequence[Figure]) -> int:
    """How many points a mark may have as dots, so that all those on the page stay bearable."""
    counts = [len(mark.x) for panel in panels for mark in panel.marks if isinstance(mark, Points)]
    return MOST_DRAWN_SINGLY // (len(counts) if sum(counts) > MOST_DRAWN_SINGLY else 1)


def drawn(panels: Sequence[Figure], format: str, size: tuple[float, float], dpi: int) -> bytes:
    stream = io.BytesIO()
    with _drawing, matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # an SVG leaves them to its reader's fonts
        page = Page((size[0] / 72, size[1] / 72))
        page.add_artist(_Panels(panels, size, format))
        metadata = _UNDATED.get(format)
        page.savefig(stream, format=format, dpi=dpi, facecolor=LIGHT.surface, metadata=metadata)
    return stream.getvalue()

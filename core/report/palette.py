"""The colours of the window, light and dark. Exported figures take the light ones."""

from dataclasses import dataclass

from core.report.figures import Colour

Rgb = tuple[int, int, int]


def rgb(colour: str) -> Rgb:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return red, green, blue


@dataclass(frozen=True)
class Colours:
    window: str  # behind the side panes and bars
    surface: str  # behind results, plots, the grid and fields
    raised: str  # chips, headers and whatever is hovered
    border: str
    text: str
    muted: str
    accent: str
    accent_wash: str  # behind selected rows and items
    on_accent: str
    good: str
    warning: str
    error: str
    points: str
    selected: str  # selected points
    series: tuple[str, ...]  # told apart under all common kinds of colour blindness

    def of(self, colour: Colour) -> str:
        """The colour of a mark."""
        if isinstance(colour, str):
            named = {"data": self.points, "fit": self.text, "guide": self.muted}
            return named.get(colour, self.error)
        return self.series[min(colour, len(self.series) - 1)]


LIGHT = Colours(
    window="#f4f5f7",
    surface="#ffffff",
    raised="#eaecf0",
    border="#d7dbe2",
    text="#1b2230",
    muted="#626c7c",
    accent="#2563c9",
    accent_wash="#dfeafc",
    on_accent="#ffffff",
    good="#17795a",
    warning="#a15c00",
    error="#bd2c2c",
    points="#4a6f9f",
    selected="#e8730c",
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6b6b6b"),
)
DARK = Colours(
    window="#191c22",
    surface="#21252d",
    raised="#2e333e",
    border="#3a404c",
    text="#e5e8ee",
    muted="#9aa3b2",
    accent="#6ea4f8",
    accent_wash="#2a3c59",
    on_accent="#10151d",
    good="#5cc9a0",
    warning="#eab35a",
    error="#f38a85",
    points="#8badd9",
    selected="#ffa23e",
    series=("#56b4e9", "#e69f00", "#2fc59b", "#e08fbd", "#f0e442", "#f07a3a", "#b8b8b8"),
)

"""Figures as data: marks in the units of their axes, which any renderer can draw."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from core.arrays import Floats, Ints
    from core.report.controls import Action

Colour = Literal["data", "fit", "guide", "alert"] | int
"""What a mark stands for, or the number of its series. The renderer owns the actual colours."""


@dataclass(frozen=True, eq=False)
class Groups:
    """Colours points by series, with a legend. Code -1 has no series."""

    title: str
    codes: Ints
    names: Sequence[str]


@dataclass(frozen=True, eq=False)
class Points:
    """Points with a NaN coordinate are not drawn. With `rows`, they can be hovered and selected."""

    x: Floats
    y: Floats
    rows: Ints | None = None
    colour: Colour = "data"
    shape: Literal["dot", "stem", "cross"] = "dot"  # a stem rises from y = 0
    groups: Groups | None = None
    units: Groups | None = None  # the rows of one share a place, and are hovered and chosen as one
    labelled: Sequence[int] = ()  # positions in x and y that show their row's number
    name: str = ""  # marks with a name are listed in the legend
    decimal_comma: bool = False


@dataclass(frozen=True, eq=False)
class Line:
    x: Floats
    y: Floats
    colour: Colour = "fit"
    dashed: bool = False
    name: str = ""
    sets_range: bool = True  # contours and guides should not widen the view


@dataclass(frozen=True, eq=False)
class Band:
    x: Floats
    low: Floats
    high: Floats
    colour: Colour = "fit"
    name: str = ""


@dataclass(frozen=True, eq=False)
class Rule:
    """A guide across the whole plot where the given axis has this value."""

    axis: Literal["x", "y"]
    value: float
    label: str = ""
    colour: Colour = "guide"
    dragged: Callable[[float], Action] | None = None  # called as the user drags it


@dataclass(frozen=True, eq=False)
class Bars:
    """Bars placed along one axis, each reaching from `start` to `end` on the other."""

    positions: Floats
    end: Floats
    start: Floats | float = 0.0
    width: float = 0.7
    along: Literal["x", "y"] = "x"
    colour: Colour = "data"
    texts: Sequence[str] = ()  # written at the ends
    name: str = ""


@dataclass(frozen=True, eq=False)
class Intervals:
    """Estimates with whiskers, placed along one axis."""

    positions: Floats
    estimate: Floats
    low: Floats
    high: Floats
    along: Literal["x", "y"] = "x"
    colour: Colour = "data"
    name: str = ""


@dataclass(frozen=True, eq=False)
class Tiles:
    """A heat map of values from -1 to 1. Cell [i, j] is centred on x = j, y = i; NaN is blank."""

    values: Floats
    texts: Sequence[Sequence[str]] = ()
    chosen: tuple[int, int] | None = None
    clicked: Callable[[int, int], Action | None] | None = None


Mark = Points | Line | Band | Rule | Bars | Intervals | Tiles


@dataclass(frozen=True)
class Axis:
    label: str = ""
    categories: Sequence[str] = ()  # tick i names position i; on a y axis they read downwards
    scale: Literal["linear", "log", "date"] = "linear"  # dates are days since 1970
    limits: tuple[float, float] | None = None
    decimal_comma: bool = False


@dataclass(frozen=True, eq=False)
class Figure:
    """Figures that follow each other in a report are laid out as a grid."""

    name: str
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    help: str = ""  # how to read it
    absent: str = ""  # why there is nothing to draw
    size: Literal["small", "half", "full"] = "half"  # small ones make a square matrix

"""Where things are in the grid. It scrolls by whole cells, so only columns in view are measured."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QAbstractScrollArea

from core.data.cells import cell_texts
from core.data.dataset import Column, Kind
from core.data.digits import ELLIPSIS, Digits
from gui.panes.data.sheet import HEADING, Place, Sheet
from gui.theme import GAP, scaled

ROW_NUMBERS = -1  # the column at the left edge
ICON = 14
SORT_BUTTON = 20
_GRIP = 4
_NARROWEST, _USUAL, _WIDEST = 40, 92, 260
_WIDEST_FOR_NAME = 200
_SAMPLE = 100


@dataclass(frozen=True)
class Look:
    width: int
    digits: Digits = Digits()  # noqa: RUF009
    fraction_width: int = 0


class Span(NamedTuple):
    column: int
    left: int
    width: int


class Geometry:
    def __init__(self, area: QAbstractScrollArea, sheet: Sheet) -> None:
        self._area = area
        self._sheet = sheet
        self._looks = WeakKeyDictionary[Column, Look]()
        self.dragged_widths: dict[str, int] = {}

    @property
    def metrics(self) -> QFontMetrics:
        return self._area.fontMetrics()

    @property
    def line_height(self) -> int:
        return self.metrics.height() + 7

    @property
    def heading_height(self) -> int:
        return self.line_height + 4

    @property
    def gutter(self) -> int:
        widest = re.sub(r"\d", "0", f"{self._sheet.row_count:03,}")
        return self.metrics.horizontalAdvance(widest) + 2 * GAP + 4

    @property
    def top(self) -> int:
        return self._area.verticalScrollBar().value()

    @property
    def page(self) -> int:
        """How many lines are wholly in view."""
        return max(1, (self._area.viewport().height() - self.heading_height) // self.line_height)

    def measure_again(self) -> None:
        self._looks.clear()

    def look(self, position: int) -> Look:
        if (column := self._sheet.column(position)) is None:
            return Look(scaled(_USUAL))
        if column not in self._looks:
            self._looks[column] = _measure(column, self.metrics)
        return self._looks[column]

    def width(self, position: int) -> int:
        names = self._sheet.names
        dragged = self.dragged_widths.get(names[position]) if position < len(names) else None
        return dragged or self.look(position).width

    def resize(self, position: int, width: int) -> None:
        room = self._area.viewport().width() - self.gutter
        self.dragged_widths[self._sheet.names[position]] = max(_NARROWEST, min(width, room))

    def spans(self) -> list[Span]:
        """The columns in view."""
        spans, left, right = [], self.gutter, self._area.viewport().width()
        for position in range(
            self._area.horizontalScrollBar().value(), self._sheet.last.column + 1
        ):
            spans.append(Span(position, left, self.width(position)))
            left += spans[-1].width
            if left >= right:
                break
        return spans

    def first_that_shows(self, position: int) -> int:
        """The leftmost column from which this one is still wholly in view."""
        room = self._area.viewport().width() - self.gutter - self.width(position)
        while position and (room := room - self.width(position - 1)) >= 0:
            position -= 1
        return position

    def rect(self, place: Place) -> QRect:
        """Empty for a column that is out of view."""
        span = next((span for span in self.spans() if span.column == place.column), None)
        if span is None:
            return QRect()
        if place.line == HEADING:
            return QRect(span.left, 0, span.width, self.heading_height)
        offset = min(max(place.line - self.top, -9), self.page + 9)  # pixels have only 32 bits
        y = self.heading_height + offset * self.line_height
        return QRect(span.left, y, span.width, self.line_height)

    def place_at(self, point: QPoint) -> Place:
        """May lie beyond the last line or column."""
        below = point.y() - self.heading_height
        line = HEADING if below < 0 else self.top + below // self.line_height
        if point.x() < self.gutter:
            return Place(line, ROW_NUMBERS)
        spans = self.spans()
        beyond = spans[-1].column + 1 if spans else 0
        return Place(line, next((s.column for s in spans if point.x() < s.left + s.width), beyond))

    def grip_at(self, point: QPoint) -> Span | None:
        """The column whose width a drag from here would change."""
        if point.y() >= self.heading_height:
            return None
        named = (span for span in self.spans() if span.column < len(self._sheet.names))
        return next((s for s in named if abs(s.left + s.width - point.x()) <= _GRIP), None)

    def on_sort_button(self, point: QPoint) -> bool:
        place = self.place_at(point)
        if place.line != HEADING or place.column < 0 or not self._sheet.column(place.column):
            return False
        return point.x() > self.rect(place).right() - scaled(SORT_BUTTON)


def _measure(column: Column, metrics: QFontMetrics) -> Look:
    advance, count = metrics.horizontalAdvance, len(column.values)
    special = [*list(column.originals)[-_SAMPLE:], *list(column.stray)[:_SAMPLE]]
    spread = np.linspace(0, count - 1, min(count, _SAMPLE))
    rows = np.concatenate([np.arange(min(count, 30)), spread, special]).astype(np.intp)
    heading = min(
        advance(column.name[:100]) + scaled(ICON + SORT_BUTTON) + 2 * GAP, scaled(_WIDEST_FOR_NAME)
    )
    digits, fraction = Digits(), 0
    content = advance(max(cell_texts(column, rows), key=len, default="")[:100]) + GAP
    if column.kind is Kind.NUMERIC and column.missing_count < count:
        extremes = [np.fmin.reduce(column.values), np.fmax.reduce(column.values)]
        sample = [value for value in [*column.values[rows].tolist(), *extremes] if value == value]
        digits = Digits.of(sample)
        wholes, fractions = zip(*map(digits.parts, sample), strict=True)
        fraction = advance(max(fractions, key=len).rstrip(ELLIPSIS) + ELLIPSIS * digits.cut)
        stray = max((column.stray.get(row, "") for row in special), key=len, default="")
        content = max(advance(max(wholes, key=len)) + fraction + 4, min(advance(stray[:30]), 120))
    return Look(
        min(max(heading, content + 2 * GAP, scaled(_USUAL)), scaled(_WIDEST)), digits, fraction
    )

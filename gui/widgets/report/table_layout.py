"""Where a table's columns go. Only a sample is measured, so any number of rows costs the same."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import accumulate

import numpy as np
from PySide6.QtGui import QFontMetrics

from core.cache import remembered
from core.report.blocks import Field, Format, Table
from core.report.formatting import FieldFormat, table_notes
from gui.theme import scaled

PADDING = 8
_SAMPLE = 150
_MEASURED = 4  # digits are equally wide, so only the longest numbers matter
_WIDEST_GAP = 28
_MOST_SQUEEZE = 6  # of each gap, to spare a table its scroll bar
_NARROWEST_TEXT = 150
_WIDEST_HEADING = 130


@dataclass(frozen=True)
class FieldSketch:
    field: Field
    format: FieldFormat
    samples: frozenset[str]


@dataclass(frozen=True)
class Sketch:
    fields: Sequence[FieldSketch]
    notes: Sequence[str]


@remembered
def sketch(table: Table) -> Sketch:
    """All that has to look at every row. The job that makes a report calls it in advance."""
    return Sketch([_sketch(field) for field in table.shown_fields], table_notes(table))


def _sketch(field: Field) -> FieldSketch:
    cells, format = field.cells, FieldFormat.of(field)
    sample = [*cells[:_SAMPLE], *cells[:: max(1, len(cells) // _SAMPLE)]]
    if len(cells) > _SAMPLE and isinstance(cells, np.ndarray) and cells.dtype.kind in "fiu":
        sample += [np.fmin.reduce(cells), np.fmax.reduce(cells)]
    elif len(cells) > _SAMPLE:
        numbers = [cell for cell in cells if isinstance(cell, int | float)]
        sample += [min(numbers, default=None), max(numbers, default=None)]
        sample += [max((cell for cell in cells if isinstance(cell, str)), key=len, default=None)]
    texts = set(map(format.text, sample))
    by_whole = nlargest(_MEASURED, texts, key=lambda text: len(format.whole_part(text)))
    by_fraction = nlargest(
        _MEASURED, texts, key=lambda text: len(text) - len(format.whole_part(text))
    )
    longest = texts if field.format is Format.TEXT else {*by_whole, *by_fraction}
    return FieldSketch(field, format, frozenset(longest))


@dataclass
class ColumnPlace:
    field: Field
    format: FieldFormat
    width: int  # of its content
    fraction: int  # how far left of the right edge the decimal points stand
    left: int = 0

    @property
    def is_text(self) -> bool:
        return self.field.format is Format.TEXT

    @property
    def right(self) -> int:
        return self.left + self.width


def measure_columns(table: Table, body: QFontMetrics, heading: QFontMetrics) -> list[ColumnPlace]:
    return [_measured(field, body, heading) for field in sketch(table).fields]


def widest(columns: Sequence[ColumnPlace]) -> int:
    """The most room that the columns can use."""
    return sum(column.width + 2 * PADDING + _WIDEST_GAP for column in columns) - _WIDEST_GAP


def place_columns(measured: Sequence[ColumnPlace], room: int) -> list[ColumnPlace]:
    """Spreads the columns over `room`. Text is cut short before any number is pushed out."""
    columns = [replace(column) for column in measured]
    spare = room - sum(column.width + 2 * PADDING for column in columns)
    texts = sorted((column for column in columns if column.is_text), key=lambda c: c.width)
    budget = spare + sum(column.width for column in texts)
    lacking = sum(min(column.width, scaled(_NARROWEST_TEXT)) for column in texts) - budget
    scrolls_anyway = lacking > _MOST_SQUEEZE * (len(columns) - 1)
    squeeze = 0 if scrolls_anyway or lacking <= 0 else math.ceil(lacking / (len(columns) - 1))
    least = max(room // 3, scaled(_NARROWEST_TEXT)) if scrolls_anyway else scaled(_NARROWEST_TEXT)
    if scrolls_anyway:
        columns = _with_p_beside_the_ratios(columns)
    for done, column in enumerate(texts):
        column.width = min(column.width, max(budget // (len(texts) - done), least))
        budget -= column.width
    gap = 2 * PADDING - squeeze + min(max(budget, 0) // max(len(columns) - 1, 1), _WIDEST_GAP)
    lefts = accumulate((column.width + gap for column in columns), initial=PADDING)
    for column, left in zip(columns, lefts, strict=False):
        column.left = left
    return columns


def _with_p_beside_the_ratios(columns: list[ColumnPlace]) -> list[ColumnPlace]:
    """So that what scrolls out of sight is the working, and not the answer."""
    formats = [column.field.format for column in columns]
    if Format.RATIO in formats and formats[-1] is Format.P_VALUE:
        after = len(formats) - formats[::-1].index(Format.RATIO)
        return [*columns[:after], columns[-1], *columns[after:-1]]
    return columns


def _measured(sketched: FieldSketch, body: QFontMetrics, heading: QFontMetrics) -> ColumnPlace:
    field, width = sketched.field, body.horizontalAdvance
    if field.format is Format.TEXT:
        whole, fraction = max(map(width, sketched.samples), default=0), 0
    else:
        parts = [
            (width(sketched.format.whole_part(text)), width(text)) for text in sketched.samples
        ]
        whole = max((left for left, _ in parts), default=0)
        fraction = max((full - left for left, full in parts), default=0)
    title = min(heading.horizontalAdvance(field.heading), scaled(_WIDEST_HEADING))
    return ColumnPlace(field, sketched.format, max(whole + fraction, title) + 2, fraction)

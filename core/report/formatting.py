"""How numbers are written, on screen and in every export."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.report.blocks import Absent, Cell, Field, Format, Table

ABSENT = "–"
MINUS = "−"
DIGITS = 4
SMALLEST_P = 0.001
_MOST_DECIMALS = 6
_LARGEST_PLAIN = 1e12
_FIXED_DECIMALS = {
    Format.COUNT: 0,
    Format.STATISTIC: 2,
    Format.PROPORTION: 3,
    Format.PERCENT: 1,
    Format.P_VALUE: 3,
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class FieldFormat:
    """The decimals that a column's numbers share, so that their points line up."""

    format: Format
    decimals: int

    @classmethod
    def of(cls, field: Field) -> "FieldFormat":
        if field.format is Format.NUMBER:
            sample = field.cells[:: max(1, len(field.cells) // 200)]
            return cls(field.format, _shared_decimals(sample))
        return cls(field.format, _FIXED_DECIMALS.get(field.format, 0))

    def decimals_for(self, value: float) -> int | None:
        """More than the shared decimals where those would hide a value; None for powers of ten."""
        if abs(value) >= _LARGEST_PLAIN:
            return None
        if self.format is Format.COUNT and value != round(value):
            return 1
        if self.format is not Format.NUMBER or value == 0:
            return self.decimals
        needed = max(self.decimals, _decimals_showing(value, 2))
        return needed if needed <= _MOST_DECIMALS else None

    def text(self, cell: Cell) -> str:
        if cell is None or isinstance(cell, str):
            return cell or ""
        if isinstance(cell, Absent) or not math.isfinite(cell):
            return ABSENT
        if self.format is Format.P_VALUE and cell < SMALLEST_P:
            return f"< {SMALLEST_P}"
        if self.format is Format.PERCENT:
            return _plain(100 * cell, self.decimals) + "%"
        decimals = self.decimals_for(cell)
        return _power_of_ten(cell) if decimals is None else _plain(cell, decimals)


def cell_texts(field: Field) -> list[str]:
    text = FieldFormat.of(field).text
    return [text(cell) for cell in field.cells]


def why_absent(field: Field, cell: Cell) -> str:
    """The reason that a cell shows no number, or nothing if it shows one."""
    if isinstance(cell, Absent):
        return cell.reason
    return field.absent if isinstance(cell, float) and not math.isfinite(cell) else ""


def table_notes(table: Table) -> list[str]:
    """The table's own notes, then the reason for each kind of gap in it."""
    reasons: list[str] = []
    for field in table.shown_fields:
        if isinstance(field.cells, np.ndarray) and field.cells.dtype.kind == "f":
            reasons.append("" if np.isfinite(field.cells).all() else field.absent)
        elif not isinstance(field.cells, np.ndarray):
            reasons.extend(why_absent(field, cell) for cell in field.cells)
    return [*table.notes, *(f"{ABSENT} {reason}" for reason in dict.fromkeys(reasons) if reason)]


def number(value: float, digits: int = DIGITS) -> str:
    """A number within a sentence: so many significant digits, and no trailing zeros."""
    if value == 0 or not math.isfinite(value):
        return "0" if value == 0 else ABSENT
    if not 10.0**-_MOST_DECIMALS <= abs(value) < _LARGEST_PLAIN:
        return _power_of_ten(value)
    text = _plain(value, _decimals_showing(value, digits))
    return text.rstrip("0").rstrip(".") if "." in text else text


def fixed(value: float, format: Format) -> str:
    """A statistic, proportion or percentage within a sentence, as a table would show it."""
    return FieldFormat(format, _FIXED_DECIMALS[format]).text(value)


def p_value(value: float) -> str:
    text = fixed(value, Format.P_VALUE)
    return f"p {text}" if value < SMALLEST_P else f"p = {text}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], most: int = 5) -> str:
    """As in "a, b and c", or "a, b, c, d, e and 7 more"."""
    names = list(items)
    if len(names) > most:
        names[most:] = [f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def quoted(names: Iterable[str]) -> str:
    return listed(f"“{name}”" for name in names)


def row_list(positions: Iterable[int], count: int) -> str:
    """As in "rows 3, 8 and 9", from the first few positions of `count`."""
    shown = [f"{position + 1}" for position, _ in zip(positions, range(5), strict=False)]
    more = [f"{count - len(shown):,} more"] if count > len(shown) else []
    return f"{'row' if count == 1 else 'rows'} {listed([*shown, *more], most=6)}"


def _decimals_showing(value: float, digits: int) -> int:
    return max(0, digits - 1 - math.floor(math.log10(abs(value))))


def _shared_decimals(cells: Iterable[Cell]) -> int:
    sizes = sorted(
        abs(cell) for cell in cells if isinstance(cell, int | float) and 0 < abs(cell) < math.inf
    )
    return min(DIGITS, _decimals_showing(sizes[(len(sizes) - 1) // 2], DIGITS)) if sizes else 0


def _plain(value: float, decimals: int) -> str:
    return f"{value:z,.{decimals}f}".replace("-", MINUS)


def _power_of_ten(value: float) -> str:
    mantissa, exponent = f"{value:.2e}".split("e")
    return f"{mantissa.replace('-', MINUS)} × 10{str(int(exponent)).translate(_SUPERSCRIPTS)}"

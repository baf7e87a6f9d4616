"""How numbers are written, on screen and in every export."""

import dataclasses
import math
import re
from collections.abc import Collection, Iterable

import numpy as np

from core.report.blocks import Absent, Cell, Field, Format, Share, Table
from core.report.stars import stars
from core.report.style import Style, current_style

ABSENT = "–"
MINUS = "−"
SMALLEST_P = 0.001
LARGEST_P = 0.9995  # which would be rounded to 1
_SMALLEST_EXACT_P = 1e-300  # below this a p-value has underflowed
_LARGE_RATIO = 1000  # as an intercept's often is: its decimals would only widen the column
_FEW_DECIMALS, _MOST_DECIMALS = 2, 6
_NOISE = 1e-7  # a share or a correlation below this is zero but for rounding
_LARGEST_PLAIN = 1e12
_IN_UNITS = (Format.NUMBER, Format.RATIO)
_FIXED_DECIMALS = {
    Format.COUNT: 0,
    Format.STATISTIC: 2,
    Format.PROPORTION: 3,
    Format.PERCENT: 1,
    Format.P_VALUE: 3,
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_COMMA = str.maketrans(".,", ",\N{NBSP}")


@dataclasses.dataclass(frozen=True)
class FieldFormat:
    """The decimals that a column's numbers share, so that their points line up."""

    format: Format
    decimals: int
    style: Style = dataclasses.field(default_factory=current_style)
    mixed: bool = False  # the decimals suit the middle of a column, and not each of its numbers

    @classmethod
    def of(cls, field: Field) -> "FieldFormat":
        style = field.style or current_style()
        if field.format in _IN_UNITS:
            cells = (field.decimals_of or field).cells
            sample = cells[:: max(1, len(cells) // 200)]
            return cls(field.format, _shared_decimals(sample, style), style, mixed=True)
        return cls(field.format, _fixed_decimals(field.format, style), style)

    def decimals_for(self, value: float) -> int | None:
        """More than the shared decimals where those would hide a value; None for powers of ten."""
        if abs(value) >= _LARGEST_PLAIN:
            return None
        if self.format is Format.COUNT and value != round(value):
            return 1
        if self.format is Format.P_VALUE and self.least_p < value < SMALLEST_P:
            return None
        if self.format is Format.PROPORTION and _NOISE <= abs(value) < 0.5 / 10**self.decimals:
            return _decimals_showing(value, 1)
        if self.format not in _IN_UNITS or value == 0:
            return self.decimals
        if self.format is Format.RATIO and value >= _LARGE_RATIO and not self.style.fixed:
            return 0
        needed = max(self.decimals, _decimals_showing(value, 2))
        if self.decimals < _FEW_DECIMALS and self.mixed:  # 11.40 among thousands is not 11
            needed = max(needed, min(_FEW_DECIMALS, _decimals_showing(value, self.style.digits)))
        if self.format is Format.RATIO and abs(value - 1) >= 10**-_MOST_DECIMALS:
            needed = max(needed, _decimals_showing(value - 1, 1))
        return needed if needed <= max(_MOST_DECIMALS, self.decimals) else None

    @property
    def least_p(self) -> float:
        return SMALLEST_P if self.style.p_values == "threshold" else _SMALLEST_EXACT_P

    def drops_zero(self, value: float) -> bool:
        bounded = self.format in (Format.P_VALUE, Format.PROPORTION) or isinstance(value, Share)
        return bounded and not self.style.leading_zero

    def stars(self, value: float) -> str:
        return stars(value) if self.format is Format.P_VALUE and self.style.stars == "all" else ""

    def text(self, cell: Cell) -> str:
        if cell is None or isinstance(cell, str):
            return cell or ""
        if isinstance(cell, Absent) or not math.isfinite(cell):
            return ABSENT
        if self.format is Format.TEXT and cell == int(cell):  # such as an account's number
            return str(int(cell))
        return self.digits(cell) + self.stars(cell)

    def digits(self, value: float) -> str:
        text = self._with_point(value)
        if self.drops_zero(value):
            text = re.sub(r"(?<![\d,])0\.", ".", text)
        return with_decimal_comma(text) if self.style.decimal_comma else text

    def whole_part(self, text: str) -> str:
        """What stands left of the decimal mark, or of where it would be."""
        return text.partition("," if self.style.decimal_comma else ".")[0].rstrip("%*)]")

    def _with_point(self, value: float) -> str:
        if self.format is Format.P_VALUE and value < self.least_p:
            return f"< {SMALLEST_P}" if self.least_p == SMALLEST_P else "< 10⁻³⁰⁰"
        if self.format is Format.P_VALUE and value >= LARGEST_P and self.drops_zero(value):
            return "> 0.999"  # as APA has it
        if self.format is Format.PERCENT:
            return _plain(100 * value, self.decimals) + "%"
        decimals = self.decimals_for(value)
        return _power_of_ten(value) if decimals is None else _plain(value, decimals)


def with_decimal_comma(number: str) -> str:
    """Thousands are then parted by a space, which no reader takes for a decimal mark."""
    return number.translate(_COMMA)


def field_texts(field: Field) -> list[str]:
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


def number(value: float, digits: int | None = None) -> str:
    """A number within a sentence: so many significant digits, and no trailing zeros."""
    if value == 0 or not math.isfinite(value):
        return "0" if value == 0 else ABSENT
    style = current_style()
    text = _in_a_sentence(value, digits, style)
    return with_decimal_comma(text) if style.decimal_comma else text


def apart(first: float, second: float, digits: int | None = None) -> tuple[str, str]:
    """Two numbers within a sentence, with more digits if they would else read as the same."""
    for more in (digits, *range(3, 13)):
        if number(first, more) != number(second, more):
            return number(first, more), number(second, more)
    return number(first, digits), number(second, digits)


def _in_a_sentence(value: float, digits: int | None, style: Style) -> str:
    if not 10.0**-_MOST_DECIMALS <= abs(value) < _LARGEST_PLAIN:
        return _power_of_ten(value)
    decimals = _decimals_showing(value, digits or max(style.digits, 3))  # 97.5% needs three
    if style.fixed and not digits:
        decimals = max(style.digits, _decimals_showing(value, 2))
    text = _plain(value, decimals)
    return text.rstrip("0").rstrip(".") if "." in text else text


def fixed(value: float, format: Format) -> str:
    """A statistic, proportion or percentage within a sentence, as a table would show it."""
    return FieldFormat(format, _fixed_decimals(format, current_style())).text(value).rstrip("*")


def percent(level: float) -> str:
    return f"{number(100 * level)}%"


def p_value(value: float) -> str:
    text = fixed(value, Format.P_VALUE)
    return f"p {text}" if text[0] in "<>" else f"p = {text}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], most: int = 5) -> str:
    """As in "a, b and c", or "a, b, c, d, e and 7 more"."""
    names = list(items)
    if len(names) > most:
        names[most:] = [f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def paragraph(*sentences: str) -> str:
    """Those that are not empty, one after another."""
    return " ".join(filter(None, sentences))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the case of the user's names alone."""
    return text[:1].upper() + text[1:]


def cut_short(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def quoted(names: Iterable[str]) -> str:
    return listed(f"“{name}”" for name in names)


def row_list(positions: Collection[int], count: int | None = None) -> str:
    """As in "rows 3, 8 and 9". `count` is for when the positions are only the first few."""
    count = len(positions) if count is None else count
    shown = [f"{position + 1}" for position, _ in zip(positions, range(5), strict=False)]
    more = [f"{count - len(shown):,} more"] if count > len(shown) else []
    return f"{'row' if count == 1 else 'rows'} {listed([*shown, *more], most=6)}"


def _decimals_showing(value: float, digits: int) -> int:
    return max(0, digits - 1 - math.floor(math.log10(abs(value))))


def _fixed_decimals(format: Format, style: Style) -> int:
    if style.fixed and format in (Format.STATISTIC, Format.PROPORTION):
        return style.digits
    return _FIXED_DECIMALS.get(format, 0)


def _shared_decimals(cells: Iterable[Cell], style: Style) -> int:
    if style.fixed:
        return style.digits
    sizes = sorted(
        abs(cell) for cell in cells if isinstance(cell, int | float) and 0 < abs(cell) < math.inf
    )
    digits = style.digits
    return min(digits, _decimals_showing(sizes[(len(sizes) - 1) // 2], digits)) if sizes else 0


def _plain(value: float, decimals: int) -> str:
    return f"{value:z,.{decimals}f}".replace("-", MINUS)


def _power_of_ten(value: float) -> str:
    mantissa, exponent = f"{value:.2e}".split("e")
    return f"{mantissa.replace('-', MINUS)} × 10{str(int(exponent)).translate(_SUPERSCRIPTS)}"

"""How the grid writes numbers. It never rounds: digits that do not fit give way to an ellipsis."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from core.report.formatting import MINUS

ELLIPSIS = "…"
_MOST_DECIMALS = 9  # any more were computed, and not measured
_DIGITS_BEFORE_CUT = 5
_SMALLEST_PLAIN, _LARGEST_PLAIN = 1e-6, 1e15


@dataclass(frozen=True)
class Digits:
    """The decimals that a column's numbers share, so that their points line up."""

    decimals: int = 0
    cut: bool = False  # whether its numbers tend to have more

    @classmethod
    def of(cls, sample: Iterable[float]) -> "Digits":
        sizes = sorted(abs(value) for value in sample if _is_plain(value))
        needed = max((len(_split(size)[1]) for size in sizes), default=0)
        if needed <= _MOST_DECIMALS:
            return cls(needed)
        decimals = _DIGITS_BEFORE_CUT - 1 - math.floor(math.log10(sizes[len(sizes) // 2]))
        return cls(min(max(decimals, 2), needed), cut=True)

    def parts(self, value: float) -> tuple[str, str]:
        """The text before the decimal point, and the text from the point on."""
        sign = MINUS if value < 0 else ""
        size = abs(value)
        if math.isinf(size):
            return f"{sign}∞", ""
        if size and not _is_plain(size):
            mantissa, power = f"{size:.14e}".split("e")
            whole, fraction = mantissa.rstrip("0").split(".")
            tail = f"{_cut(fraction, 3)}e{int(power)}".replace("-", MINUS)
            return sign + whole, tail
        whole, fraction = _split(size)
        room = self.decimals if self.cut else _MOST_DECIMALS
        if whole == "0":  # a small number must not pass for zero
            room = max(room, len(fraction) - len(fraction.lstrip("0")) + 1)
        return sign + whole, _cut(fraction.ljust(self.decimals, "0"), room)


def _is_plain(value: float) -> bool:
    return _SMALLEST_PLAIN <= abs(value) < _LARGEST_PLAIN


def _split(size: float) -> tuple[str, str]:
    """Fifteen digits are all that was ever typed; later ones are noise, as in 0.1 + 0.2."""
    text = f"{size:.15g}"
    whole, _, fraction = (f"{Decimal(text):f}" if "e" in text else text).partition(".")
    return whole, fraction


def _cut(fraction: str, room: int) -> str:
    return f".{fraction[:room]}{ELLIPSIS if len(fraction) > room else ''}" if fraction else ""

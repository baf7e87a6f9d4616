"""Cells that are written their own way, as "1.20**" or "[0.9, 1.5]", and keep their numbers."""

from dataclasses import dataclass, replace
from typing import Self

from core.report.formatting import FieldFormat
from core.report.style import Style


@dataclass(frozen=True)
class Part:
    value: float
    format: FieldFormat
    before: str = ""
    after: str = ""

    @property
    def text(self) -> str:
        return self.before + self.format.text(self.value) + self.after

    def styled(self, style: Style) -> Self:
        after = self.after.rstrip("*") if style.stars == "none" else self.after
        after = after.replace(",", ";") if style.decimal_comma else after
        return replace(self, format=replace(self.format, style=style), after=after)


class Numeral(str):
    """Text for whoever reads it, and numbers for a spreadsheet."""

    parts: tuple[Part, ...]

    @classmethod
    def of(cls, *parts: Part) -> Self:
        numeral = cls(" ".join(part.text for part in parts))
        numeral.parts = parts
        return numeral

    @classmethod
    def interval(cls, low: float, high: float, format: FieldFormat) -> Self:
        return cls.of(Part(low, format, "[", ","), Part(high, format, after="]"))

    def styled(self, style: Style) -> Self:
        return self.of(*(part.styled(style) for part in self.parts))

"""What the formats that end up in a spreadsheet share."""

from dataclasses import replace
from itertools import zip_longest

from core.report.blocks import Field, Format, Table
from core.report.formatting import LARGEST_P, FieldFormat
from core.report.numerals import Numeral, Part


def sheet_fields(table: Table) -> list[Field]:
    """With one number to a cell, so that a column that has intervals becomes two."""
    return [column for field in table.shown_fields for column in _spread(field)]


def _spread(field: Field) -> list[Field]:
    cells = field.cells
    if not isinstance(cells, list) or not any(isinstance(cell, Numeral) for cell in cells):
        return [field]
    rows = [list(map(Numeral.of, c.parts)) if isinstance(c, Numeral) else [c] for c in cells]
    return [
        replace(field, heading="" if place else field.heading, cells=column, format=Format.NUMBER)
        for place, column in enumerate(zip_longest(*rows))
    ]


def part_code(part: Part) -> str:
    """A bracket goes before the minus sign only if negative numbers have a format of their own."""
    code = display_code(part.format, part.value)
    before, after = (f'"{text}"' if text else "" for text in (part.before.strip(), part.after))
    return f"{before}{code}{after};{before}-{code}{after}" if before else code + after


def display_code(style: FieldFormat, value: float) -> str:
    """The number format that shows the value as the screen does, in the reader's decimal mark."""
    decimals, stars = style.decimals_for(value), style.stars(value)
    after = f'"{stars}"' if stars else ""
    if decimals is None:
        return f"0.00E+00{after}"
    plain = f"{'#' if style.drops_zero(value) else '#,##0'}.{'0' * decimals}".rstrip(".") + after
    if style.format is Format.P_VALUE:
        largest = f'[>={LARGEST_P}]"{style.digits(1.0)}";' if style.drops_zero(value) else ""
        return f'[<{style.least_p:G}]"{style.digits(0.0)}{stars}";{largest}{plain}'
    return f"{plain}%" if style.format is Format.PERCENT else plain

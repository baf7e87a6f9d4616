"""What the formats that end up in a spreadsheet share."""

import re

from core.report.blocks import Format
from core.report.formatting import FieldFormat

_RUNNABLE = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def inert(text: str) -> str:
    """Text that a spreadsheet would run as a formula, behind the apostrophe that stops it."""
    return f"'{text}" if _RUNNABLE.match(text) and not _NUMBER.fullmatch(text) else text


def display_code(style: FieldFormat, value: float) -> str:
    """The number format that shows the value as the screen does, in the reader's decimal mark."""
    decimals, stars = style.decimals_for(value), style.stars(value)
    after = f'"{stars}"' if stars else ""
    if decimals is None:
        return f"0.00E+00{after}"
    plain = f"{'#' if style.drops_zero else '#,##0'}.{'0' * decimals}".rstrip(".") + after
    if style.format is Format.P_VALUE:
        return f'[<{style.least_p:G}]"{style.digits(0.0)}{stars}";{plain}'
    return f"{plain}%" if style.format is Format.PERCENT else plain

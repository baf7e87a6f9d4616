"""What the formats that end up in a spreadsheet share."""

import re

from core.report.blocks import Format
from core.report.formatting import SMALLEST_P, FieldFormat

_RUNNABLE = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def inert(text: str) -> str:
    """Text that a spreadsheet would run as a formula, behind the apostrophe that stops it."""
    return f"'{text}" if _RUNNABLE.match(text) and not _NUMBER.fullmatch(text) else text


def display_code(style: FieldFormat, value: float) -> str:
    """The spreadsheet number format that shows the value as the screen does."""
    decimals = style.decimals_for(value)
    if decimals is None:
        return "0.00E+00"
    plain = f"#,##0.{'0' * decimals}".rstrip(".")
    if style.format is Format.P_VALUE:
        return f'[<{SMALLEST_P}]"< {SMALLEST_P}";{plain}'
    return f"{plain}%" if style.format is Format.PERCENT else plain

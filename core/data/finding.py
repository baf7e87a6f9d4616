"""Which cells hold what the user is looking for."""

import re
from contextlib import suppress
from decimal import Decimal

import numpy as np

from core.arrays import Mask
from core.data.dataset import Column, Kind

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.ASCII | re.IGNORECASE)
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d( \d\d(:\d\d){0,2})?)?)?", re.ASCII)


def cells_with(column: Column, text: str) -> Mask:
    """Words by any part, in either case; numbers and dates as far as they are typed."""
    found = np.zeros(len(column.values), dtype=np.bool_)
    if column.has_levels and len(column.levels):
        levels = column.levels.str.contains(text, case=False, regex=False)
        found = np.append(levels, False)[column.values]  # a missing cell's code is -1
    elif column.kind is Kind.DATE and _DATE.fullmatch(text):
        with suppress(ValueError):  # a thirteenth month
            period = np.datetime64(text)
            found = column.values.astype(period.dtype) == period
    elif column.kind is Kind.NUMERIC and _NUMBER.fullmatch(number := text.replace("−", "-")):
        found = _starting_with(column, number)
    lowered = text.lower()
    found[[row for row, stray in column.stray.items() if lowered in stray.lower()]] = True
    return found


def _starting_with(column: Column, text: str) -> Mask:
    """3.14 finds 3.14159, as the grid may show no more of it. 3 finds only 3."""
    number = Decimal(text)
    found: Mask = column.values == float(number)
    if "." in text:
        step = Decimal(1).scaleb(int(number.as_tuple().exponent))
        sizes = -column.values if number.is_signed() else column.values
        found |= (sizes >= float(abs(number))) & (sizes < float(abs(number) + step))
    return found

"""A day's length, and where days are counted from."""

import numpy as np
from numpy.typing import NDArray

DAY = np.timedelta64(1, "D")
SECONDS_A_DAY = 86_400
MICROSECONDS_A_DAY = SECONDS_A_DAY * 1e6  # a column of dates holds microseconds

EPOCH = np.datetime64("1970-01-01", "us")  # of formulas and plots
SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "us")

_DATES_AT_A_TIME = 65_536  # since comparing copies them


def coarsest_unit(dates: NDArray[np.datetime64]) -> str:
    """Of days, seconds and microseconds, the first that loses nothing."""
    pieces = np.array_split(dates, 1 + len(dates) // _DATES_AT_A_TIME)

    def keeps(unit: str) -> bool:
        return all(((each.astype(f"M8[{unit}]") == each) | np.isnat(each)).all() for each in pieces)

    return next(filter(keeps, ("D", "s", "us")))

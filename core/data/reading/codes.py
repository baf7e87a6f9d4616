"""Numbers such as -999, which stand for a missing value."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.data.dataset import Column, Kind
from core.data.reading.cancelling import cancellable_map
from core.data.source import CODE_AS_MISSING, ImportOptions
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import counted, quoted

_WHOLE = [sign * (10**digits - 1) for sign in (1, -1) for digits in range(2, 10)]
_NINES = frozenset({*_WHOLE, -99.9, -99.99, -999.9, 999.9, -999.99, -9999.9, 9999.9})
_CODES = _NINES | {code - np.sign(code) * less for code in _WHOLE for less in (1, 2)}
_CODES |= {-1, -9, -77, -88, -777, -888, -8888, 888, 8888, np.inf, -np.inf}
_PRICE = re.compile(r"pri[cxs]|pre[iczç]|cost|kost|fee|amount|betrag|usd|eur|gbp|[$€£]", re.I)
_ENOUGH = 10  # other values, to know their range


def without_codes(
    columns: Sequence[Column], options: ImportOptions
) -> tuple[list[Column], list[Notice]]:
    """Those that plainly are codes become missing, and those that may be are pointed out."""
    results = cancellable_map(lambda column: _judged(column, options), columns)
    cells: dict[str, dict[str, int]] = defaultdict(dict)
    for column, plain, _ in results:
        for code, count in plain.items():
            cells[code][column.name] = count
    notices = [_missing_notice(code, counts, options) for code, counts in cells.items()]
    notices += [_doubt_notice(code, c.name, options) for c, _, doubts in results for code in doubts]
    return [column for column, _, _ in results], notices


def has_plain_codes(columns: Sequence[Column]) -> bool:
    return any(_judged(column, ImportOptions())[1] for column in columns)


def _judged(column: Column, options: ImportOptions) -> tuple[Column, dict[str, int], list[str]]:
    """The column without its plain codes, the count of each, and the doubtful ones."""
    if column.kind is not Kind.NUMERIC or not _ends(column.values) & _CODES:
        return column, {}, []
    kept, values, counts = options.column(column.name).kept, column.values, {}
    for code in () if options.keep_codes else _plain(column):
        if _written(code) not in kept:
            counts[_written(code)] = int(np.count_nonzero(values == code))
            values = np.where(values == code, np.nan, values)
    doubts = [_written(code) for code in _doubtful(values) if _written(code) not in kept]
    return replace(column, values=values) if counts else column, counts, doubts


def _written(code: float) -> str:
    return f"{code:.10g}"


def _ends(values: Floats) -> set[float]:
    return {float(end.reduce(values, initial=np.nan)) for end in (np.fmin, np.fmax)}


def _plain(column: Column) -> Iterator[float]:
    """A row of nines where no measurement would be. Things do cost 999, and shares lose 99%."""
    values = column.values
    coded = np.isin(values, [code for code in _CODES if abs(code) > 90])
    rest = values[np.isfinite(values) & ~coded]
    if len(rest) < _ENOUGH:
        return
    low, high = rest.min(), rest.max()
    for code, count in zip(*np.unique_counts(values[coded]), strict=True):
        striking = count > 1 or abs(code) > 99
        if code < 0:
            plain = (low >= 0 and high > 0) or (striking and low - code > high - low > 0)
        else:
            beyond = code >= 5 * max(high, -low) and high > low
            plain = striking and beyond and not _PRICE.search(column.name)
        if plain and code in _NINES:
            yield code


def _doubtful(values: Floats) -> Iterator[float]:
    ends = _ends(values)
    for code in sorted(ends & _CODES):
        nearby = [other for other in _CODES if other in ends or abs(other - code) <= 2]
        rest = values[np.isfinite(values) & ~np.isin(values, nearby)]
        if len(rest) >= 4:
            low, high = rest.min(), rest.max()
            gap = max(low - code, code - high)
            if gap > high - low > 0 or (code < -90 and low >= 0 and len(rest) >= _ENOUGH):
                yield code


def _missing_notice(code: str, counts: dict[str, int], options: ImportOptions) -> Notice:
    for name in counts:
        options = options.with_column(name, kept=(*options.column(name).kept, code))
    return Notice(
        CODE_AS_MISSING,
        f"{code} lies outside the other values of {quoted(counts)}, so it counts as missing, in "
        f"{counted(sum(counts.values()), 'cell')}.",
        "info",
        [Button("Keep as a number", options)],
    )


def _doubt_notice(code: str, name: str, options: ImportOptions) -> Notice:
    shown = code.replace("inf", "Infinity")
    missing = options.with_column(name, missing=(*options.column(name).missing, code))
    return Notice(
        "missing_code",
        f"{shown} lies far outside the other values of {quoted([name])}, and may mean missing.",
        remedies=[Button("Count as missing", missing)],
    )

"""Which columns lack values, and which lack them together."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
import pandas as pd

from core.arrays import Ints, Mask
from core.data.dataset import Column
from core.progress import checkpoint
from core.report.blocks import Block, Field, Format, Section, Table, Text
from core.report.controls import SelectRows
from core.report.figures import Axis, Bars, Figure
from core.report.formatting import counted, fixed, listed

MOST_PATTERNS = 15
_MOST_BARS = 15
_COLUMNS_TO_A_KEY = 30  # with a code of up to 32 bits, they fill one integer


def missing_values(columns: Sequence[Column], used: Mask) -> Iterator[Block]:
    total = int(np.count_nonzero(used))
    counts = {c: int(np.count_nonzero(c.missing() & used)) for c in columns if c.missing_count}
    gappy = [column for column, count in counts.items() if count]
    if not gappy:
        if total:
            yield Text("No values are missing in these columns.", "caption")
        return
    patterns = _pattern_codes(gappy, used)
    table = _patterns_table(gappy, patterns, total)
    incomplete = np.zeros_like(used)
    for column in gappy:
        incomplete |= column.missing()
    complete = int(np.count_nonzero(used & ~incomplete))
    gappy.sort(key=lambda column: -counts[column])
    yield Text(
        f"{complete:,} of {counted(total, 'row')} ({fixed(complete / total, Format.PERCENT)}) "
        f"{'is' if complete == 1 else 'are'} complete. Values are missing in "
        f"{listed(column.name for column in gappy)}."
    )
    worst = {column.name: counts[column] for column in gappy[:_MOST_BARS]}
    yield Section("Pattern of missing values", [table, _shares_figure(worst, total)])


def _pattern_codes(columns: Sequence[Column], used: Mask) -> Ints:
    """Rows that lack the same columns get the same code, and rows out of use get -1."""
    codes = np.zeros(len(used), dtype=np.int64)
    for start in range(0, len(columns), _COLUMNS_TO_A_KEY):
        for column in columns[start : start + _COLUMNS_TO_A_KEY]:
            checkpoint()
            codes <<= 1
            codes |= column.missing()
        codes = pd.factorize(codes)[0]
    return np.where(used, codes, -1).astype(np.int32)


def _patterns_table(columns: Sequence[Column], patterns: Ints, total: int) -> Table:
    sizes = np.bincount(patterns + 1)[1:]
    kinds = int(np.count_nonzero(sizes))
    common = np.argsort(-sizes, kind="stable")[: min(kinds, MOST_PATTERNS)]
    examples = [int(np.argmax(patterns == code)) for code in common]
    gaps = np.array([column.missing()[examples] for column in columns]).T
    names = [listed(c.name for c in compress(columns, row)) or "(nothing)" for row in gaps]
    notes = []
    if kinds > len(common):
        rest = total - int(sizes[common].sum())
        notes.append(f"{counted(kinds - len(common), 'rarer pattern')}: {counted(rest, 'row')}.")
    fields = [
        Field("missing_in", "Missing in", names, Format.TEXT, "Click a line to select its rows"),
        Field(
            "columns",
            "Columns",
            gaps.sum(axis=1).tolist(),
            Format.COUNT,
            help="How many columns are missing in such a row.",
        ),
        Field("count", "Rows", sizes[common].tolist(), Format.COUNT),
        Field("share", "Share", (sizes[common] / total).tolist(), Format.PERCENT),
    ]
    return Table(
        "missing_patterns",
        "Columns that are missing together",
        fields,
        notes,
        clicked=lambda line, _: SelectRows(patterns == common[line]),
    )


def _shares_figure(counts: dict[str, int], total: int) -> Figure:
    shares = 100 * np.array(list(counts.values())) / total
    texts = [f"{count:,}" for count in counts.values()]
    bars = Bars(np.arange(len(counts), dtype=float), shares, along="y", texts=texts)
    y = Axis(categories=tuple(counts))
    return Figure("missing", "Most often missing", Axis("% of rows"), y, [bars], size="full")

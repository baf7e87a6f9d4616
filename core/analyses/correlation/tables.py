"""The journal's triangle, the full list of pairs, and one pair within each group."""

import numpy as np

from core.analyses.correlation import wording
from core.analyses.correlation.pair import Pair
from core.arrays import Floats
from core.options.correlation import Correlation
from core.report.blocks import Absent, Cell, Field, Format, Table
from core.report.figures import Groups
from core.report.formatting import FieldFormat, percent
from core.report.numerals import Numeral, Part
from core.report.stars import STAR_LEGEND, stars

_FIGURE_SPACE = "\N{FIGURE SPACE}"
_R = "From −1 (one falls as the other rises) through 0 (no such trend) to 1 (they rise together)."
_SQUARE = "The share of the variance of one, or of its ranks, that the other accounts for."
_COVARIANCE = "The correlation times both standard deviations, so it depends on the units."
_HOLM = "p, raised by Holm’s method to allow for the number of pairs that were tested."
_LARGE = "It is too large."


def journal(pair: Pair) -> Table:
    names, matrix = pair.sample.names, pair.matrix
    format = FieldFormat.of(Field("", "", [], Format.PROPORTION))

    def cell(row: int, column: int) -> Cell:
        if row <= column:
            return None
        if np.isnan(r := matrix.estimate[row, column]):
            return Absent(wording.why_none(pair, row, column))
        marks = stars(float(pair.p_values[row, column]))
        return Numeral.of(Part(float(r), format, _FIGURE_SPACE * bool(r >= 0), marks))

    def clicked(row: int, key: str) -> Correlation | None:
        column = int(key) - 1 if key.isdecimal() else row
        return pair.showing(column, row) if column < row else None

    moments = [
        one if pair.sample.is_quantity(i) else None for i, one in enumerate(pair.sample.moments)
    ]
    labels = [f"{position}. {name}" for position, name in enumerate(names, start=1)]
    few = "There are too few values."
    fields = [
        Field("column", "Column", labels, Format.TEXT),
        Field("mean", "Mean", [one.mean if one else None for one in moments], absent=few),
        Field("sd", "SD", [one.sd if one else None for one in moments], absent=few),
    ]
    for column, name in enumerate(names[:-1]):
        cells = [cell(row, column) for row in range(len(names))]
        fields.append(Field(f"{column + 1}", f"{column + 1}", cells, Format.TEXT, help=name))
    key = STAR_LEGEND + (
        ", adjusted for the number of pairs (Holm)." if pair.analysis.holm else "."
    )
    notes = [f"n = {wording.row_counts(matrix)}. {key if pair.tested else ''}".strip()]
    notes += wording.coding_notes(pair)
    return Table("correlation_matrix", wording.title(pair), fields, notes, clicked=clicked)


def every_pair(pair: Pair) -> Table:
    analysis, matrix, found, sample = pair.analysis, pair.matrix, pair.inference, pair.sample
    names, pairs, symbol = sample.names, matrix.pairs, wording.SYMBOLS[analysis.method]
    upper = np.triu_indices(len(names), 1)
    estimates = matrix.estimate[upper]
    gaps = {
        row: Absent(wording.why_none(pair, *pairs[row]))
        for row in np.flatnonzero(np.isnan(estimates)).tolist()
    }

    def cells(values: Floats) -> list[Cell]:
        return [gaps.get(row, value) for row, value in enumerate(values[upper].tolist())]

    no_test = "A perfect correlation has no finite t." if pair.tested else wording.NO_TEST
    statistic = "z" if analysis.method == "kendall" else "t"
    degrees = np.where(matrix.n - matrix.controls > 2, matrix.n - matrix.controls - 2, 0)
    fields = [
        Field("x", "Column", [names[i] for i, _ in pairs], Format.TEXT),
        Field("y", "With", [names[j] for _, j in pairs], Format.TEXT),
        Field("n", "n", matrix.n[upper].tolist(), Format.COUNT),
        Field("estimate", symbol, cells(matrix.estimate), Format.PROPORTION, _R),
        *_limits(pair, cells(found.low), cells(found.high)),
        Field("statistic", statistic, cells(found.statistic), Format.STATISTIC, absent=no_test),
        Field("p_value", "p", cells(found.p_value), Format.P_VALUE, absent=no_test),
    ]
    if analysis.holm:
        adjusted = cells(found.p_holm)
        fields.append(Field("p_holm", "Adjusted p", adjusted, Format.P_VALUE, _HOLM, no_test))
    if analysis.method != "kendall":
        squares = cells(matrix.estimate**2)
        fields.append(Field("r_squared", f"{symbol}²", squares, Format.PROPORTION, _SQUARE))
        fields.append(Field("df", "df", cells(degrees), Format.COUNT, shown=pair.controlled))
    if analysis.method == "pearson":
        covariances = [
            cell if sample.is_quantity(i) and sample.is_quantity(j) else None
            for cell, (i, j) in zip(cells(matrix.covariance), pairs, strict=True)
        ]
        fields.append(
            Field("covariance", "Covariance", covariances, help=_COVARIANCE, absent=_LARGE)
        )
    notes = [wording.method_note(pair)] * pair.tested + [f"Adjusted p is {_HOLM}"] * analysis.holm
    return Table(
        "correlations",
        wording.title(pair),
        fields,
        notes + wording.coding_notes(pair),
        clicked=(lambda row, _: pair.showing(*pairs[row])) if len(pairs) > 1 else None,
    )


def by_group(pair: Pair, groups: Groups) -> Table:
    present = {name: one for name, one in zip(groups.names, pair.by_group, strict=True) if one.n}
    found, symbol = present.values(), wording.SYMBOLS[pair.analysis.method]
    gap = Absent("The group has too few rows, or a column does not vary within it.")

    def cells(name: str) -> list[Cell]:
        return [gap if np.isnan(one.r) else getattr(one, name) for one in found]

    fields = [
        Field("group", groups.title, list(present), Format.TEXT),
        Field("n", "n", [one.n for one in found], Format.COUNT),
        Field("estimate", symbol, cells("r"), Format.PROPORTION, _R),
        *_limits(pair, cells("low"), cells("high")),
        Field("p_value", "p", cells("p_value"), Format.P_VALUE, absent=wording.NO_TEST),
    ]
    x, y = pair.analysis.pair
    return Table("correlations_by_group", f"{x} and {y}, within each {groups.title}", fields)


def _limits(pair: Pair, low: list[Cell], high: list[Cell]) -> list[Field]:
    level = percent(pair.analysis.level)
    reason = "There is no interval with so few rows, or for a perfect correlation."
    absent = reason if pair.tested else wording.NO_TEST
    return [
        Field("conf_low", f"{level} low", low, Format.PROPORTION, absent=absent),
        Field("conf_high", f"{level} high", high, Format.PROPORTION, absent=absent),
    ]

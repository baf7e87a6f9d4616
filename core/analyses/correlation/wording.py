"""Correlations in plain words."""

import math

import numpy as np

from core.analyses.correlation.pair import Pair
from core.data.dataset import Dataset, Kind
from core.explain.worked import TITLE, how_it_was_computed, worked_ranks, worked_tau
from core.options.correlation import Method
from core.report.blocks import Format, Section, Text
from core.report.formatting import capitalised, counted, fixed, listed, p_value, percent
from core.stats.correlation.matrix import LEAST_ROWS, Matrix

METHODS: dict[Method, str] = {"pearson": "Pearson", "spearman": "Spearman", "kendall": "Kendall"}
SYMBOLS: dict[Method, str] = {"pearson": "r", "spearman": "rho", "kendall": "tau-b"}
NO_TEST = "Kendall’s partial tau has no valid test or interval. Spearman’s partial rho has both."
_PARTIAL_TAU = (
    "Kendall’s tau-b is found for x with y, and for each of them with the control z. The partial "
    "tau is (xy − xz × yz) / √((1 − xz²) × (1 − yz²)), repeated for each further control."
)
_STRENGTHS = ((0.1, "very weak"), (0.3, "weak"), (0.5, "moderate"), (0.8, "strong"))
_LIMITS = {
    "pearson": "Intervals come from Fisher’s z, and p from t",
    "spearman": "Intervals come from Fisher’s z with Bonett and Wright’s variance, and p from t",
    "kendall": "Intervals come from Fisher’s z with Fieller’s variance, and p from the normal "
    "distribution, both corrected for ties",
}


def coefficient(pair: Pair) -> str:
    """As in "Spearman’s partial rho"."""
    method = pair.analysis.method
    return f"{METHODS[method]}’s {'partial ' * pair.controlled}{SYMBOLS[method]}"


def title(pair: Pair) -> str:
    return coefficient(pair) + (f", controlling for {controls(pair)}" if pair.controlled else "")


def controls(pair: Pair) -> str:
    return listed(column.name for column in pair.sample.controls)


def r_text(r: float) -> str:
    return fixed(r, Format.PROPORTION)


def share(fraction: float) -> str:
    return fixed(fraction, Format.PERCENT)


def reading(pair: Pair) -> str:
    analysis, r, p = pair.analysis, pair.r, pair.p_values[pair.at]
    x, y = analysis.pair
    low, high = pair.inference.low[pair.at], pair.inference.high[pair.at]
    facts = [f"{SYMBOLS[analysis.method]} = {r_text(r)}"]
    if not np.isnan(low):
        facts.append(f"{percent(analysis.level)} CI {r_text(low)} to {r_text(high)}")
    if not np.isnan(p):
        facts.append("adjusted " * analysis.holm + p_value(p))
    facts.append(f"n = {pair.matrix.n[pair.at]:,}")
    evidence = f"({', '.join(facts)})"
    if not pair.tested:
        sentence = f"the correlation of {x} and {y} is {_strength(pair)} in these rows {evidence}."
    elif p >= 1 - analysis.level:
        shape = "rising or falling" if pair.by_ranks else "straight-line"
        sentence = f"there is no clear {shape} association between {x} and {y} {evidence}."
        sentence += " That does not show that there is none."
    else:
        sentence = (
            f"rows with {_end(pair, 0, True)} tend to have {_end(pair, 1, r > 0)}: a "
            f"{_strength(pair)} {'positive' if r > 0 else 'negative'} correlation {evidence}."
        )
        if not pair.by_ranks:
            left = "remaining " * pair.controlled
            sentence += f" A straight line accounts for {share(r * r)} of the {left}variance."
        if (adjusted := pair.inference.p_holm[pair.at]) >= 1 - analysis.level:
            sentence += (
                f" Among {len(pair.matrix.pairs):,} pairs, though, one like this could well turn "
                f"up by chance (adjusted for their number, {p_value(adjusted)})."
            )
        sentence += " This is an association, and does not show that either causes the other."
    if pair.controlled:
        return f"Allowing for {controls(pair)}, {sentence}"
    return capitalised(sentence)


def why_none(pair: Pair, i: int, j: int) -> str:
    """Why columns i and j have no correlation."""
    matrix, columns, moments = pair.matrix, pair.sample.columns, pair.sample.moments
    if empty := [columns[k].name for k in sorted((i, j)) if moments[k].n == 0]:
        return f"“{empty[0]}” has no values in the rows used, so it has no correlation."
    n, taken = int(matrix.n[i, j]), int(matrix.controls[i, j])
    if n - taken < LEAST_ROWS:
        needed = f"With these controls it takes {taken + LEAST_ROWS:,}" if taken else "It takes 3"
        return (
            f"“{columns[min(i, j)].name}” and “{columns[max(i, j)].name}” have "
            f"{counted(n, 'complete row')} in common. {needed} to find a correlation."
        )
    flat, other = (i, j) if matrix.flat[i, j] else (j, i)
    name = f"“{columns[flat].name}”"
    if pair.controlled:
        return f"{name} does not vary once the controls are removed, so it has no correlation."
    if moments[flat].sd == 0:
        return f"{name} has the same value in every row used, so it has no correlation."
    return (
        f"{name} has the same value in every row that it shares with “{columns[other].name}”, "
        "so they have no correlation."
    )


def method_note(pair: Pair) -> str:
    if not pair.tested:
        return NO_TEST
    on_df = ""
    if pair.analysis.method != "kendall":
        on_df = " on n − 2 df" + ", less those of the controls" * pair.controlled
    return f"{_LIMITS[pair.analysis.method]}{on_df}. Tests are two-sided."


def coding_notes(pair: Pair) -> list[str]:
    return [
        f"{column.name} is coded 0 for {levels[0]} and 1 for {levels[1]}."
        if len(levels) == 2
        else f"{column.name} is ranked from {levels[0]} up to {levels[-1]}."
        for column, levels in zip(pair.sample.columns, pair.sample.levels, strict=True)
        if len(levels) > 1
    ]


def row_counts(matrix: Matrix) -> str:
    """As in "153", or "111 to 153" where the pairs differ."""
    counts = matrix.n[np.triu_indices(len(matrix.n), 1)]
    return " to ".join(dict.fromkeys(f"{count:,}" for count in (counts.min(), counts.max())))


def rows_left_out(pair: Pair, data: Dataset) -> str:
    sentences, gone = [], np.zeros(data.row_count, np.bool_)
    for omission in data.omissions:
        if count := int(np.count_nonzero(omission.rows & ~gone)):
            sentences.append(f"{counted(count, 'row')} {omission.cause}.")
        gone |= omission.rows
    gaps = [
        f"{count:,} in {column.name}"
        for column in (*pair.sample.columns, *pair.sample.controls)
        if column.missing_count and (count := int(np.count_nonzero(column.missing() & ~gone)))
    ]
    if gaps:
        used = "Each pair uses the rows that have both its values" + (
            " and every control" * pair.controlled
        )
        if pair.analysis.complete_rows:
            used = "All pairs use the rows that have every value"
        sentences.append(f"Missing values: {listed(gaps)}. {used}.")
        sentences.append("Results can be biased if the other rows differ from those.")
    return " ".join(sentences)


def worked(pair: Pair) -> Section:
    if pair.analysis.method == "kendall":
        if pair.controlled:
            return Section(TITLE, [Text(_PARTIAL_TAU)])
        return Section(TITLE, worked_tau(pair.values[0], pair.values[1], pair.r))
    names = pair.analysis.pair
    x, y = pair.ranks if pair.by_ranks else pair.values
    x_name, y_name = (
        "the rank of " * pair.by_ranks + name + " with the controls removed" * pair.controlled
        for name in names
    )
    taken = int(pair.matrix.controls[pair.at])
    by_means = how_it_was_computed(x, y, x_name, y_name, pair.rows, controls=taken)
    if pair.controlled:
        return by_means
    by_ranks = worked_ranks(pair.ranks[0], pair.ranks[1], names[0], names[1], pair.rows)
    first, second = (by_ranks, by_means.blocks) if pair.by_ranks else (by_means.blocks, by_ranks)
    return Section(TITLE, [*first, *second])


def _end(pair: Pair, side: int, upper: bool) -> str:
    column, levels = pair.sample.columns[pair.at[side]], pair.sample.levels[pair.at[side]]
    if len(levels) == 2:
        return f"{column.name} = {levels[upper]}" + " more often" * side
    words = ("earlier", "later") if column.kind is Kind.DATE else ("lower", "higher")
    return f"{words[upper]} {column.name}"


def _strength(pair: Pair) -> str:
    size = abs(pair.r)
    if size == 1:
        return "perfect"
    if pair.analysis.method == "kendall":
        size = math.sin(math.pi / 2 * size)  # the r that has this tau in normal data
    return next((word for bound, word in _STRENGTHS if size < bound), "very strong")

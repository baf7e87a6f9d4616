"""Where a correlation misleads, and what to do about it."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from core.analyses.correlation import wording
from core.analyses.correlation.pair import Pair
from core.analyses.correlation.settings import regression
from core.analyses.correlation.wording import r_text, share
from core.arrays import Floats
from core.data.dataset import Kind
from core.options.correlation import Method
from core.progress import checkpoint
from core.report.blocks import Block, Notice, Text
from core.report.controls import Button, SelectRows
from core.report.figures import Groups
from core.report.formatting import listed, number
from core.stats.correlation import checks
from core.stats.correlation.pearson import standardised

# The share of variance that a bend must add. Ranks and two-valued outcomes always bend a little,
# and lumpy data bend x against y even where y is linear in x, so those must bend more.
_LEAST_BEND, _LEAST_COARSE_BEND, _LEAST_SIDEWAYS_BEND = 0.03, 0.1, 0.35
_MOST_PAIRS_CHECKED, _MOST_CELLS_CHECKED = 66, 2_000_000
_MOST_BUTTONS = 4


def about(pair: Pair, chance: float = checks.CHANCE) -> Iterator[Notice]:
    """A lone row or a curve explains the milder symptoms, which then go unmentioned."""
    if not pair.exists:
        return
    x, y, r = pair.scores
    causes = [*_lone_row(pair, checks.lone_row(x, y, r, chance)), *_curve(pair, x, y, chance)]
    yield from causes
    if pair.groups:
        yield from _reversal(pair, pair.groups)
    if not (causes or pair.by_ranks):
        yield from _disagreement(pair, chance)
        yield from _non_normal(pair, checks.non_normal(x, y, r, chance))


def about_all_pairs(pair: Pair) -> Iterator[Notice]:
    if not pair.tested:
        yield Notice("no_test", wording.NO_TEST, "info", _use_spearman(pair))
    gaps = np.argwhere(np.triu(np.isnan(pair.matrix.estimate), 1)).tolist()
    if reasons := list(dict.fromkeys(wording.why_none(pair, i, j) for i, j in gaps)):
        more = ["The table gives the reasons for the other gaps."] * (len(reasons) > 3)
        yield Notice("no_correlation", " ".join(reasons[:3] + more), "info")


def about_other_pairs(pair: Pair) -> Iterator[Block]:
    others = [at for at in pair.matrix.pairs if set(at) != set(pair.at)]
    cells = len(others) * len(pair.sample.rows)
    if len(others) >= _MOST_PAIRS_CHECKED or cells > _MOST_CELLS_CHECKED:
        yield Text(
            "Only the pair on show has been checked for curves and outliers. "
            "Choose another to check that one.",
            "caption",
        )
        return
    found: list[tuple[str, Notice, Button]] = []
    for done, at in enumerate(others):
        checkpoint(done / len(others))
        other = pair.other(*at)
        if notice := next(about(other, checks.CHANCE / len(others)), None):
            names = " with ".join(other.analysis.pair)
            found.append((names, notice, Button(f"Show {names}", other.analysis)))
    if found:
        found.sort(key=lambda finding: finding[1].severity != "warning")
        described = (f"{names} ({notice.title.lower().rstrip('.')})" for names, notice, _ in found)
        yield Notice(
            "other_pairs",
            f"One number may mislead for {listed(described, _MOST_BUTTONS)}.",
            found[0][1].severity,
            [button for _, _, button in found[:_MOST_BUTTONS]],
            "Other pairs need a look.",
        )


def _lone_row(pair: Pair, position: int | None) -> Iterator[Notice]:
    if position is None:
        return
    row, symbol = int(pair.rows[position]), wording.SYMBOLS[pair.analysis.method]
    without = pair.among(np.delete(np.arange(len(pair.rows)), position), pair.analysis.method).r
    change = f"{symbol} goes from {r_text(pair.r)} to {r_text(without)}"
    if np.isnan(without):
        change = "a column no longer varies, so there is no correlation at all"
    carries = not abs(without) > abs(pair.r)
    select = SelectRows(np.arange(len(pair.sample.columns[0].values)) == row)
    # Ranks are no help where the other rows have nothing to rank.
    ranks = [] if pair.by_ranks or np.isnan(without) else _use_spearman(pair)
    yield Notice(
        "row_carries" if carries else "row_masks",
        f"Without row {row + 1}, {change}. Check that its {listed(pair.analysis.pair)} are right.",
        remedies=[Button(f"Select row {row + 1}", select), *ranks],
        title="One row carries the correlation." if carries else "One row weakens the correlation.",
    )


def _curve(pair: Pair, x: Floats, y: Floats, chance: float) -> Iterator[Notice]:
    coarse = pair.by_ranks or np.all((y == y.min()) | (y == y.max()))
    found = checks.curve(x, y, _LEAST_COARSE_BEND if coarse else _LEAST_BEND, chance)
    if found is None:
        found = checks.curve(y, x, _LEAST_SIDEWAYS_BEND, chance)
        pair = pair.other(*pair.at[::-1])
    if found is None:
        return
    (x_name, y_name), remedies = pair.analysis.pair, []
    left = "remaining " * pair.controlled
    numeric = pair.sample.columns[pair.at[0]].kind is Kind.NUMERIC
    if numeric and (model := regression(pair, found.degree)):
        remedies.append(Button("Fit a curve", model))
    if not pair.by_ranks and _rho(pair) ** 2 > found.line_share + _LEAST_BEND:
        remedies += _use_spearman(pair)
    yield Notice(
        "curvature",
        f"A curve in {x_name} accounts for {share(found.curve_share)} of the {left}variance of "
        f"{'the ranks of ' * pair.by_ranks}{y_name} and a straight line for "
        f"{share(found.line_share)}, so {wording.coefficient(pair)} understates the link.",
        remedies=remedies,
        title="The pattern is curved.",
    )


def _reversal(pair: Pair, groups: Groups) -> Iterator[Notice]:
    method: Method = "spearman" if pair.by_ranks else "pearson"  # a partial tau has no test
    grouped = np.flatnonzero(groups.codes >= 0)
    within = pair.among(grouped, method, groups.codes[grouped])
    contrary = [
        f"{name} ({r_text(one.r)})"
        for name, one in zip(groups.names, pair.by_group, strict=True)
        if checks.reverses(pair.r, one.r, one.p_value * len(groups.names))
    ]
    message = f"Over all rows {wording.SYMBOLS[pair.analysis.method]} is {r_text(pair.r)}, but "
    remedies = []
    if checks.reverses(pair.r, within.r, within.p_value):
        message += (
            f"among rows with the same {groups.title}, {wording.SYMBOLS[method]} is "
            f"{r_text(within.r)}. The overall figure reflects differences between the groups."
        )
        controlled = replace(pair.analysis, controls=(*pair.analysis.controls, groups.title))
        remedies.append(Button(f"Control for {groups.title}", controlled))
    elif contrary:
        message += f"it has the opposite sign where {groups.title} is {listed(contrary)}."
    else:
        return
    yield Notice("sign_reversal", message, "warning", remedies, "The sign reverses within groups.")


def _disagreement(pair: Pair, chance: float) -> Iterator[Notice]:
    if checks.disagree(pair.r, rho := _rho(pair), len(pair.rows), chance):
        yield Notice(
            "methods_disagree",
            f"For {listed(pair.analysis.pair)}, r is {r_text(pair.r)} but rho is {r_text(rho)}. "
            "Extreme values have a large say in r; rho describes the bulk of the rows.",
            remedies=_use_spearman(pair),
            title="The values and their ranks disagree.",
        )


def _non_normal(pair: Pair, found: checks.NonNormal | None) -> Iterator[Notice]:
    if found is None:
        return
    if found.column is None:
        shape = (
            f"{listed(pair.analysis.pair)} scatter unevenly, which calls for an interval about "
            f"{number(found.widening, 2)} times as wide"
        )
    else:
        fault = "is strongly skewed" if found.skewed else "has very long tails"
        shape = f"{pair.analysis.pair[found.column]} {fault}"
    yield Notice(
        "non_normal",
        f"Pearson’s interval assumes roughly normal data, but {shape}.",
        "info",
        _use_spearman(pair),
        "The interval may be too narrow.",
    )


def _rho(pair: Pair) -> float:
    (x, _), (y, _) = map(standardised, pair.ranks)
    return float(np.dot(x, y) / len(x))


def _use_spearman(pair: Pair) -> list[Button]:
    return [Button("Use Spearman", replace(pair.analysis, method="spearman"))]

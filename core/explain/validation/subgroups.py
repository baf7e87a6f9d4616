"""Performance in each subgroup. No one number says whether a model is fair, so none is given."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from core.arrays import Floats
from core.data.dataset import Column
from core.explain.validation import measures
from core.explain.validation.figures import trend
from core.explain.validation.levels import calibration
from core.explain.validation.measures import Measure, Reading, risks_of
from core.explain.validation.tables import limit_fields
from core.models.judging.scored import Scored
from core.models.judging.subgroups import (
    FEW_CASES,
    FEW_ROWS,
    Subgroups,
    associations,
    is_small,
    subgroups,
)
from core.report.blocks import Block, Cell, Field, Format, Section, Table, Text
from core.report.figures import Axis, Figure, Intervals, Line, Mark, Points, Rule
from core.report.formatting import fixed, percent
from core.stats.classification.calibration import GROUPS, grouped_rates, smoothed_rates

_SMALL = " †"
_MOST_CURVES, _MOST_PROXIES = 7, 5
_USUALLY_PLOTTED = ("sensitivity", "auc", "mean_error", "accuracy")
_STRONG = 0.3
_NO_SCORE = (
    "Where event rates differ, no model can be equal in calibration and in both kinds of error at "
    "once. Decide which gap matters for this use."
)


def group_measures(scored: Scored, threshold: float | None) -> list[Measure]:
    if scored.levels:
        return measures.overall_measures(scored)
    if scored.events is None:
        return [measures.MEAN_OUTCOME, measures.MEAN_ERROR, measures.MAE, measures.RMSE]
    rates = [] if threshold is None else measures.rate_measures(threshold)
    return [measures.EVENT_RATE, *rates, measures.AUC, measures.CALIBRATION]


def plotted_measure(shown: Sequence[Measure], key: str) -> Measure:
    by_key = {measure.key: measure for measure in shown}
    return next(by_key[k] for k in (key, *_USUALLY_PLOTTED) if k in by_key)


def subgroup_blocks(
    scored: Scored,
    column: Column,
    level: float,
    threshold: float | None = None,
    *,
    figures: bool = True,
    plotted: str = "",
) -> Iterator[Block]:
    """`column` is a whole column of the table that `scored.rows` point into."""
    groups, shown = subgroups(scored, column), group_measures(scored, threshold)
    readings = {m.key: [m.read(member, level) for member in groups.members] for m in shown}
    names = [n + _SMALL * is_small(m) for n, m in zip(groups.names, groups.members, strict=True)]
    yield _table(groups, scored, names, shown, readings, level)
    if figures:
        measure = plotted_measure(shown, plotted)
        yield _intervals(groups, names, measure, readings[measure.key], scored, level)
        yield _calibration(groups, names, scored)
    if scored.events:
        yield Text(_NO_SCORE, "caption")
    title = f"Every measure with its {percent(level)} CI"
    yield Section(title, [_limits_table(groups, names, shown, readings, level)])


def proxy_blocks(scored: Scored, column: Column, predictors: Sequence[Column]) -> Iterator[Block]:
    others = [predictor for predictor in predictors if predictor.name != column.name]
    if not others:
        return
    ranked = associations(subgroups(scored, column), scored, others)
    names, values = list(ranked)[:_MOST_PROXIES], list(ranked.values())[:_MOST_PROXIES]
    help = (
        "From 0 (tells nothing of the group) to 1 (gives it away): the correlation ratio or "
        "Cramér’s V, less what chance would give."
    )
    fields = [
        Field("predictor", "Predictor", names, Format.TEXT),
        Field("association", "Association", values, Format.PROPORTION, help),
    ]
    yield Table("proxies", f"Predictors that best stand in for {column.name}", fields)
    if len(others) < len(predictors):
        words = f"“{column.name}” is itself a predictor."
    else:
        words = f"“{column.name}” is not a predictor."
    if values[0] >= _STRONG:
        words += (
            f" The model can partly tell the groups apart through “{names[0]}” "
            f"({fixed(values[0], Format.PROPORTION)})."
        )
    else:
        words += " No other predictor stands in for it well alone, though several together might."
    yield Text(words)


def _table(
    groups: Subgroups,
    scored: Scored,
    names: list[str],
    shown: list[Measure],
    readings: dict[str, list[Reading]],
    level: float,
) -> Table:
    small = [int(is_small(member)) for member in groups.members]
    fields = [
        Field("label", groups.column.name, names, Format.TEXT),
        Field("group", "Group", groups.names, Format.TEXT, shown=False),
        Field("small", "Small", small, Format.COUNT, shown=False),
        Field("n", "Rows", list(map(len, groups.members)), Format.COUNT),
    ]
    for m in shown:
        own = readings[m.key]
        fields += [
            Field(m.key, m.title, [each.estimate for each in own], m.format, m.help),
            Field(f"{m.key}_low", "Low", [each.low for each in own], m.format, shown=False),
            Field(f"{m.key}_high", "High", [each.high for each in own], m.format, shown=False),
        ]
    for m in (measures.BRIER, measures.LOG_LOSS) if scored.events else ():
        cells = [m.read(member, level).estimate for member in groups.members]
        fields.append(Field(m.key, m.title, cells, shown=False))
    notes = [f"Calibration: {measures.CALIBRATION.help}"] if scored.events else []
    if any(small):
        either = f", or {FEW_CASES} of either outcome" if scored.events else ""
        notes.append(f"† Small, with fewer than {FEW_ROWS} cases{either}, and so unsteady.")
    return Table("subgroups", f"By {groups.column.name} ({scored.basis})", fields, notes)


def _limits_table(
    groups: Subgroups,
    names: list[str],
    shown: list[Measure],
    readings: dict[str, list[Reading]],
    level: float,
) -> Table:
    titles: list[Cell] = [measure.title for measure in shown for _ in names]
    fields = [
        Field("measure", "Measure", titles, Format.TEXT),
        Field("group", groups.column.name, names * len(shown), Format.TEXT),
        *limit_fields([each for own in readings.values() for each in own], "Estimate", level),
    ]
    return Table("subgroup_limits", f"Intervals by {groups.column.name}", fields)


def _intervals(
    groups: Subgroups,
    names: list[str],
    measure: Measure,
    readings: list[Reading],
    scored: Scored,
    level: float,
) -> Figure:
    unit, label = (100, f"{measure.title} (%)") if measure.format is Format.PERCENT else (1, "")

    def numbers(part: str) -> Floats:
        cells = (getattr(reading, part) for reading in readings)
        return np.array([unit * cell if isinstance(cell, float) else math.nan for cell in cells])

    places = np.arange(len(names), dtype=np.float64)
    marks: list[Mark] = [
        Intervals(places, numbers("estimate"), numbers("low"), numbers("high"), "y")
    ]
    if isinstance(overall := measure.read(scored, level).estimate, float):
        marks.insert(0, Rule("x", unit * overall, "All"))
    return Figure(
        "subgroup_measure",
        f"{measure.title} by {groups.column.name}",
        Axis(label or measure.title),
        Axis(categories=names),
        marks,
        f"{measure.help} The whiskers are {percent(level)} confidence intervals.",
        absent="" if np.isfinite(numbers("estimate")).any() else measure.absent,
    )


def _calibration(groups: Subgroups, names: list[str], scored: Scored) -> Figure:
    largest = sorted(range(len(names)), key=lambda group: -len(groups.members[group]))
    marks: list[Mark] = []
    reach: list[float] = []
    for colour, group in enumerate(sorted(largest[:_MOST_CURVES])):
        member = groups.members[group]
        x, y = _curve(member)
        reach += [x.min(), x.max()]
        marks.append(Line(x, y, colour, dashed=is_small(member), name=names[group]))
        if len(x) <= GROUPS:
            marks.append(Points(x, y, colour=colour))
    ends = np.array([min(reach), max(reach)])
    predicted = "probability, of every level" if scored.levels else scored.outcome
    some = f" Only the {_MOST_CURVES} largest groups are drawn." * (len(names) > _MOST_CURVES)
    return Figure(
        "subgroup_calibration",
        f"Calibration by {groups.column.name}" + f" ({_MOST_CURVES} largest)" * bool(some),
        Axis(risks_of(scored).label if scored.events else f"Predicted {predicted}"),
        Axis("Observed share" if scored.events or scored.levels else "Mean observed"),
        [Line(ends, ends, "guide", dashed=True), *marks],
        f"A group whose curve lies above the diagonal gets predictions that are too low.{some}",
    )


def _curve(member: Scored) -> tuple[Floats, Floats]:
    if member.levels:
        return calibration(member)
    if member.events is None:
        return trend(member)
    ranked = risks_of(member).ranked
    rates = (smoothed_rates if len(ranked.probabilities) > GROUPS else grouped_rates)(ranked)
    return rates.predicted, rates.observed

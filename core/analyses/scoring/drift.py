"""The Drift tab: how far the file's rows have moved from those that the model was fitted to."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from core.analyses.scoring.subject import status, tab
from core.data.cells import date_text
from core.data.dataset import Column
from core.formula.evaluate import as_dates
from core.models.scoring.drift import LARGE_INDEX, NOTABLE_INDEX, Shift
from core.models.scoring.frozen import Distribution
from core.models.scoring.scores import Scores
from core.options import Scoring
from core.report.blocks import Block, Field, Format, Notice, Section, Table
from core.report.figures import Axis, Bars, Figure
from core.report.formatting import counted, fixed, listed, number, quoted
from core.study import Study

__all__ = ["PARTS", "blocks", "drift_notices", "status"]

_UNFOLDED, _MOST_PLOTS, _MOST_BARS = 4, 40, 12
_FEW_TO_JUDGE = 100
_RULE = (
    f"The population stability index (PSI) is 0 for equal distributions; {NOTABLE_INDEX} is "
    f"notable and {LARGE_INDEX} large. A small file has a high index by chance, so a column counts "
    "as shifted only when chance is also ruled out."
)


def _contents(scoring: Scoring, scores: Scores, study: Study) -> Iterator[Block]:
    return blocks(scores, figures=study.figures)


def blocks(scores: Scores, *, figures: bool) -> Iterator[Block]:
    yield from list(drift_notices(scores)) or [_steady(scores)]
    others = sorted(scores.predictor_shifts, key=lambda x: (not x.shifted, -np.nan_to_num(x.index)))
    yield _table(scores, others)
    if figures:
        plots = [
            _figure(*each) for each in enumerate([*scores.score_shifts, *others][:_MOST_PLOTS])
        ]
        yield from plots[:_UNFOLDED]
        if rest := plots[_UNFOLDED:]:
            yield Section(counted(len(rest), "more predictor"), rest)


def drift_notices(scores: Scores) -> Iterator[Notice]:
    causes = [f"“{x.name}” ({_cause(x)})" for x in scores.predictor_shifts if x.shifted]
    for shift in (shift for shift in scores.score_shifts if shift.shifted):
        causes.append(f"the {shift.name[0].lower()}{shift.name[1:]} ({_cause(shift)})")
    if causes:
        message = f"Unlike in training: {listed(causes, 50)}. Check that the model still holds."
        yield Notice("drift", message, title="Drift")


def _steady(scores: Scores) -> Notice:
    rows = len(scores.scored)
    message = "Neither the score nor any predictor has clearly shifted since training."
    if rows < _FEW_TO_JUDGE:
        limit = f"With {counted(rows, 'row')}, only a very large shift could show."
        return Notice("stable", f"{message} {limit}", "info")
    return Notice("stable", message, "good")


def _cause(shift: Shift) -> str:
    before, after = (fixed(share, Format.PERCENT) for share in shift.missing_shares)
    causes = {
        f"PSI {number(shift.index, 2)}": shift.moved,
        f"{after} missing, against {before}": shift.missing_changed,
        f"new: {quoted(shift.new_levels)}": shift.gained_levels,
    }
    return "; ".join(cause for cause, applies in causes.items() if applies)


def _verdict(shift: Shift) -> str:
    if shift.moved:
        return "Large shift" if shift.index >= LARGE_INDEX else "Shifted"
    if shift.shifted:
        return "Gaps changed" if shift.missing_changed else "New levels"
    if shift.index < NOTABLE_INDEX:
        return "Steady"
    return "Too few rows" if math.isnan(shift.p_value) else "May be chance"


def _table(scores: Scores, others: list[Shift]) -> Table:
    shifts, blank = [*scores.score_shifts, *others], [None] * len(scores.score_shifts)
    before, after = np.reshape([shift.missing_shares for shift in others], (-1, 2)).T.tolist()
    empty = "The column has no value in this file."
    fields = [
        Field("column", "Column", [shift.name for shift in shifts], Format.TEXT),
        Field("verdict", "Verdict", list(map(_verdict, shifts)), Format.TEXT),
        Field(
            "psi",
            "PSI",
            [shift.index for shift in shifts],
            Format.PROPORTION,
            absent=empty,
            help="Population stability index: 0 if the values are spread as in training.",
        ),
        Field(
            "missing_before",
            "Missing in training",
            [*blank, *before],
            Format.PERCENT,
            help="The share of training rows without a value.",
        ),
        Field(
            "missing",
            "Missing now",
            [*blank, *after],
            Format.PERCENT,
            help="The share of this file’s rows without a value.",
        ),
    ]
    new = [listed(shift.new_levels, 3) for shift in shifts]
    fields.append(Field("new_levels", "New levels", new, Format.TEXT, shown=any(new)))
    notes = ["The score leaves out the groups’ own effects."] * bool(scores.found.members)
    return Table("drift", "Drift since training", fields, [_RULE, *notes])


def _figure(place: int, shift: Shift) -> Figure:
    names, counts = _class_names(shift.training), np.array([shift.before, shift.counts])
    kept = np.flatnonzero(counts.any(axis=0))
    shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    if many := len(kept) > _MOST_BARS:
        kept = np.sort(np.argsort(-abs(shares[1] - shares[0]), kind="stable")[:_MOST_BARS])
    places = np.arange(len(kept), dtype=np.float64)
    index = f", PSI {fixed(shift.index, Format.PROPORTION)}" if shift.counts.any() else ""
    return Figure(
        f"drift_{place + 1}",
        f"{shift.name}{index}",
        Axis("% of the rows with a value"),
        Axis(categories=[names[at] for at in kept.tolist()]),
        [
            Bars(places - 0.2, shares[0, kept], 0.0, 0.38, "y", 0, name="Training"),
            Bars(places + 0.2, shares[1, kept], 0.0, 0.38, "y", 1, name="This file"),
        ],
        "Bars of equal length mean no drift." + " These are the levels that changed most." * many,
    )


def _class_names(training: Distribution) -> list[str]:
    if training.edges is None:
        return [*training.levels, "Other or new"]
    edges = [number(edge, 6) for edge in training.edges]
    if training.dates:
        days = as_dates(Column.of_numbers("", training.edges)).values.astype("datetime64[D]")
        edges = list(map(date_text, days))
    return [*(f"Up to {edge}" for edge in edges), f"Above {edges[-1]}"]


PARTS = (partial(tab, _contents),)

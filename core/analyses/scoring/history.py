"""The History tab: every file that a frozen model has scored, and its course over time."""

from collections.abc import Iterator, Sequence
from datetime import datetime

import numpy as np

from core.analyses.scoring.subject import controls, status
from core.days import SECONDS_A_DAY
from core.explain.validation.measures import AUC, LOG_LOSS, RMSE
from core.models.scoring.drift import NOTABLE_INDEX
from core.options import Scoring
from core.project.record import Run, spoken_time
from core.report.blocks import Block, Field, Format, Table, Text
from core.report.controls import Controls
from core.report.figures import Axis, Figure, Line, Mark, Points, Rule
from core.report.formatting import listed
from core.study import Study

__all__ = ["PARTS", "status"]

Measures = dict[str, tuple[str, Format]]

_MEASURES = {
    "mean_score": ("Mean prediction", Format.NUMBER),
    "observed": ("Mean outcome", Format.NUMBER),
    "auc": ("AUC", Format.PROPORTION),
    "rmse": ("RMSE", Format.NUMBER),
    "log_loss": ("Log loss", Format.NUMBER),
    "score_psi": ("PSI of the score", Format.PROPORTION),
    "highest_psi": ("Highest other PSI", Format.PROPORTION),
    "share_flagged": ("Flagged", Format.PERCENT),
    "share_overridden": ("Overridden", Format.PERCENT),
}
_OF_LEVELS = _MEASURES | {
    "mean_score": ("Expected right", Format.PROPORTION),
    "observed": ("Right", Format.PROPORTION),
}
_HELP = {
    "mean_score": "What the model expected, on average over the file.",
    "observed": "What happened, on average over the rows with a known outcome.",
    **{m.key: m.help for m in (AUC, RMSE, LOG_LOSS)},
    "score_psi": "How far the scores have shifted from those in training. 0 is not at all.",
    "highest_psi": "The largest such shift among the predictors.",
    "share_flagged": "The share of rows that reached the threshold.",
    "share_overridden": "The share of rows in which the decision went against the model.",
}
_PLOTS = {
    "drift": ("Drift", "PSI", ("score_psi", "highest_psi")),
    "level": ("Predicted and observed", "Mean", ("mean_score", "observed")),
    "auc": ("Telling the outcomes apart", "AUC", ("auc",)),
    "rmse": ("Size of the errors", "RMSE", ("rmse",)),
    "log_loss": ("Surprise at the outcomes", "Log loss", ("log_loss",)),
    "flags": ("Flags and overrides", "Share of rows", ("share_flagged", "share_overridden")),
}


def _log(scoring: Scoring, study: Study) -> Iterator[Block]:
    frozen = study.record.version(scoring.version)
    runs = [run for run in study.record.runs if run.version == frozen.name]
    yield Controls(list(controls(scoring, study)), "file")
    if not runs:
        yield Text(f"“{frozen.name}” has scored no file yet. Each one is logged here.")
        return
    measures = _OF_LEVELS if frozen.equation.outcomes else _MEASURES
    if study.figures and len(runs) > 1:
        yield from _figures(runs, measures)
    yield _table(frozen.name, runs, measures)


def _known(runs: Sequence[Run], key: str) -> list[float | None]:
    values = [getattr(run, key) for run in runs]
    return values if any(value is not None for value in values) else []


def _table(name: str, runs: Sequence[Run], measures: Measures) -> Table:
    fields = [
        Field("file", "File", [run.file for run in runs], Format.TEXT),
        Field("when", "Scored on", [spoken_time(run.when) for run in runs], Format.TEXT),
        Field("rows", "Rows", [run.rows for run in runs], Format.COUNT),
        Field(
            "scored",
            "Scored",
            [run.scored for run in runs],
            Format.COUNT,
            help="How many rows got a prediction.",
        ),
        Field("shifted", "Shifted", [listed(run.shifted, 3) for run in runs], Format.TEXT),
        Field(
            "outcomes",
            "Outcomes",
            [run.outcomes for run in runs],
            Format.COUNT,
            help="How many rows had a known outcome.",
        ),
    ]
    for key, (heading, format) in measures.items():
        if values := _known(runs, key):
            fields.append(Field(key, heading, values, format, _HELP[key]))
    note = "The log holds no rows, and undo leaves it alone. The same file is listed once."
    note += " Right is the share of rows that had their likeliest level." * (measures is _OF_LEVELS)
    return Table("runs", f"Files scored by “{name}”", fields, [note])


def _figures(runs: Sequence[Run], measures: Measures) -> Iterator[Figure]:
    days = np.array([datetime.fromisoformat(run.when).timestamp() / SECONDS_A_DAY for run in runs])
    x, axis = days, Axis("Scored on", scale="date")
    if np.diff(days).min() < 0.5:  # files scored in one sitting would lie on top of each other
        x = np.arange(len(runs), dtype=np.float64)
        axis = Axis("Files, in the order of scoring", [run.file.rsplit(".", 1)[0] for run in runs])
    for name, (title, label, keys) in _PLOTS.items():
        marks: list[Mark] = []
        for series, key in enumerate(keys):
            y = np.array(_known(runs, key), dtype=np.float64)
            if len(there := np.flatnonzero(~np.isnan(y))):
                legend = measures[key][0] if len(keys) > 1 else ""
                marks.append(Line(x[there], y[there], series, name=legend))
                marks.append(Points(x[there], y[there], colour=series))
        if marks:
            guides = [Rule("y", NOTABLE_INDEX)] if name == "drift" else []
            upright = Axis(label, limits=_limits(name, runs, keys))
            yield Figure(f"history_{name}", title, axis, upright, [*guides, *marks])


def _limits(name: str, runs: Sequence[Run], keys: Sequence[str]) -> tuple[float, float] | None:
    """An axis that hugs the values would make every wobble look like a trend."""
    values = [value for key in keys for value in _known(runs, key) if value is not None]
    if name == "auc":
        return min(0.5, *values), 1.0
    top = max(*values, NOTABLE_INDEX if name == "drift" else 0.0)
    return (0.0, 1.15 * top) if min(values) >= 0 < top else None


PARTS = (_log,)

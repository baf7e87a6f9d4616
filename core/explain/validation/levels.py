"""The confusion table and the plots of an outcome with several levels."""

import numpy as np

from core.arrays import Floats
from core.models.judging import levels
from core.models.judging.scored import Scored
from core.report.blocks import Field, Format, Table
from core.report.controls import SelectRows
from core.report.figures import Axis, Bars, Figure, Line, Mark, Points
from core.stats.classification.calibration import grouped_rates
from core.stats.classification.ranking import Forecast, ranking

_MOST_CURVES = 7


def confusion_table(scored: Scored, row_count: int) -> Table:
    """`row_count` is that of the table which `scored.rows` point into."""
    counts, keys = levels.confusion(scored), [f"as_{at + 1}" for at in range(len(scored.levels))]

    def select(row: int, key: str) -> SelectRows | None:
        if key not in keys:
            return None
        within = (scored.observed == row) & (levels.likeliest(scored) == keys.index(key))
        rows = np.zeros(row_count, dtype=np.bool_)
        rows[scored.rows] = within.any(axis=0)
        return SelectRows(rows)

    format = Format.COUNT if (counts == counts.round()).all() else Format.NUMBER
    help = "The cases for which this level is the likeliest. Click to select the rows."
    with np.errstate(invalid="ignore"):
        found = counts.diagonal() / counts.sum(axis=1)
    fields = [
        Field("observed", "Observed", scored.levels, Format.TEXT),
        *(
            Field(key, name, column, format, help)
            for key, name, column in zip(keys, scored.levels, counts.T, strict=True)
        ),
        Field("total", "Total", counts.sum(axis=1), format),
        Field(
            "sensitivity", "Sensitivity", found, Format.PERCENT, absent="No case has this level."
        ),
    ]
    note = "Columns give the level that the model finds likeliest, which a rare level seldom is."
    return Table("confusion", f"Confusion table ({scored.basis})", fields, [note], clicked=select)


def calibration(scored: Scored, level: int | slice = slice(None)) -> tuple[Floats, Floats]:
    """Predicted and observed shares in about ten groups: for one level, or for all pooled."""
    targets, chances = scored.targets[:, level], scored.predicted[:, level]
    weights = scored.weights
    if weights is not None:
        weights = np.broadcast_to(weights, chances.shape).ravel()
    rates = grouped_rates(ranking(Forecast(targets.ravel(), chances.ravel(), weights)))
    return rates.predicted, rates.observed


def level_figures(scored: Scored) -> list[Figure]:
    sizes = levels.confusion(scored).sum(axis=1)
    ends = np.array([0.0, 1.0])
    marks: list[Mark] = [Line(ends, ends, "guide", dashed=True, sets_range=False)]
    for colour, at in enumerate(sorted(np.argsort(-sizes)[:_MOST_CURVES].tolist())):
        x, y = calibration(scored, at)
        marks += [Line(x, y, colour, name=scored.levels[at]), Points(x, y, colour=colour)]
    some = f" Only the {_MOST_CURVES} commonest levels are drawn." * (len(sizes) > _MOST_CURVES)
    curves = Figure(
        "calibration",
        f"Calibration ({scored.basis})",
        Axis("Predicted probability"),
        Axis("Observed share"),
        marks,
        "On the diagonal, a level occurs as often as predicted; above it, more often. Each dot is "
        f"about a tenth of the cases.{some}",
    )
    return [curves, _shares(scored, sizes)]


def _shares(scored: Scored, sizes: Floats) -> Figure:
    places = np.arange(len(sizes), dtype=np.float64)
    expected = np.average(scored.predicted.mean(axis=0), axis=1, weights=scored.weights)
    return Figure(
        "level_shares",
        f"Share of each level ({scored.basis})",
        Axis(scored.outcome, scored.levels),
        Axis("Share of cases (%)"),
        [
            Bars(places - 0.2, 100 * sizes / sizes.sum(), width=0.38, name="Observed"),
            Bars(places + 0.2, 100 * expected, width=0.38, colour="fit", name="Predicted"),
        ],
        "A level’s mean probability should match how often it occurs.",
    )

"""The confusion table and the plots of an outcome with several levels."""

import numpy as np

from core.arrays import Floats
from core.data.banding import equal_cuts
from core.models.judging import levels
from core.models.judging.scored import Scored
from core.report.blocks import Field, Format, Table
from core.report.controls import SelectRows
from core.report.figures import Axis, Bars, Figure, Line, Mark, Points

_LEAST_IN_A_GROUP, _MOST_GROUPS = 100, 10
_ENOUGH_FOR_EDGES = 50_000


def confusion_table(scored: Scored, row_count: int) -> Table:
    """`row_count` is that of the table which `scored.rows` point into."""
    counts, keys = levels.confusion(scored), [f"as_{at + 1}" for at in range(len(scored.levels))]

    def select(row: int, key: str) -> SelectRows | None:
        if key not in keys:
            return None
        within = (scored.observed == row) & (levels.likeliest(scored) == keys.index(key))
        rows = np.zeros(row_count, dtype=np.bool_)
        rows[scored.rows[within.any(axis=0)]] = True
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
            "sensitivity",
            "Sensitivity",
            found,
            Format.PERCENT,
            absent="No case has this level.",
            help="The share of cases with this level that were predicted to have it.",
        ),
    ]
    note = "Columns give the level that the model finds likeliest, which a rare level seldom is."
    return Table("confusion", f"Confusion table ({scored.basis})", fields, [note], clicked=select)


def calibration(scored: Scored, level: int | slice = slice(None)) -> tuple[Floats, Floats]:
    """Predicted and observed shares in groups of like predictions: of one level, or all pooled."""
    targets, chances = scored.targets[:, level].ravel(), scored.predicted[:, level].ravel()
    count = min(max(len(scored) // _LEAST_IN_A_GROUP, 3), _MOST_GROUPS)
    some = chances[:: 1 + len(chances) // _ENOUGH_FOR_EDGES]
    groups = np.searchsorted(equal_cuts(some, count), chances)
    weights = np.resize(1.0 if scored.weights is None else scored.weights, len(chances))
    sizes = np.bincount(groups, weights)
    x, y = (np.bincount(groups, weights * each)[sizes > 0] for each in (chances, targets))
    return x / sizes[sizes > 0], y / sizes[sizes > 0]


def calibration_figure(scored: Scored) -> Figure:
    ends = np.array([0.0, 1.0])
    marks: list[Mark] = [Line(ends, ends, "guide", dashed=True, sets_range=False)]
    for place, name in enumerate(scored.levels):
        x, y = calibration(scored, place)
        marks += [Line(x, y, place, name=name), Points(x, y, colour=place)]
    return Figure(
        "calibration",
        f"Calibration of each level ({scored.basis})",
        Axis("Predicted probability"),
        Axis("Observed share"),
        marks,
        "Each dot is a group of rows with similar predictions. On the diagonal, the level occurs "
        "as often as predicted; above it, more often.",
    )


def level_figures(scored: Scored) -> list[Figure]:
    return [calibration_figure(scored), _shares(scored, levels.confusion(scored).sum(axis=1))]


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

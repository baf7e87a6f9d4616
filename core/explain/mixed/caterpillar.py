"""Each group's effect with its limits, in order of size."""

import numpy as np

from core.arrays import Floats, Ints
from core.models.mixed.fit import MixedFit
from core.models.mixed.modes import Effect, effects_of
from core.report.blocks import Cell, Field, Format, Table
from core.report.figures import Axis, Band, Figure, Groups, Intervals, Mark, Points, Rule
from core.report.formatting import capitalised, percent

MOST_PLOTS = 6
_MOST_NAMED, _MOST_WHISKERS, _BAND_POINTS = 24, 150, 300
_MOST_LISTED = 60


def caterpillars(fit: MixedFit, level: float) -> list[Figure]:
    varying = [effect for effect in effects_of(fit) if effect.varies][:MOST_PLOTS]
    return [
        _caterpillar(fit, each, level, place, len(varying)) for place, each in enumerate(varying)
    ]


def _caterpillar(fit: MixedFit, effect: Effect, level: float, place: int, of: int) -> Figure:
    """Every row is a point on its group's estimate, which links the group to its rows."""
    groups, found = effect.random.groups, effect.estimates
    order = np.argsort(found.values, kind="stable")
    named = groups.count <= _MOST_NAMED
    order = order[::-1] if named else order
    positions = np.arange(groups.count, dtype=np.float64) + (not named)
    low, high = found[order].limits(level)
    rank, value = positions[np.argsort(order)][groups.codes], found.values[groups.codes]
    rows, amount = fit.design.sample.positions, Axis(f"Difference in {effect.spoken}")
    marks: list[Mark] = [Rule("x" if named else "y", 0.0)]
    if groups.count <= _MOST_WHISKERS:
        marks.append(Intervals(positions, found.values[order], low, high, "y" if named else "x"))
    else:
        marks.append(Band(_averaged(positions), _averaged(low), _averaged(high)))
    x, y = (value, rank) if named else (rank, value)
    marks.append(Points(x, y, rows, units=units_of(effect)))
    limits = "whiskers are its" if groups.count <= _MOST_WHISKERS else "band is the typical"
    return Figure(
        f"caterpillar{f'_{place + 1}' * bool(place)}",
        f"{capitalised(effect.spoken)}, by {groups.title}",
        amount if named else Axis(f"Rank among the {groups.count:,} groups"),
        Axis(categories=[groups.names[at] for at in order.tolist()]) if named else amount,
        marks,
        help=f"How far each group is from the average group; the {limits} {percent(level)} "
        "CI. Estimates from few rows are drawn towards zero. Selecting a point selects the "
        "group’s rows.",
        size="full" if of == 1 else "half",
    )


def units_of(effect: Effect) -> Groups:
    groups = effect.random.groups
    return Groups(groups.title, groups.codes, groups.names)


def _averaged(values: Floats) -> Floats:
    return np.array(
        [part.mean() for part in np.array_split(values, min(len(values), _BAND_POINTS))]
    )


def effects_table(fit: MixedFit, level: float) -> Table:
    lines: list[tuple[Cell, ...]] = []
    for effect in effects_of(fit):
        groups, found = effect.random.groups, effect.estimates
        numbers = np.array([found.values, found.errors, *found.limits(level)])
        lines += (
            (groups.title, groups.names[at], effect.label, int(groups.sizes[at]), *numbers[:, at])
            for at in _listed(found.values).tolist()
        )
    titles, names, labels, sizes, values, errors, low, high = zip(*lines, strict=True)
    fields = [
        Field("groups", "Groups", titles, Format.TEXT, shown=len(set(titles)) > 1),
        Field("group", titles[0] if len(set(titles)) == 1 else "Group", names, Format.TEXT),
        Field("effect", "Effect", labels, Format.TEXT, shown=len(set(labels)) > 1),
        Field("n", "Rows", sizes, Format.COUNT),
        Field("estimate", "Difference", values, help="From the average group."),
        Field("std_error", "Std. error", errors),
        Field("conf_low", f"{percent(level)} low", low),
        Field("conf_high", f"{percent(level)} high", high),
    ]
    note = "The intervals take the coefficients and the variances as known."
    if any(each.groups.count > _MOST_LISTED for each in fit.random):
        note += (
            f" Of more than {_MOST_LISTED} groups, only the {_MOST_LISTED // 2} highest and lowest "
            "are listed. “Add to the data” on the Diagnostics tab gives them all."
        )
    return Table("group_effects", "Effects of the groups", fields, [note])


def _listed(values: Floats) -> Ints:
    if len(values) <= _MOST_LISTED:
        return np.arange(len(values))
    order = np.argsort(-values, kind="stable")
    return np.concatenate([order[: _MOST_LISTED // 2], order[-_MOST_LISTED // 2 :]])
